"""Reads YAML with a place for every value. Nothing is guessed: a value is text until its setting says otherwise."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import yaml

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, megabytes, suggestion
from blockvm.tools.language import Source
from blockvm.tools.language.syntax import CONFLICT_MARKER, unfinished_merge
from blockvm.translation import Title, titled, tr, tr_noop

Default = TypeVar("Default")

LINE_BREAK = "\r\n|[\n\r\x85\u2028\u2029]"
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_COLON_HINT = tr_noop('Write a setting as "name: value", with a plain colon (:) and then a space.')
_QUOTE_HINT = tr_noop(
    "Check that lines of one level start with the same number of spaces, and that each bracket "
    "is closed. Put quotes around a name that holds punctuation."
)


class YamlFile:
    """A YAML file, and the mistakes found in it so far."""

    def __init__(self, source: Source) -> None:
        self.errors: list[Diagnostic] = []
        self._file = source.file
        self.lines = re.split(LINE_BREAK, source.text)
        if len(source.text) > limits.YAML_BYTES:
            title = titled(
                "file-too-large",
                "this file is larger than {limit}, which is the limit",
                limit=megabytes(limits.YAML_BYTES),
            )
            raise ProjectError(Diagnostic(title, Place(self._file)))
        if marked := [number for number, line in enumerate(self.lines) if CONFLICT_MARKER.match(line)]:
            title, hint = unfinished_merge()
            raise ProjectError(Diagnostic(title, self._place_at(marked[0], 0, 7), hint))
        # The C parser is ten times as fast, but refuses half of a surrogate pair, which Scratch allows in a name.
        loader = yaml.BaseLoader if "\\uD" in source.text else getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        try:
            self._check_size(yaml.parse(source.text, loader))
            self.root: yaml.Node | None = yaml.compose(source.text, loader)
        except yaml.MarkedYAMLError as error:
            raise ProjectError(self._explain(error)) from None
        except (yaml.YAMLError, ValueError):
            hint = tr("Remove any control characters, and save it with the encoding UTF-8.")
            raise ProjectError(
                Diagnostic(titled("not-plain-text", "this file is not plain text"), Place(self._file), hint)
            ) from None

    def place(self, node: yaml.Node | None) -> Place:
        if node is None:
            return self._place_at(0, 0)
        start, end = node.start_mark, node.end_mark
        return self._place_at(start.line, start.column, end.column - start.column if end.line == start.line else 1)

    def error(self, node: yaml.Node | None, title: Title, hint: str = "") -> None:
        self._note(Diagnostic(title, self.place(node), hint))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Notes a failure and goes on, so that the user hears of every mistake at once."""
        try:
            yield
        except ProjectError as error:
            self._note(*error.diagnostics)

    def text(self, node: yaml.Node, what: str) -> str | None:
        if isinstance(node, yaml.ScalarNode):
            return str(node.value)
        self.error(
            node,
            titled("wrong-type", "{what} should be one value", what=what),
            tr("Put quotes around text that holds a bracket or a colon."),
        )
        return None

    def number(self, node: yaml.Node, what: str) -> float | None:
        if (text := self.text(node, what)) is None:
            return None
        digits = unicodedata.normalize("NFKC", text)
        if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", digits) and math.isfinite(float(digits)):
            return float(digits)
        self.error(
            node,
            titled("not-a-number", '{what} should be a number, not "{text}"', what=what, text=text),
            tr("Write one such as 10 or -2.5."),
        )
        return None

    def items(self, node: yaml.Node | None, what: str) -> list[yaml.Node]:
        """The items of a list. A lone value is a list of one."""
        if node is None or is_blank(node):
            return []
        if isinstance(node, yaml.SequenceNode):
            return list(node.value)
        if isinstance(node, yaml.ScalarNode) and not node.value.startswith(("-", "【", "［")):
            return [node]
        self.error(
            node,
            titled("wrong-type", "{what} should be a list", what=what),
            tr('Start each item on a line of its own, with "-" and a space.'),
        )
        return []

    def pairs(self, node: yaml.Node | None, what: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        """The key and value nodes of a mapping, by the key's text."""
        if node is None or is_blank(node):
            return {}
        if not isinstance(node, yaml.MappingNode):
            is_list = isinstance(node, yaml.SequenceNode)
            hint = tr('Write each as "name:", with no "-" in front.') if is_list else tr(_COLON_HINT)
            self.error(node, titled("wrong-type", '{what} should be made of "name: value" lines', what=what), hint)
            return {}
        pairs: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            name = self.text(key, tr("a name"))
            if name in pairs:
                self.error(
                    key,
                    titled("duplicate-key", '"{name}" appears twice in {what}', name=name, what=what),
                    tr("Rename one of them, or take it out."),
                )
            elif name is not None:
                pairs[name] = key, value
        return pairs

    def _note(self, *errors: Diagnostic) -> None:
        self.errors += errors
        # Nobody reads so many, and each suggestion takes time.
        if len(self.errors) >= limits.ERRORS:
            raise ProjectError(*self.errors[: limits.ERRORS])

    def _check_size(self, events: Iterable[yaml.Event]) -> None:
        """Refuses what would overflow the stack, or what a few aliases would blow up, before it is built."""
        values = 0
        opened: list[tuple[str | None, int]] = []
        sizes: dict[str | None, int] = {}
        for event in events:
            if isinstance(event, yaml.AliasEvent):
                values += sizes.get(event.anchor, 1)
            elif isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = 1 + len(event.value) // 100
                values += sizes[event.anchor]
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, values))
                # Until it closes, an alias to it would be one to itself.
                sizes[event.anchor] = limits.YAML_VALUES
                values += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor] = values - before
            if values > limits.YAML_VALUES or len(opened) > limits.DATA_NESTING:
                title = titled(
                    "too-deep",
                    "this file is nested more than {limit} deep, which is the limit",
                    limit=limits.DATA_NESTING,
                )
                if values > limits.YAML_VALUES:
                    title = titled(
                        "file-too-large",
                        "this file holds more than {limit:,} values, counting each alias in full, which is the limit",
                        limit=limits.YAML_VALUES,
                    )
                place = self._place_at(event.start_mark.line, event.start_mark.column) if event.start_mark else None
                raise ProjectError(Diagnostic(title, place))

    def _explain(self, error: yaml.MarkedYAMLError) -> Diagnostic:
        mark = error.problem_mark or error.context_mark
        place = self._place_at(mark.line, mark.column) if mark else Place(self._file)
        # YAML often stumbles a line after the mistake.
        for line in range(max(place.line - 2, 0), min(place.line, len(self.lines))):
            if found := re.match(r" *([\t\u3000\xa0])", self.lines[line]):
                title = (
                    titled("bad-indent", "this line is indented with a tab")
                    if found[1] == "\t"
                    else titled("bad-indent", "this line is indented with a special space")
                )
                return Diagnostic(title, self._place_at(line, found.start(1)), tr("YAML needs ordinary spaces."))
            if found := re.match(r"[^:#\"']*?(：|:(?=[^ \t/]))", self.lines[line]):
                title = (
                    titled("bad-colon", "this colon is a full-width one")
                    if found[1] == "："
                    else titled("bad-colon", "this colon needs an ordinary space after it")
                )
                return Diagnostic(title, self._place_at(line, found.start(1)), tr(_COLON_HINT))
        if error.context_mark and error.context and re.search("flow|quoted|simple key", error.context):
            place = self._place_at(error.context_mark.line, error.context_mark.column)
        # PyYAML's reason is in English and in its own terms, so a translation may leave it out.
        return Diagnostic(
            titled("bad-yaml", "this is not valid YAML: {english}", english=error.problem), place, tr(_QUOTE_HINT)
        )

    def _place_at(self, line: int, column: int, width: int = 1) -> Place:
        line = min(line, len(self.lines) - 1)
        return Place(self._file, line + 1, column + 1, max(width, 1), self.lines[line])


class Settings:
    """A mapping with known keys. Each getter notes a wrong value as an error, and then gives the default."""

    def __init__(self, document: YamlFile, node: yaml.Node | None, what: str, keys: tuple[str, ...]) -> None:
        self.document = document
        self.node = node
        self.keys: dict[str, yaml.Node] = {}
        self._values: dict[str, yaml.Node] = {}
        for name, (key_node, value) in document.pairs(node, what).items():
            key = setting_name(name)
            if key in self._values:
                document.error(
                    key_node,
                    titled("duplicate-key", '"{name}" appears twice in {what}', name=key, what=what),
                    tr("Take one of them out."),
                )
            elif key in keys:
                self.keys[key], self._values[key] = key_node, value
            else:
                hint = tr(_COLON_HINT) if re.search("[:：]", name) else suggestion(key, keys)
                document.error(
                    key_node,
                    titled("unknown-setting", '{what} has no setting called "{name}"', what=what, name=name),
                    hint,
                )

    def get(self, key: str) -> yaml.Node | None:
        node = self._values.get(key)
        return None if node is None or is_blank(node) else node

    def error(self, key: str, title: Title, hint: str = "") -> None:
        self.document.error(self._values.get(key, self.node), title, hint)

    def items(self, key: str) -> list[yaml.Node]:
        return self.document.items(self.get(key), f'"{key}"')

    def pairs(self, key: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        return self.document.pairs(self.get(key), f'"{key}"')

    def text(self, key: str, default: Default) -> str | Default:
        node = self.get(key)
        text = None if node is None else self.document.text(node, f'"{key}"')
        return default if text is None else text

    def number(self, key: str, default: Default) -> float | Default:
        node = self.get(key)
        number = None if node is None else self.document.number(node, f'"{key}"')
        return default if number is None else number

    def flag(self, key: str, default: bool) -> bool:
        word = self.text(key, None)
        if word is not None and _plain_word(word) not in _FLAGS:
            self.error(
                key, titled("bad-setting", '"{key}" cannot be "{word}"', key=key, word=word), tr("Write true or false.")
            )
        return _FLAGS.get(_plain_word(word or ""), default)

    def choice(self, key: str, choices: Iterable[str], default: str) -> str:
        word = self.text(key, default)
        spellings = {_plain_word(choice): choice for choice in choices}
        if _plain_word(word) not in spellings:
            self.error(
                key,
                titled("bad-setting", '"{key}" cannot be "{word}"', key=key, word=word),
                suggestion(word, spellings.values()),
            )
        return spellings.get(_plain_word(word), default)


def setting_name(typed: str) -> str:
    return _plain_word(typed).replace("centre", "center")


def _plain_word(word: str) -> str:
    return re.sub("[ -]", "_", unicodedata.normalize("NFKC", word).casefold().replace("’", "'"))


def is_blank(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value == "" and not node.style
