"""Recorded input, played back frame by frame."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NotRequired, TypedDict

from blockvm.interpreter.runtime.runtime import Runtime


class Event(TypedDict):
    """One entry of an input file. Keys have Scratch's names, and the mouse has stage coordinates."""

    frame: int
    press: NotRequired[str]
    release: NotRequired[str]
    mouse: NotRequired[tuple[float, float]]
    down: NotRequired[bool]
    button: NotRequired[int]
    answer: NotRequired[str]


class Replay:
    def __init__(self, events: Iterable[Event], runtime: Runtime) -> None:
        self._runtime = runtime
        self._by_frame: dict[int, list[Event]] = defaultdict(list)
        for event in events:
            self._by_frame[event["frame"]].append(event)

    def play_frame(self) -> None:
        runtime = self._runtime
        for event in self._by_frame.get(runtime.clock.frame, ()):
            if "press" in event:
                runtime.keyboard.press(event["press"])
            if "release" in event:
                runtime.keyboard.release(event["release"])
            if "mouse" in event:
                runtime.mouse.move_to(*event["mouse"])
            if "down" in event:
                runtime.mouse.set_button(event["down"], button=event.get("button", 0))
            if "answer" in event:
                runtime.questions.answer(event["answer"])
