"""The variables and lists that a sprite declares in its class, and how the runtime sees them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, MutableSequence
from math import trunc
from typing import TYPE_CHECKING, Any, SupportsIndex, cast

from blockvm import limits
from blockvm.interpreter.blocks import data
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.values import Numeral, Value, to_literal, to_text
from blockvm.tools.api.values import LEAST, ORDINARY, SMALL, from_scratch, int_if_whole, number_of, to_scratch


class Variable:
    """`score = Variable(0)` gives each sprite a `self.score` that monitors and tests can see.

    It is an ordinary Python attribute. `name` is what Scratch calls it, if Python cannot.
    """

    def __init__(self, value: object = 0, name: str | None = None) -> None:
        self._start = value
        self._name = name

    if TYPE_CHECKING:
        # At run time there is no descriptor, so that access is a plain, fast attribute lookup.
        def __get__(self, sprite: object, owner: type) -> Any: ...

        def __set__(self, sprite: object, value: Any) -> None: ...


class ScratchVariable(Variable):
    """A `Variable` that keeps numbers as Scratch does: past 16 million as floats, which overflow to Infinity."""

    def __init__(self, value: object = 0, name: str | None = None) -> None:
        super().__init__(_normalised(value), name)

    def __set_name__(self, owner: type, attribute: str) -> None:
        self._attribute = attribute

    def __set__(self, sprite: object, value: Any) -> None:
        kind = type(value)
        is_ready = LEAST < value < ORDINARY if kind is float else kind is int and -SMALL < value < SMALL
        sprite.__dict__[self._attribute] = value if is_ready else _normalised(value)


def _normalised(value: Any) -> Any:
    if type(value) is int:
        return value if -SMALL < value < SMALL else from_scratch(number_of(value))
    return from_scratch(value) if type(value) is float and not LEAST < value < ORDINARY else value


class List(list[Any]):
    """`names = List(["Ada"])` gives each sprite a `self.names` that monitors and tests can see.

    It is an ordinary Python list. It also has Scratch's blocks, such as `item`, which count from 1 and never fail.
    """

    _sprite: running.Sprite = None  # type: ignore[assignment]
    """The sprite whose random generator picks the item "random"."""

    def __init__(self, items: Iterable[Any] = (), name: str | None = None) -> None:
        super().__init__(items)
        self._name = name

    def __set_name__(self, owner: type, attribute: str) -> None:
        self._attribute = attribute

    def __copy__(self) -> List:
        twin = type(self)()
        twin.extend(self)
        vars(twin).update(vars(self))
        return twin

    def __set__(self, sprite: Any, items: Iterable[Any]) -> None:
        """Converts any other list to this class, so that Scratch's blocks still work on it."""
        sprite.__dict__[self._attribute] = kept = items if isinstance(items, List) else type(self)(items)
        kept._sprite = sprite._sprite

    if TYPE_CHECKING:

        def __get__(self, sprite: object, owner: type) -> List: ...

    def item(self, position: Any) -> Any:
        """The item at a position, which may also be "last" or "random". It is blank if there is none."""
        try:
            item = self[(position if type(position) is int else trunc(position)) - 1] if position >= 1 else ""
        except (IndexError, TypeError, ValueError, OverflowError):
            item = data.item_of(self._sprite, to_scratch(position), self)
        if type(item) is int:
            return item
        if type(item) is float:
            return item if LEAST < item < ORDINARY else from_scratch(item)
        return from_scratch(item) if type(item) is str and not item else item

    def each(self) -> Iterator[Any]:
        """For a loop over a list that may change meanwhile. It counts the items once, and a missing one is blank."""
        return map(self.item, range(1, len(self) + 1))

    def add(self, item: Any) -> None:
        """Adds an item at the end, unless the list has Scratch's limit of 200,000."""
        data.add_to(item, self)

    def delete(self, position: Any) -> None:
        """Takes out the item at a position, if there is one."""
        data.delete_of(self._sprite, to_scratch(position), self)

    def delete_all(self) -> None:
        """Takes out every item."""
        self.clear()

    def insert_at(self, item: Any, position: Any) -> None:
        """Puts an item in at a position, and moves the rest along."""
        data.insert_at(self._sprite, item, to_scratch(position), self)

    def replace_item(self, position: Any, item: Any) -> None:
        """Changes the item at a position, if there is one."""
        data.replace_item(self._sprite, to_scratch(position), self, item)

    def item_number(self, item: Any) -> int:
        """The position of the first item that is equal by Scratch's =, or 0 if none is."""
        return int(data.item_number(to_scratch(item), cast(list[Value], map(to_scratch, self))))

    def contains(self, item: Any) -> bool:
        """Like `in`, but by Scratch's =, for which "10" equals 10, and "Cat" equals "cat"."""
        return self.item_number(item) > 0

    def contents(self) -> str:
        """What Scratch makes of the list as a whole."""
        return str(to_literal(data.contents(list(map(to_scratch, self)))))


class ScratchList(List):
    """A `List` that keeps numbers as a `ScratchVariable` does, and stops growing at Scratch's 200,000 items."""

    def __init__(self, items: Iterable[Any] = (), name: str | None = None) -> None:
        super().__init__(map(_normalised, items), name)

    def append(self, item: Any) -> None:
        """Adds an item at the end, unless the list is full."""
        if len(self) < limits.LIST_ITEMS:
            list.append(self, _normalised(item))

    def insert(self, index: SupportsIndex, item: Any) -> None:
        """Puts an item in before an index, which counts from 0."""
        list.insert(self, index, _normalised(item))

    def __setitem__(self, index: Any, item: Any) -> None:
        list.__setitem__(self, index, _normalised(item))


class VariableView(running.Variable):
    """One sprite's `Variable`, in Scratch's values."""

    __slots__ = ("attribute", "owner")

    def __init__(self, owner: object, attribute: str) -> None:
        self.owner, self.attribute = owner, attribute

    @property
    def value(self) -> Value:
        return to_scratch(getattr(self.owner, self.attribute))

    @value.setter
    def value(self, value: Value) -> None:
        setattr(self.owner, self.attribute, _to_python(value, isinstance(getattr(self.owner, self.attribute), str)))


class ListView(MutableSequence[Value]):
    """One sprite's `List`, in Scratch's values."""

    def __init__(self, owner: object, attribute: str) -> None:
        self.owner, self.attribute = owner, attribute

    @property
    def _items(self) -> List:
        return cast(List, getattr(self.owner, self.attribute))

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Value]:
        return map(to_scratch, self._items)

    def __getitem__(self, index: Any) -> Any:
        found = self._items[index]
        return list(map(to_scratch, found)) if isinstance(index, slice) else to_scratch(found)

    def __setitem__(self, index: Any, value: Any) -> None:
        self._items[index] = list(map(_to_python, value)) if isinstance(index, slice) else _to_python(value)

    def __delitem__(self, index: Any) -> None:
        del self._items[index]

    def insert(self, index: int, value: Value) -> None:
        self._items.insert(index, _to_python(value))

    def copy(self) -> list[Value]:
        """The runtime copies a clone's lists, but `PythonPlayer` then replaces them with views."""
        return []


def _to_python(value: Value, replaces_text: bool = False) -> Any:
    """Converts a value from a slider or a test. A number typed into a block becomes a Python number."""
    if type(value) is Numeral and not replaces_text and to_text(float(value)) == value.text:
        value = float(value)
    return int_if_whole(value) if type(value) is float else to_literal(value)
