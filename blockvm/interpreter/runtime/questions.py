"""The questions of `ask and wait`, which are put one at a time."""

from typing import NamedTuple

from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Thread
from blockvm.interpreter.values import Value, from_units, to_value


class Question(NamedTuple):
    text: str
    sprite: Sprite
    thread: Thread
    in_bubble: bool


class Questions:
    def __init__(self) -> None:
        self.last_answer: Value = ""
        self.waiting: list[Question] = []

    @property
    def prompt(self) -> str | None:
        """What the ask box shows, or None if no question is open. It is empty when a bubble shows the question."""
        if not self.waiting:
            return None
        return "" if self.waiting[0].in_bubble else from_units(self.waiting[0].text)

    def ask(self, sprite: Sprite, text: str, thread: Thread) -> None:
        self.waiting.append(Question(text, sprite, thread, sprite.visible and not sprite.is_stage))
        if len(self.waiting) == 1:
            self._show_next()

    def answer(self, text: str) -> None:
        """Answers the open question. Without one, the text is ignored."""
        if self.waiting:
            self.last_answer = to_value(text)
            question = self.waiting.pop(0)
            if question.in_bubble:
                question.sprite.speak("")
            question.sprite.scheduler.wake(question.thread)
            self._show_next()

    def withdraw(self, sprite: Sprite) -> None:
        """Drops a sprite's questions, when its scripts stop."""
        was_asking = self.waiting and self.waiting[0].sprite is sprite
        self.waiting = [question for question in self.waiting if question.sprite is not sprite]
        if was_asking:
            sprite.speak("")
            self._show_next()

    def _show_next(self) -> None:
        if self.waiting and self.waiting[0].in_bubble:
            self.waiting[0].sprite.speak(self.waiting[0].text)
