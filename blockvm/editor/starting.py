"""The files of a new project."""

from pathlib import Path

from blockvm.editor.formatting import formatted
from blockvm.editor.reading import Reading, files_in
from blockvm.formats.folder import is_script

STARTER = Path(__file__).with_name("starter")


def starter_files(language: str) -> dict[str, bytes]:
    files = {}
    for file in files_in(STARTER, ".blk", ".svg", ".yaml"):
        data = formatted(Reading(file), [file], language)[file].encode() if is_script(file) else file.read_bytes()
        files[file.relative_to(STARTER).as_posix()] = data
    return files
