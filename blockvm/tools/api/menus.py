"""Converts a menu or colour argument to Scratch's value: a name, a sprite's class, or a word in any language."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from blockvm import model
from blockvm.diagnostics import Diagnostic, Place, Report
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind, Menu, Slot
from blockvm.interpreter.runtime.devices import KEY_NAMES
from blockvm.interpreter.values import Value, parse_number, to_units
from blockvm.tools import gallery
from blockvm.tools.api.errors import UsageError, place_of_caller, similar
from blockvm.tools.api.values import to_scratch
from blockvm.translation import comma_list, titled, tr, tr_noop

COLORS = Menu("colour")
MAX_CACHED = 5_000

_CHINESE_COLORS = {
    "红": "red", "橙": "orange", "橘": "orange", "黄": "yellow", "绿": "green", "青": "cyan", "蓝": "blue",
    "紫": "purple", "粉": "pink", "粉红": "pink", "棕": "brown", "黑": "black", "白": "white", "灰": "gray",
    "金": "gold", "银": "silver", "天蓝": "skyblue", "深蓝": "darkblue", "浅蓝": "lightblue", "深绿": "darkgreen",
}  # fmt: skip
_ARROWS = {"left": "左", "right": "右", "up": "上", "down": "下"}
_MOUSE = {"mouse": "_mouse_", "鼠标": "_mouse_"}
_SYNONYMS = {
    "key": {"esc": "escape", "return": "enter", "spacebar": "space", "空格键": "space", "回车键": "enter"}
    | {
        word: f"{way} arrow"
        for way, hanzi in _ARROWS.items()
        for word in (way, f"向{hanzi}", f"{hanzi}箭头", f"{hanzi}方向键")
    },
    "effect": {"colour": "COLOR"},
    "property": {"x": "x position", "y": "y position"},
    "costume": {"下一个造型": "next costume", "上一个造型": "previous costume"},
    "place": _MOUSE | {"random": "_random_", "随机": "_random_"},
    **dict.fromkeys(("aim", "touchable", "landmark"), _MOUSE),
}
"""Synonyms that pupils type for the words in Scratch's menus."""
_UNLISTED_OPTIONS = {"key": KEY_NAMES, "costume": ["next costume", "previous costume"], "property": ["background #"]}
_UNKNOWN = {
    "sprite": tr_noop('there is no sprite called "{name}"'),
    "costume": tr_noop('there is no costume called "{name}"'),
    "backdrop": tr_noop('there is no backdrop called "{name}"'),
    "sound": tr_noop('there is no sound called "{name}"'),
    "message": tr_noop('there is no message called "{name}"'),
    "variable": tr_noop('there is no variable called "{name}"'),
    "list": tr_noop('there is no list called "{name}"'),
    "key": tr_noop('there is no key called "{name}"'),
    "colour": tr_noop('there is no colour called "{name}"'),
    "effect": tr_noop('there is no effect called "{name}"'),
    "drum": tr_noop('there is no drum called "{name}"'),
    "instrument": tr_noop('there is no instrument called "{name}"'),
    "choice": tr_noop('there is no choice called "{name}"'),
}
_SLOTS: dict[object, tuple[Slot, ...]] = {
    block.behaviour: tuple(block.slots.values()) for block in reversed(BLOCKS.values())
}
_IGNORING_CASE = ("effect", "sound effect", "date part")


def menu_of(slot: Slot) -> Menu | None:
    return COLORS if slot.kind is Kind.COLOR else slot.menu


def slots_of(behaviour: object) -> tuple[Slot, ...]:
    return _SLOTS.get(behaviour, ())


class Menus:
    """The menus of one sprite."""

    def __init__(self, project: model.Project, target: model.Target, messages: Iterable[str], report: Report) -> None:
        """`messages` are those that some script receives."""
        self._project, self._target, self._messages, self._report = project, target, messages, report
        self._known: dict[tuple[str, str], str] = {}

    def read(self, menu: Menu, choice: Any) -> Value:
        """The value to pass to the block."""
        if type(choice) is str:
            known = self._known.get((menu.name, choice))
            return self.check(menu, choice, None) if known is None else known
        if menu is COLORS and isinstance(choice, tuple | list) and len(choice) == 3:
            return "#" + "".join(f"{min(max(round(channel), 0), 255):02x}" for channel in choice)
        if menu.name == "owner" and getattr(choice, "_is_stage", False):
            return "_stage_"
        if menu.offers == "sprite" and (choice is None or isinstance(choice, tuple | list)):
            hint = tr("Give one sprite's class or name. For a point, use go_to_xy(x, y).")
            raise UsageError(
                titled("not-a-sprite", "this block needs a sprite, but was given {choice!r}", choice=choice), hint
            )
        return to_scratch(choice)

    def check(self, menu: Menu, text: str, place: Place | None) -> str:
        """Converts text, and warns if it matches nothing. Computed text, with no `place`, warns only of a near miss."""
        if len(self._known) > MAX_CACHED:
            return to_units(self.meant(menu, text) or text)
        meant = self.meant(menu, text)
        if meant is None and (menu.name, text) not in self._known:
            choices = self._names(menu) if menu.offers else list(_words(menu))
            close = similar(text, choices)
            if (close and menu.offers != "message") or (place and (close or menu.offers != "message")):
                noun = _noun(menu)
                title = titled("unknown-" + noun, _UNKNOWN[noun], name=text)
                hint = self._hint(menu, text, close)
                self._report(Diagnostic(title, place or place_of_caller(), hint, "warning"))
        self._known[menu.name, text] = value = to_units(meant or text)
        return value

    def meant(self, menu: Menu, text: str) -> str | None:
        """The text itself if Scratch understands it, or else the option that it is a synonym for, if any."""
        if not text or self._scratch_understands(menu, text):
            return text
        return None if menu.name in ("variable", "list", "message", "sound") else option_meant(menu, text)

    def _scratch_understands(self, menu: Menu, text: str) -> bool:
        if menu.offers == "message":
            return text.upper() in {message.upper() for message in self._messages}
        takes_numbers = menu.name in ("colour", "costume", "backdrop", "sound", "drum", "instrument")
        return (
            (text.upper() if menu.name in _IGNORING_CASE else text) in _options(menu)
            or (takes_numbers and (number := parse_number(text)) == number)
            or (menu.name == "key" and len(text) == 1 and text.isascii())
            or (menu is COLORS and text[0] == "#")
            or text in self._names(menu)
        )

    def _names(self, menu: Menu) -> list[str]:
        project, target = self._project, self._target
        match menu.offers:
            case "sprite":
                return [sprite.name for sprite in project.sprites]
            case "costume" | "backdrop":
                return [each.name for each in (target if menu.offers == "costume" else project.stage).costumes]
            case "sound":
                return [sound.name for sound in target.sounds]
            case "message":
                return list(self._messages)
            case "variable" | "list":
                owners = project.targets if menu.name == "property" else [target, project.stage]
                return [name for owner in owners for name in owner.declared(menu.offers)]
        return []

    def _hint(self, menu: Menu, text: str, close: str | None) -> str:
        if menu.name in ("costume", "sound") and gallery.find(menu.name, text):
            return tr("Add it to the class first: {line}", line=f'{menu.name}s = [{menu.name.title()}("{text}")]')
        if menu.name == "touchable" and not close and option_meant(COLORS, text):
            return tr('For a colour, use touching_color("{text}").', text=text)
        if close:
            return tr('Did you mean "{meant}"?', meant=close)
        if menu is COLORS:
            return tr('Give a name such as "red", a code such as "#ff8800", or three numbers such as (255, 136, 0).')
        choices = self._names(menu) if menu.offers else KEY_NAMES if menu.name == "key" else menu.options
        listed = comma_list(choices[:20]) if menu.offers else comma_list(choices[:20]).lower()
        return tr("Choose from: {choices}.", choices=listed) if choices else ""


def option_meant(menu: Menu, text: str) -> str | None:
    """Scratch's value for a word in any language."""
    word = _folded(text)
    if menu is COLORS:
        word = _CHINESE_COLORS.get(word.removesuffix("色"), word)
    return _words(menu).get(word) or (text if menu.name == "key" and len(text) == 1 else None)


def _options(menu: Menu) -> list[str]:
    return [*menu.options, *_UNLISTED_OPTIONS.get(menu.name, ())]


def _noun(menu: Menu) -> str:
    return menu.offers or (menu.name if menu.name in ("key", "colour", "effect", "drum", "instrument") else "choice")


def _folded(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.casefold())


@cache
def _words(menu: Menu) -> dict[str, str]:
    return {_folded(word): value for word, value in _spellings(menu)}


def _spellings(menu: Menu) -> Iterator[tuple[str, str]]:
    """The imports are slow, and a program that uses only Scratch's own values never needs them."""
    if menu is COLORS:
        from PIL.ImageColor import colormap, getrgb

        yield from ((name, "#{:02x}{:02x}{:02x}".format(*getrgb(name))) for name in list(colormap))
        return
    from blockvm.tools.language.wording import vocabulary

    yield from ((option, option) for option in _options(menu))
    for shown, value in vocabulary().menus.spellings(menu).items():
        yield from ((shown, value), (re.sub(r"^\(\d+\)", "", shown), value))
    yield from _SYNONYMS.get(menu.name, {}).items()
