"""Says which extensions a project uses that blockvm lacks, and why it lacks them."""

from blockvm.diagnostics import Diagnostic
from blockvm.interpreter.blocks import BLOCKS
from blockvm.model import Block, Project
from blockvm.translation import comma_list, sentences, titled, tr, tr_noop

SCRATCH_EXTENSIONS = {
    "videoSensing": tr_noop("Video Sensing needs a camera."),
    "faceSensing": tr_noop("Face Sensing needs a camera."),
    "text2speech": tr_noop("Text to Speech needs a network."),
    "translate": tr_noop("Translate needs a network."),
    "makeymakey": tr_noop("Makey Makey is made for a device."),
    "microbit": tr_noop("micro:bit needs its device."),
    "ev3": tr_noop("LEGO EV3 needs its device."),
    "boost": tr_noop("LEGO BOOST needs its device."),
    "wedo2": tr_noop("LEGO WeDo 2.0 needs its device."),
    "gdxfor": tr_noop("Go Direct Force & Acceleration needs its device."),
}


def missing_blocks_warning(project: Project, missing: dict[str, Block]) -> Diagnostic:
    """Takes the first block with each opcode that blockvm does not know."""
    known = {opcode.partition("_")[0] for opcode in BLOCKS}
    extensions = sorted({opcode.partition("_")[0] for opcode in missing if "_" in opcode} - known)
    reasons = [_reason(extension, project) for extension in extensions]
    title = titled(
        "unknown-blocks",
        "these blocks cannot work here, and do nothing: {opcodes}",
        opcodes=comma_list(sorted(missing)),
    )
    hint = sentences(*reasons, tr("The rest of the project runs."))
    return Diagnostic(title, next(iter(missing.values())).place, hint, "warning")


def _reason(extension: str, project: Project) -> str:
    if extension in SCRATCH_EXTENSIONS:
        return tr(SCRATCH_EXTENSIONS[extension])
    if extension in project.extension_urls:
        return tr(
            'The extension "{extension}" is a JavaScript program, which blockvm does not run.', extension=extension
        )
    return tr('blockvm does not have the extension "{extension}".', extension=extension)
