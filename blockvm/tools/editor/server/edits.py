"""Changes to a project's files, as an editor makes them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from blockvm.diagnostics import Place
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.paths import resolved


class Edit(NamedTuple):
    place: Place
    text: str


@dataclass
class Change:
    edits: list[Edit] = field(default_factory=list)
    moves: dict[Path, Path] = field(default_factory=dict)
    """The files that get another name, once the edits are made."""

    def by_file(self) -> dict[Path, list[Edit]]:
        found = defaultdict(list)
        for edit in sorted(set(self.edits)):
            found[Path(edit.place.file)].append(edit)
        return found

    def contents(self, files: Files) -> dict[Path, str | bytes]:
        """What the files that it touches would hold, by their resolved paths."""
        texts = {path: _edited(files.read_text(path).text, edits) for path, edits in self.by_file().items()}
        contents: dict[Path, str | bytes] = {resolved(path): text for path, text in texts.items()}
        for old, new in self.moves.items():
            is_text = old.suffix.lower() in (".blk", ".txt")
            contents[resolved(new)] = texts.get(old) or (
                files.read_text(old).text if is_text else files.read_bytes(old)
            )
        return contents


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits come in the order of the text."""
    text = text.removeprefix("\ufeff")
    starts = [0, *(found.end() for found in re.finditer("\r\n|\r|\n", text))]
    pieces, at = list[str](), 0
    for place, new in edits:
        start = starts[min(place.line, len(starts)) - 1] + place.column - 1
        pieces += text[at:start], new
        at = start + place.width
    return "".join(pieces) + text[at:]
