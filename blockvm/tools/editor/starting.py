"""The files of a new project."""

from pathlib import Path

from blockvm.tools.editor.formatting import formatted
from blockvm.tools.editor.reading import Reading, files_in
from blockvm.tools.editor.reference import starter_translations
from blockvm.tools.formats.folder import is_script

STARTER = Path(__file__).with_name("starter")


def starter_files(language: str) -> dict[str, bytes]:
    files = {}
    for file in files_in(STARTER, ".blk", ".svg", ".yaml"):
        text = formatted(Reading(file), [file], language)[file] if is_script(file) else file.read_text(encoding="utf-8")
        for english, translation in starter_translations(language).items():
            text = text.replace(english, translation)
        files[file.relative_to(STARTER).as_posix()] = text.encode()
    return files
