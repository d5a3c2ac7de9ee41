"""Serves the requests that the blocks of stdlib/testing.blk and stdlib/marking.blk make."""

import re
from collections.abc import Callable
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, suggestion
from blockvm.interpreter.blocks import data
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.devices import is_key
from blockvm.interpreter.runtime.events import Replay
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, from_units, number_or_nan, to_boolean, to_number, to_text, to_value
from blockvm.tools.api.errors import NotFound
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.input_file import read_events
from blockvm.translation import Title, catalogue, comma_list, language, titled, tr

MAX_SAYINGS_SHOWN = 5
QUERIES = ("sprites", "called", "using", "moved", "variable", "stopped")


def failure(title: Title, hint: str = "") -> ProjectError:
    return ProjectError(Diagnostic(title, hint=hint))


class Requests:
    def __init__(self, player: Player, tester: Sprite, play_frame: Callable[[], None], folder: Path) -> None:
        self._player, self._runtime, self._tester = player, player.runtime, tester
        self._play_frame, self._folder = play_frame, folder
        self._said: list[tuple[str, str]] = []
        self._runtime.on_say = lambda name, text: self._said.append((name, text))

    def serve(self, what: Value, first: Value, second: Value = "", third: Value = "") -> None:
        try:
            if what in QUERIES:
                self._tester.variables["result"].value = self._query(what, first)
            else:
                self._act(what, first, second, third)
        except NotFound as error:
            raise failure(error.title, error.hint) from None

    def _query(self, what: Value, choices: Value) -> Value:
        """Answers the queries of stdlib/marking.blk."""
        from blockvm.tools.api import lookup

        player, names = self._player, [name.strip() for name in re.split("[,，、]", _text(choices))]
        match what:
            case "sprites":
                sprites = [to_value(sprite.family.name) for sprite in lookup.sprites_of(player)]
                self._tester.lists["sprite names"][:] = sprites
                return float(len(sprites))
            case "called":
                return to_value(lookup.sprite_called(player, names).family.name)
            case "using":
                return to_value(lookup.sprite_using(player, names).family.name)
            case "moved":
                return to_value(lookup.sprite_moved_by(player, _text(choices), self._play_frame).family.name)
            case "variable":
                owner, name = lookup.variable_called(player, names)
                return (
                    owner.variables[name].value if name in owner.variables else data.contents(list(owner.lists[name]))
                )
        return not self._runtime.scheduler.threads

    def _act(self, what: Value, first: Value, second: Value, third: Value) -> None:
        runtime = self._runtime
        match what:
            case "fail":
                # The standard library's own reason is in the catalogues.
                raise failure(titled("test-failed", "{reason}", reason=catalogue(language()).gettext(_text(first))))
            case "differ":
                raise failure(
                    titled(
                        "test-failed",
                        "expected {expected}, but it is {actual}",
                        expected=_shown(second),
                        actual=_shown(first),
                    )
                )
            case "said":
                self._expect_said(self._sprite(first).family.name, _text(second))
            case "clones" if (count := len(self._sprite(first).family.members) - 1) != to_number(second):
                raise failure(
                    titled(
                        "test-failed",
                        'expected {expected} clones of "{sprite}", but it has {count}',
                        expected=_text(second),
                        sprite=_text(first),
                        count=count,
                    )
                )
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
                self.green_flag()
            case "put":
                self._sprite(first).place_at(to_number(second), to_number(third))
            case "give":
                self._set_variable(self._sprite(first), _text(second), third)

    def green_flag(self) -> None:
        self._said.clear()
        self._runtime.green_flag()
        self._play_frame()

    def _expect_said(self, sprite: str, words: str) -> None:
        said = [text for name, text in self._said if name == sprite]
        if words not in said:
            recent = comma_list(f'"{text}"' for text in list(dict.fromkeys(said))[-MAX_SAYINGS_SHOWN:])
            hint = tr("It has said {sayings}.", sayings=recent) if recent else tr("It has said nothing.")
            raise failure(titled("test-failed", '"{sprite}" has not said "{words}"', sprite=sprite, words=words), hint)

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

    def _set_variable(self, sprite: Sprite, name: str, value: Value) -> None:
        if name not in sprite.variables:
            raise failure(
                titled(
                    "unknown-variable",
                    '"{sprite}" has no variable called "{name}"',
                    sprite=sprite.family.name,
                    name=name,
                ),
                suggestion(name, sprite.variables),
            )
        sprite.variables[name].value = value

    def _sprite(self, name: Value) -> Sprite:
        sprites = dict.fromkeys(("Stage", "舞台"), self._runtime.stage) | self._runtime.sprites
        if to_text(name) not in sprites:
            raise failure(
                titled("unknown-sprite", 'there is no sprite called "{name}"', name=_text(name)),
                suggestion(_text(name), sprites),
            )
        return sprites[to_text(name)]


def _key(value: Value) -> str:
    if (key := _text(value)).isascii() and is_key(key):
        return key
    from blockvm.tools.api.lookup import key_named

    return key_named(key)


def _text(value: Value) -> str:
    return from_units(to_text(value))


def _shown(value: Value) -> str:
    number = number_or_nan(value)
    return _text(value) if number == number or " ± " in _text(value) else f'"{_text(value)}"'
