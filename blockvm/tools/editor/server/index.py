"""The names of a whole project, with its tests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from blockvm.diagnostics import Place, ProjectError
from blockvm.interpreter.graphs import reach
from blockvm.tools.editor.reading import TESTS, Reading, files_in, is_standard, is_test, path_of
from blockvm.tools.editor.server.manifest_mentions import manifest_mentions
from blockvm.tools.editor.server.mentions import Mention, ScriptMention, Symbol, mentions_in
from blockvm.tools.editor.server.pieces import entry_at
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.paths import resolved
from blockvm.tools.language.document import Document


class Index:
    def __init__(self, readings: list[Reading]) -> None:
        self.readings = readings

    @staticmethod
    def around(reading: Reading) -> "Index":
        """Of every file that can name what this reading's file does."""
        if not reading.home:
            return Index([reading, *_other_users(reading)])
        tests = filter(is_test, files_in(reading.home, ".blk"))
        paths = [reading.home, *tests, *[reading.path] * (reading.guest is not None)]
        return Index([reading.of(path) for path in dict.fromkeys(paths)])

    def with_files(self, contents: Mapping[Path, str | bytes]) -> "Index":
        return Index([reading.with_texts(contents) for reading in self.readings])

    @cached_property
    def mentions(self) -> list[Mention]:
        found: list[Mention] = list(manifest_mentions(self.readings[0]))
        for reading in self.readings:
            for document in reading.documents:
                if self.counts(reading, document):
                    found += mentions_in(reading, document)
        return found

    def counts(self, reading: Reading, document: Document) -> bool:
        """A test's reading holds the project too, which counts only once."""
        return reading is self.readings[0] or reading.guest is None or document.scope.target is reading.guest

    def alike(self, symbol: Symbol) -> list[Mention]:
        """Its mentions. A line of a library means one thing in each sprite that uses it, and those go together."""
        by_symbol, by_place = defaultdict(list), defaultdict(list)
        for mention in self.mentions:
            if mention.symbol.kind == symbol.kind:
                by_symbol[mention.symbol].append(mention)
                by_place[mention.place].append(mention.symbol)
        symbols = reach([symbol], lambda each: (other for use in by_symbol[each] for other in by_place[use.place]))
        return [mention for mention in self.mentions if mention.symbol in symbols]


def mentions_of_file(reading: Reading, file: Path, line: int | None = None) -> Iterable[Mention]:
    if file.name.lower() == MANIFEST:
        return manifest_mentions(reading)
    for document in reading.documents_of(file):
        entry = line and entry_at(document, line)
        return mentions_in(reading, document, range(entry.number, entry.number + 1) if entry else None)
    return []


def mention_at(reading: Reading, cursor: Place) -> tuple[Mention, int] | None:
    """With the key of the place that the cursor is in. On a menu's brackets or arrow, it is in the menu's name."""
    near: list[tuple[int, bool, int, Mention, int]] = []
    for mention in mentions_of_file(reading, Path(cursor.file), cursor.line):
        for key, place in mention.places.items():
            distance = max(place.column - cursor.column, cursor.column - place.column - place.width, 0)
            if place.line == cursor.line and distance <= _reach(mention, cursor.column < place.column):
                near.append((distance, cursor.column == place.column + place.width, len(near), mention, key))
    return min(near)[3:] if near else None


def _reach(mention: Mention, before: bool) -> int:
    if not isinstance(mention, ScriptMention) or mention.symbol.kind == "block":
        return 0
    node, name = mention.node, mention.pieces.inside(mention.node)
    return name.start - node.start if before else max(node.end - name.end - 1, 0)


def _other_users(reading: Reading) -> Iterator[Reading]:
    """With no project.yaml, the scripts and tests beside a file may use it, or its libraries."""
    own = [path_of(document) for document in reading.documents if not is_standard(document)]
    folder = reading.files.root
    for path in sorted([*folder.glob("*.blk"), *folder.glob(f"{TESTS}/*.blk")]):
        try:
            text = reading.files.read_text(path).text
        except ProjectError:
            continue
        if resolved(path) not in map(resolved, own) and any(file.stem.casefold() in text.casefold() for file in own):
            other = reading.of(path)
            if any(map(other.documents_of, own)):
                yield other
