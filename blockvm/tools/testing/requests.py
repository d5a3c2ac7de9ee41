"""Does what the blocks of stdlib/testing.blk ask for."""

from collections.abc import Callable
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, suggestion
from blockvm.interpreter.runtime.devices import KEY_NAMES, is_key
from blockvm.interpreter.runtime.events import Replay
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, from_units, number_or_nan, to_boolean, to_number, to_text
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.input_file import read_events

RECENT_SAYINGS = 5


def failure(title: str, hint: str = "") -> ProjectError:
    return ProjectError(Diagnostic(title, hint=hint))


class Requests:
    def __init__(self, runtime: Runtime, play_frame: Callable[[], None], folder: Path) -> None:
        self._runtime, self._play_frame, self._folder = runtime, play_frame, folder
        self._said: list[tuple[str, str]] = []
        runtime.on_say = lambda name, text: self._said.append((name, text))

    def serve(self, *request: Value) -> None:
        what, first, second, third = request
        runtime = self._runtime
        match what:
            case "fail":
                raise failure(_text(first))
            case "differ":
                raise failure(f"expected {_shown(second)}, but it is {_shown(first)}")
            case "said":
                self._expect_said(self._sprite(first).family.name, _text(second))
            case "clones" if (count := len(self._sprite(first).family.members) - 1) != to_number(second):
                raise failure(f'expected {_text(second)} clones of "{_text(first)}", but it has {count}')
            case "frames":
                last = runtime.clock.frame + to_number(first)
                while runtime.clock.frame < last:
                    self._play_frame()
            case "press":
                runtime.keyboard.press(_key(first))
            case "release":
                runtime.keyboard.release(_key(first))
            case "mouse":
                runtime.mouse.move_to(to_number(first), to_number(second))
            case "button":
                runtime.mouse.set_button(to_boolean(first))
            case "answer":
                self._answer(_text(first))
            case "input":
                self._play_input(_text(first))
            case "flag":
                self.flag()
            case "put":
                self._sprite(first).place_at(to_number(second), to_number(third))
            case "give":
                self._give(self._sprite(first), _text(second), third)

    def flag(self) -> None:
        self._said.clear()
        self._runtime.green_flag()
        self._play_frame()

    def _expect_said(self, sprite: str, words: str) -> None:
        said = [text for name, text in self._said if name == sprite]
        if words not in said:
            recent = ", ".join(f'"{text}"' for text in list(dict.fromkeys(said))[-RECENT_SAYINGS:])
            raise failure(f'"{sprite}" has not said "{words}"', f"It has said {recent or 'nothing'}.")

    def _answer(self, text: str) -> None:
        while self._runtime.questions.prompt is None:
            self._play_frame()
        self._runtime.questions.answer(text)
        self._play_frame()

    def _play_input(self, name: str) -> None:
        events = read_events(Files(self._folder).require(name, None))
        clock = self._runtime.clock
        for event in events:
            # A frame's events are sent after the frame before it, and those that are overdue at once.
            event["frame"] = max(event["frame"] - 1, clock.frame)
        replay = Replay(events, self._runtime)
        for _ in range(clock.frame, max((event["frame"] + 1 for event in events), default=0)):
            replay.play_frame()
            self._play_frame()

    def _give(self, sprite: Sprite, name: str, value: Value) -> None:
        if name not in sprite.variables:
            raise failure(f'"{sprite.family.name}" has no variable called "{name}"', suggestion(name, sprite.variables))
        sprite.variables[name].value = value

    def _sprite(self, name: Value) -> Sprite:
        sprites = {"Stage": self._runtime.stage} | self._runtime.sprites
        if to_text(name) not in sprites:
            raise failure(f'there is no sprite called "{_text(name)}"', suggestion(_text(name), sprites))
        return sprites[to_text(name)]


def _key(value: Value) -> str:
    if not is_key(key := _text(value)):
        raise failure(f'there is no key called "{key}"', suggestion(key, KEY_NAMES))
    return key


def _text(value: Value) -> str:
    return from_units(to_text(value))


def _shown(value: Value) -> str:
    number = number_or_nan(value)
    return _text(value) if number == number or " ± " in _text(value) else f'"{_text(value)}"'
