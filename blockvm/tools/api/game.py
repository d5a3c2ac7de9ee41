"""Plays a project without a window, frame by frame: for notebooks, tests and marking."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Self

from blockvm.diagnostics import Diagnostic, closest
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.runtime.devices import KEY_NAMES, is_key
from blockvm.interpreter.values import Numeral, Value, to_literal, to_text, to_units, to_value
from blockvm.tools.api.director import Director
from blockvm.tools.api.program import Program
from blockvm.tools.api.sprites import Actor
from blockvm.tools.api.values import to_scratch
from blockvm.tools.bundled import find_project
from blockvm.tools.formats import load_project

Plain = int | float | str | bool


def load(
    project: str | os.PathLike[str] | type[Actor], *more: type[Actor], seed: int | None = 1, timeout: float = 10
) -> Game:
    """Takes a path, the name of a bundled project, or sprite classes, and clicks the green flag.

    A project that cannot be read, or a frame that takes more than `timeout` seconds, raises `ProjectError`.
    """
    problems: list[Diagnostic] = []

    def report(problem: Diagnostic) -> None:
        if problem not in problems:
            problems.append(problem)

    if isinstance(project, str | os.PathLike):
        player = Player(load_project(find_project(os.fspath(project)), report), report, seed=seed, editable=True)
    else:
        player = Director(Program([project, *more]), report, seed=seed)
    player.runtime.scheduler.timeout = timeout
    return Game(player, problems)


class Game:
    """A project on the fixed clock: 30 frames are one second, however long they really take."""

    def __init__(self, player: Player, problems: list[Diagnostic]) -> None:
        self._player, self._runtime = player, player.runtime
        self.problems = problems
        """The warnings so far, and the errors that stopped a script."""
        self.said: list[tuple[str, str]] = []
        """Who said or thought what, in order."""
        self.variables = Variables(self._runtime.stage)
        """The shared variables and lists."""
        self._runtime.on_say = lambda name, text: self.said.append((name, text))
        self.green_flag()

    @property
    def frame(self) -> int:
        return self._runtime.clock.frame

    @property
    def question(self) -> str | None:
        """What is being asked, if anything."""
        waiting = self._runtime.questions.waiting
        return str(to_literal(waiting[0].text)) if waiting else None

    def sprite(self, name: str) -> SpriteState:
        sprites = self._runtime.sprites
        if to_units(name) not in sprites:
            raise _missing("sprite", name, [sprite.family.name for sprite in sprites.values()])
        return SpriteState(sprites[to_units(name)])

    def green_flag(self) -> None:
        self._runtime.green_flag()

    def step(self, frames: int = 1) -> Self:
        with self._runtime.scheduler.footprint.counting_only_this():
            for _ in range(frames):
                self._player.step()
        return self

    def step_until(self, condition: Callable[[], object], frames: int = 1800) -> bool:
        """Tells whether it came true within that many frames."""
        for _ in range(frames):
            if condition():
                return True
            self.step()
        return bool(condition())

    def press(self, key: str) -> None:
        """It stays down until it is released."""
        if not is_key(key):
            raise _missing("key", key, KEY_NAMES)
        self._runtime.keyboard.press(key)

    def release(self, key: str) -> None:
        self._runtime.keyboard.release(key)

    def hold(self, key: str, frames: int = 1) -> Self:
        self.press(key)
        self.step(frames)
        self.release(key)
        return self

    def move_mouse(self, x: float, y: float) -> None:
        self._runtime.mouse.move_to(x, y)

    def click(self, x: float, y: float) -> Self:
        """It takes two frames: one with the button down, and one with it up."""
        self.move_mouse(x, y)
        for down in (True, False):
            self._runtime.mouse.set_button(down)
            self.step()
        return self

    def answer(self, text: str) -> Self:
        """Answers the open question, and steps a frame."""
        if self.question is None:
            raise LookupError("nothing is being asked. Try game.step_until(lambda: game.question is not None) first")
        self._runtime.questions.answer(str(text))
        return self.step()

    def broadcast(self, message: str) -> None:
        self._runtime.fire("event_whenbroadcastreceived", to_units(message))

    def picture(self, monitors: bool = True) -> Picture:
        from blockvm.tools.window.monitors import picture_png

        return Picture(picture_png(self._runtime, monitors))

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def close(self) -> None:
        self._player.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


@dataclass(frozen=True)
class Picture:
    """The stage at 480x360. A notebook shows it inline."""

    png: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.png)

    def color_at(self, x: float, y: float) -> tuple[int, int, int]:
        """Red, green and blue at a point in stage coordinates."""
        from PIL import Image

        image = Image.open(BytesIO(self.png)).convert("RGB")
        column, row = min(int(x + image.width / 2), image.width - 1), min(int(image.height / 2 - y), image.height - 1)
        return image.getpixel((max(column, 0), max(row, 0)))  # type: ignore[return-value]

    def _repr_png_(self) -> bytes:
        return self.png


class SpriteState:
    """A sprite or clone as it is now."""

    def __init__(self, sprite: running.Sprite) -> None:
        self._sprite = sprite
        self.variables = Variables(sprite)

    x = property(lambda self: self._sprite.x)
    y = property(lambda self: self._sprite.y)
    direction = property(lambda self: self._sprite.direction)
    size = property(lambda self: self._sprite.size)
    visible = property(lambda self: self._sprite.visible)

    @property
    def costume(self) -> str:
        return str(to_literal(self._sprite.costume_name))

    @property
    def clones(self) -> list[SpriteState]:
        return list(map(SpriteState, self._sprite.family.members[1:]))


class Variables(MutableMapping[str, Any]):
    """By Scratch's names. A list reads as a copy, and a variable wins over a list of the same name."""

    def __init__(self, sprite: running.Sprite) -> None:
        self._sprite = sprite

    def __getitem__(self, name: str) -> Any:
        if name in self._sprite.variables:
            return _plain(self._sprite.variables[name].value)
        return [_plain(to_scratch(item)) for item in self._list(name)]

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self._sprite.variables and not (isinstance(value, list) and name in self._sprite.lists):
            self._sprite.variables[name].value = to_value(to_scratch(value))
        else:
            items = self._list(name)
            items[:] = [to_value(to_scratch(item)) for item in value]

    def __delitem__(self, name: str) -> None:
        raise TypeError("a project's variables cannot be deleted")

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._sprite.variables, *self._sprite.lists]))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        return repr(dict(self))

    def _list(self, name: str) -> list[Value]:
        if name in self._sprite.lists:
            return self._sprite.lists[name]
        for owner in self._sprite.runtime.originals:
            if name in owner.variables or name in owner.lists:
                whose = "variables" if owner.is_stage else f'sprite("{owner.family.name}").variables'
                raise KeyError(f'"{name}" is not here, but in game.{whose}')
        raise _missing("variable or list", name, list(self))


def _plain(value: Value) -> Plain:
    """A typed 3 and a computed 3 both read as 3. Text such as "0100" is not a number's own spelling, and stays text."""
    if type(value) is Numeral and to_text(float(value)) == value.text:
        value = float(value)
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 1e15 else to_literal(value)


def _missing(noun: str, name: str, names: list[str]) -> KeyError:
    close = closest(name, names, cutoff=0.3)
    return KeyError(f'there is no {noun} called "{name}"' + (f'. Did you mean "{close}"?' if close else ""))
