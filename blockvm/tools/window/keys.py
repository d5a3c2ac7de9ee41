"""Passes keys on to a project, under Scratch's names."""

import sys
from string import ascii_uppercase, digits

import pygame
from pygame import Event

from blockvm.interpreter.runtime.devices import Keyboard

NAMES = {
    pygame.K_SPACE: "space",
    pygame.K_LEFT: "left arrow",
    pygame.K_RIGHT: "right arrow",
    pygame.K_UP: "up arrow",
    pygame.K_DOWN: "down arrow",
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_ESCAPE: "escape",
    pygame.K_BACKSPACE: "backspace",
    pygame.K_DELETE: "delete",
    pygame.K_LSHIFT: "shift",
    pygame.K_RSHIFT: "shift",
    pygame.K_CAPSLOCK: "caps lock",
    pygame.K_SCROLLLOCK: "scroll lock",
    pygame.K_LCTRL: "control",
    pygame.K_RCTRL: "control",
    pygame.K_INSERT: "insert",
    pygame.K_HOME: "home",
    pygame.K_END: "end",
    pygame.K_PAGEUP: "page up",
    pygame.K_PAGEDOWN: "page down",
}
LATIN_LETTERS = dict(enumerate(ascii_uppercase, pygame.KSCAN_A))
"""By scancode."""
KEYPAD = {getattr(pygame, f"K_KP{digit}"): str(digit) for digit in range(10)}

SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))
"""On a US keyboard. While no text is being typed, SDL does not say what Shift makes of a key."""
SCANCODES = 512
VK_SHIFT, KEEP_DEAD_KEYS = 0x10, 4
"""For Windows' ToUnicode."""


class Keys:
    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self._held: dict[int, set[str]] = {}
        """The names that each scancode was pressed as. Shift or the layout may change before it is released."""
        self._pressed_this_frame: set[str] = set()
        """These stay down until the frame ends, so that the shortest tap is noticed."""

    def press(self, event: Event) -> None:
        for name in (names := names_of(event)):
            self._held.setdefault(event.scancode, set()).add(name)
            self._pressed_this_frame.add(name)
            self._keyboard.press(name)
        if names and len(names[0]) == 1:
            self._keyboard.last_pressed = _as_typed(names[0], event.mod)

    def release(self, event: Event) -> None:
        self._release_now(self._held.pop(event.scancode, set()))

    def release_all(self) -> None:
        names = set().union(*self._held.values())
        self._held.clear()
        self._release_now(names)

    def end_frame(self) -> None:
        if self._pressed_this_frame:
            names, self._pressed_this_frame = self._pressed_this_frame, set()
            self._release_now(names)

    def _release_now(self, names: set[str]) -> None:
        for name in names.difference(self._pressed_this_frame, *self._held.values()):
            self._keyboard.release(name)


def _as_typed(character: str, modifiers: int) -> str:
    is_capital = bool(modifiers & pygame.KMOD_SHIFT) != bool(modifiers & pygame.KMOD_CAPS)
    return character.upper() if is_capital else character.lower()


def _shifted(character: str) -> str:
    """What a key types with Shift. SDL reports the top row as digits, even on AZERTY, where digits need Shift."""
    if character.isalpha():
        return character
    if sys.platform == "win32":
        return _shifted_on_windows(character) or character
    # The wrapper maps a key to its scancode, so this asks whether A is where QWERTY has Q.
    is_azerty = pygame.key.ScancodeWrapper(code == pygame.KSCAN_Q for code in range(SCANCODES))[pygame.K_a]
    return character if is_azerty else SHIFTED.get(character, character)


if sys.platform == "win32":

    def _shifted_on_windows(character: str) -> str:
        import ctypes

        system, typed = ctypes.windll.user32, ctypes.create_unicode_buffer(8)
        key = ord(character) if character in digits else system.VkKeyScanW(ord(character)) & 0xFF
        held = bytes(0x80 * (each == VK_SHIFT) for each in range(256))
        count = system.ToUnicode(key, system.MapVirtualKeyW(key, 0), held, typed, len(typed), KEEP_DEAD_KEYS)
        return typed[0] if count == 1 else ""


def names_of(event: Event) -> list[str]:
    """A letter of another alphabet is also the Latin one on its key, so that W A S D work in any layout."""
    if name := NAMES.get(event.key):
        return [name]
    on_key = chr(event.key) if event.key < 0x10000 else KEYPAD.get(event.key, "")
    character = next((text for text in (event.unicode, on_key) if len(text) == 1 and text.isprintable()), None)
    if character is None:
        return []
    if event.mod & pygame.KMOD_SHIFT and event.key not in KEYPAD and character == on_key:
        character = _shifted(character)
    if character.isalpha() and not character.isascii() and event.scancode in LATIN_LETTERS:
        return [character, LATIN_LETTERS[event.scancode]]
    return [character.upper() if character.isascii() else character]
