"""Turns what a menu shows into the value that Scratch stores, and back."""

from collections.abc import Iterable

from blockvm.interpreter.blocks.slots import Menu
from blockvm.tools.language.characters import NUMBER, key

Translations = dict[str, dict[str, list[str]]]
"""For each menu's name, each value's spellings in one language."""

_UNTRANSLATED = ("variable", "list", "message", "local")


class MenuWords:
    def __init__(self, languages: Iterable[Translations]) -> None:
        self._values: dict[str, dict[str, str]] = {}
        for menus in languages:
            for name, values in menus.items():
                shown = {spelling: value for value, spellings in values.items() for spelling in spellings}
                self._values.setdefault(name, {}).update(shown)

    def spellings(self, menu: Menu) -> dict[str, str]:
        """Everything that the menu can show in any language, with its value."""
        return {option: option for option in menu.options} | self._values.get(menu.name, {})

    def read(self, menu: Menu, shown: str) -> str | None:
        """The stored value, or None if the menu has no such option. A choice in quotes is not translated."""
        if menu.name in _UNTRANSLATED:
            return shown
        if len(shown) > 1 and shown[0] == shown[-1] == '"':
            return shown[1:-1]
        if (value := self._values.get(menu.name, {}).get(shown)) is not None:
            return value
        if shown in menu.options or menu.offers or not menu.options:
            return shown
        for spelling, value in self.spellings(menu).items():
            if key(spelling) == key(shown):
                return value
        return shown if _takes_more(menu, shown) else None

    def show(self, menu: Menu, value: str, language: Translations) -> str:
        shown = language.get(menu.name, {}).get(value, [value])[0]
        return shown if self.read(menu, shown) == value else f'"{value}"'


def _takes_more(menu: Menu, shown: str) -> bool:
    """Any character is a key, though the menu lists only some, and a menu of numbers takes any number."""
    return (
        len(shown) == 1
        if "space" in menu.options
        else bool(NUMBER.fullmatch(menu.options[0]) and NUMBER.fullmatch(shown))
    )
