"""Typed access to project.json, so that a value of the wrong type gives a message and not a traceback."""

import math
from typing import Any, TypeVar

from blockvm.interpreter.values import to_text
from blockvm.model import Literal
from blockvm.tools.formats.conventions import plain_number
from blockvm.translation import tr, tr_noop

Json = dict[str, Any]
T = TypeVar("T")
Default = TypeVar("Default")

_TYPE_NAMES: dict[type, str] = {
    str: tr_noop("text"),
    float: tr_noop("a number"),
    bool: tr_noop("true or false"),
    list: tr_noop("a list"),
    dict: tr_noop("an object"),
    type(None): tr_noop("nothing"),
}


class MalformedError(Exception):
    """The JSON is not shaped like a project."""


def expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind):
        raise MalformedError(_mismatch(what, _TYPE_NAMES[kind], value))
    return value


def expect_literal(value: object, what: str) -> Literal:
    if not isinstance(value, str | float | bool):
        raise MalformedError(_mismatch(what, tr_noop("text or a number"), value))
    return value


def _mismatch(what: str, wanted: str, value: object) -> str:
    return tr(
        "{what} should be {wanted}, but is {found}", what=what, wanted=tr(wanted), found=tr(_TYPE_NAMES[type(value)])
    )


def json_value(value: Literal) -> Literal:
    if not isinstance(value, float):
        return value
    return plain_number(value) if math.isfinite(value) else to_text(value)


def plain_json(value: Any) -> Any:
    """JSON that was read with every number as a float, as it is best written."""
    if isinstance(value, dict):
        return {key: plain_json(inner) for key, inner in value.items()}
    return list(map(plain_json, value)) if isinstance(value, list) else json_value(value)


def item(values: list[Any], index: int) -> Any:
    return values[index] if index < len(values) else None


class Record:
    """A JSON object. A key that holds null counts as absent. `what` is the path to it, for messages."""

    __slots__ = ("values", "what")

    def __init__(self, values: object, what: str) -> None:
        self.values: dict[str, Any] = expect(values, dict, what)
        self.what = what

    def require(self, key: str, kind: type[T]) -> T:
        return expect(self.values.get(key), kind, f"{self.what}/{key}")

    def get(self, key: str, kind: type[T], default: Default) -> T | Default:
        value = self.values.get(key)
        if isinstance(value, kind):
            return value
        return default if value is None else self.require(key, kind)

    def number(self, key: str, default: Default) -> float | Default:
        value = self.get(key, float, None)
        return value if value is not None and math.isfinite(value) else default

    def choice(self, key: str, choices: tuple[str, ...], default: str) -> str:
        value = self.get(key, str, "")
        return value if value in choices else default

    def texts(self, key: str) -> list[str]:
        return [expect(value, str, f"{self.what}/{key}/*") for value in self.get(key, list, ())]

    def text_table(self, key: str) -> dict[str, str]:
        return {name: expect(value, str, f"{self.what}/{key}/{name}") for name, value in self.table(key).items()}

    def table(self, key: str) -> dict[str, Any]:
        """An object that is keyed by ids, in JavaScript's order: whole numbers come first, ascending."""
        table: dict[str, Any] = self.get(key, dict, {})
        numbered = [id for id in table if id.isdigit() and _is_array_index(id)]
        return dict.fromkeys(sorted(numbered, key=int)) | table if numbered else table

    def records(self, key: str) -> list["Record"]:
        values: list[object] = self.get(key, list, [])
        return [Record(value, f"{self.what}/{key}/{index}") for index, value in enumerate(values)]


def _is_array_index(key: str) -> bool:
    return key.isascii() and len(key) <= 10 and str(int(key)) == key and int(key) < 2**32 - 1
