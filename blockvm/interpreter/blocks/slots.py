"""The kinds of slot that a block can have."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    NUMBER = auto()
    TEXT = auto()
    COLOR = auto()
    CONDITION = auto()
    MENU = auto()
    """A round menu, which a reporter can cover."""
    FIELD = auto()
    """A square menu, which no reporter can cover. Its value is in a block's `fields`."""
    STACK = auto()
    """The body of a C block. Its blocks are in a block's `stacks`."""


@dataclass(frozen=True)
class Menu:
    name: str
    """The key under which the wording files list its translations."""
    options: tuple[str, ...] = ()
    """Its fixed values, as Scratch stores them."""
    offers: str | None = None
    """The kind of name that it also lists: sprite, costume, backdrop, sound, message, variable or list."""


@dataclass(frozen=True)
class Slot:
    kind: Kind
    default: str = ""
    """The value that it has in Scratch's palette."""
    shadow: str | None = None
    """The opcode of the block that holds its typed value in an .sb3 file."""
    shadow_field: str | None = None
    menu: Menu | None = None


def number(default: float | str = "", shadow: str = "math_number") -> Slot:
    return Slot(Kind.NUMBER, str(default), shadow, "NUM")


def text(default: str = "") -> Slot:
    return Slot(Kind.TEXT, default, "text", "TEXT")


def color(default: str = "#ff0000") -> Slot:
    return Slot(Kind.COLOR, default, "colour_picker", "COLOUR")


def menu(choices: Menu, shadow: str, shadow_field: str) -> Slot:
    return Slot(Kind.MENU, next(iter(choices.options), ""), shadow, shadow_field, choices)


def field(choices: Menu) -> Slot:
    return Slot(Kind.FIELD, next(iter(choices.options), ""), menu=choices)


CONDITION = Slot(Kind.CONDITION)
STACK = Slot(Kind.STACK)
VARIABLE = field(Menu("variable", offers="variable"))
LIST = field(Menu("list", offers="list"))
