"""Scratch's variables and lists, which a sprite declares in its class."""

from __future__ import annotations

from collections.abc import Iterable
from math import trunc
from typing import TYPE_CHECKING, Any

from blockvm.interpreter.blocks import data
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.values import Value
from blockvm.tools.api.values import EXACT, LEAST, ORDINARY, from_scratch, to_scratch


class Variable:
    """`score = Variable(0)` gives each sprite a `self.score` that monitors and graders can see.

    `name` is what Scratch calls it, if Python cannot. One that starts as an int is an ordinary Python attribute.
    Any other keeps its numbers as Scratch does: as floats, which overflow to Infinity.
    """

    def __new__(cls, value: float | str = 0, name: str | None = None) -> Variable:
        return super().__new__(cls if type(value) is int else _ScratchVariable)

    def __init__(self, value: float | str = 0, name: str | None = None) -> None:
        self.start = value
        self.name = name

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute = attribute

    if TYPE_CHECKING:
        # Without these, Python goes straight to the sprite, which is much faster.
        def __get__(self, sprite: object, owner: type) -> Any: ...

        def __set__(self, sprite: object, value: Any) -> None: ...


class _ScratchVariable(Variable):
    def __set__(self, sprite: object, value: Any) -> None:
        if type(value) is float:
            if not LEAST < value < ORDINARY:
                value = from_scratch(value)
        elif type(value) is int:
            value = float(value) if -EXACT < value < EXACT else from_scratch(to_scratch(value))
        sprite.__dict__[self.attribute] = value


class VariableView(running.Variable):
    """One sprite's `Variable`, as the runtime sees it."""

    __slots__ = ("_declaration", "_owner")

    def __init__(self, declaration: Variable, owner: object) -> None:
        self._declaration, self._owner = declaration, owner

    @property
    def value(self) -> Value:
        return to_scratch(getattr(self._owner, self._declaration.attribute))

    @value.setter
    def value(self, value: Value) -> None:
        held = getattr(self._owner, self._declaration.attribute)
        stays_whole = type(held) is int and type(value) is float and value.is_integer()
        setattr(self._owner, self._declaration.attribute, int(value) if stays_whole else from_scratch(value))


class List(list[Any]):
    """`names = List(["Ada"])` gives each sprite a `self.names`. Its methods count from 1, as Scratch does.

    It is also a Python list, so `len`, `for` and `[0]` work as ever.
    """

    sprite: running.Sprite
    """Whose random numbers choose the item "random"."""

    def __init__(self, items: Iterable[Any] = (), name: str | None = None) -> None:
        super().__init__(map(to_scratch, items))
        self.name = name
        self.sprite = None  # type: ignore[assignment]

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute = attribute

    def __set__(self, sprite: object, items: Iterable[Any]) -> None:
        """Its monitor goes on showing the same list."""
        sprite.__dict__[self.attribute][:] = map(to_scratch, items)

    def __contains__(self, item: object) -> bool:
        return data.list_contains(self, to_scratch(item))

    def item(self, position: float | str) -> Any:
        """Blank if there is no such item. The position may also be "last" or "random"."""
        try:
            item = self[trunc(position) - 1] if position >= 1.0 else ""  # type: ignore[arg-type, operator]
        except (IndexError, TypeError, ValueError, OverflowError):
            item = data.item_of(self.sprite, to_scratch(position), self)
        if type(item) is float and LEAST < item < ORDINARY:
            return item
        return from_scratch(item) if isinstance(item, float | str) else item

    def add(self, item: Any) -> None:
        data.add_to(to_scratch(item), self)

    def delete(self, position: float | str) -> None:
        data.delete_of(self.sprite, to_scratch(position), self)

    def delete_all(self) -> None:
        data.delete_all_of(self)

    def insert_at(self, item: Any, position: float | str) -> None:
        data.insert_at(self.sprite, to_scratch(item), to_scratch(position), self)

    def replace_item(self, position: float | str, item: Any) -> None:
        data.replace_item(self.sprite, to_scratch(position), self, to_scratch(item))

    def item_number(self, item: Any) -> float:
        """0 if it is not there."""
        return data.item_number(to_scratch(item), self)

    def contents(self) -> str:
        """What Scratch makes of the list as a whole."""
        return from_scratch(data.contents(self))  # type: ignore[no-any-return]
