"""Says which extensions a project uses that blockvm lacks, and why it lacks them."""

from blockvm.diagnostics import Diagnostic
from blockvm.interpreter.blocks import BLOCKS
from blockvm.model import Block, Project

SCRATCH_EXTENSIONS = {
    "videoSensing": "Video Sensing needs a camera.",
    "faceSensing": "Face Sensing needs a camera.",
    "text2speech": "Text to Speech needs a network.",
    "translate": "Translate needs a network.",
    "makeymakey": "Makey Makey is made for a device.",
    "microbit": "micro:bit needs its device.",
    "ev3": "LEGO EV3 needs its device.",
    "boost": "LEGO BOOST needs its device.",
    "wedo2": "LEGO WeDo 2.0 needs its device.",
    "gdxfor": "Go Direct Force & Acceleration needs its device.",
}


def missing_blocks_warning(project: Project, missing: dict[str, Block]) -> Diagnostic:
    """Takes the first block with each opcode that blockvm does not know."""
    known = {opcode.partition("_")[0] for opcode in BLOCKS}
    extensions = sorted({opcode.partition("_")[0] for opcode in missing if "_" in opcode} - known)
    reasons = [_reason(extension, project) for extension in extensions]
    title = f"these blocks cannot work here, and do nothing: {', '.join(sorted(missing))}"
    hint = " ".join([*reasons, "The rest of the project runs."])
    return Diagnostic(title, next(iter(missing.values())).place, hint, "warning")


def _reason(extension: str, project: Project) -> str:
    if extension in SCRATCH_EXTENSIONS:
        return SCRATCH_EXTENSIONS[extension]
    if extension in project.extension_urls:
        return f'The extension "{extension}" is a JavaScript program, which blockvm does not run.'
    return f'blockvm does not have the extension "{extension}".'
