"""One line of text that is being typed."""

import re

import pygame
from pygame import Event

from blockvm import limits

COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_LINE_BREAKS = re.compile(r"[\r\n]+")


class TextField:
    def __init__(self) -> None:
        self.text = ""
        self.caret = 0
        self.anchor = 0
        """The selection's other end."""
        self.composing = ""
        """What an input method shows at the caret, until the user picks the characters that it stands for."""

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.caret, self.anchor), max(self.caret, self.anchor)

    def handle(self, event: Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self.composing = ""
            self._insert(event.text)
        elif event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type == pygame.KEYDOWN and not self.composing:
            # Windows reports AltGr, which types letters, as Ctrl with Alt.
            if event.mod & COMMAND and not event.mod & pygame.KMOD_ALT:
                self._run_shortcut(event.key)
            self._edit(event.key, selecting=bool(event.mod & pygame.KMOD_SHIFT))

    def move_to(self, position: int, selecting: bool = False) -> None:
        self.caret = max(0, min(position, len(self.text)))
        if not selecting:
            self.anchor = self.caret

    def _insert(self, text: str) -> None:
        start, end = self.selection
        text = text[: limits.ANSWER_LENGTH - len(self.text) + end - start]
        self.text = self.text[:start] + text + self.text[end:]
        self.move_to(start + len(text))

    def _run_shortcut(self, key: int) -> None:
        start, end = self.selection
        if key == pygame.K_a:
            self.anchor, self.caret = 0, len(self.text)
        elif key == pygame.K_v:
            self._insert(_LINE_BREAKS.sub(" ", pygame.scrap.get_text().rstrip("\r\n")))
        elif key in (pygame.K_c, pygame.K_x) and start < end:
            pygame.scrap.put_text(self.text[start:end])
            if key == pygame.K_x:
                self._insert("")

    def _edit(self, key: int, selecting: bool) -> None:
        start, end = self.selection
        leaves_selection = start < end and not selecting
        match key:
            case pygame.K_LEFT:
                self.move_to(start if leaves_selection else self.caret - 1, selecting)
            case pygame.K_RIGHT:
                self.move_to(end if leaves_selection else self.caret + 1, selecting)
            case pygame.K_HOME | pygame.K_UP:
                self.move_to(0, selecting)
            case pygame.K_END | pygame.K_DOWN:
                self.move_to(len(self.text), selecting)
            case pygame.K_BACKSPACE | pygame.K_DELETE:
                if start == end:
                    self.move_to(self.caret + (1 if key == pygame.K_DELETE else -1), selecting=True)
                self._insert("")
