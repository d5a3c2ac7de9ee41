"""Plays a project without a window, frame by frame: for notebooks, tests and marking."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Self

from blockvm.diagnostics import Diagnostic, Report
from blockvm.interpreter.blocks import sensing
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.values import Numeral, Value, to_literal, to_text, to_units, to_value
from blockvm.tools.api import lookup
from blockvm.tools.api.data import ListView, VariableView
from blockvm.tools.api.errors import NotFound, out_of_frames
from blockvm.tools.api.loading import PythonFile
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.api.program import Program
from blockvm.tools.api.sprites import Actor
from blockvm.tools.api.values import to_scratch
from blockvm.tools.bundled import find_project
from blockvm.tools.formats import load_project
from blockvm.translation import titled, tr


def load(
    project: str | os.PathLike[str] | type[Actor], *more: type[Actor], seed: int | None = 1, timeout: float = 10
) -> Game:
    """Takes a path, the name of a bundled project, or sprite classes, and clicks the green flag.

    A .py file is run as far as its `play`. A project that cannot be read, or a frame that takes more than `timeout`
    seconds, raises `ProjectError`.
    """

    def start(report: Report) -> Player:
        if not isinstance(project, str | os.PathLike):
            return PythonPlayer(Program([project, *more]), report, seed=seed)
        if (path := find_project(os.fspath(project))).suffix.lower() == ".py" and path.is_file():
            return PythonPlayer(PythonFile(path).run().program(), report, seed=seed)
        return Player(load_project(path, report), report, seed=seed, editable=True)

    return Game(start, timeout)


class Game:
    """A project on the fixed clock: 30 frames are one second, however long they really take. `load` makes one."""

    def __init__(self, start: Callable[[Report], Player], timeout: float, max_frames: int | None = None) -> None:
        self.problems: list[Diagnostic] = []
        """The warnings so far, and the errors that stopped a script."""
        self._player = start(lambda problem: None if problem in self.problems else self.problems.append(problem))
        self._runtime, self._max_frames = self._player.runtime, max_frames
        self._runtime.scheduler.timeout = timeout
        self.said: list[tuple[str, str]] = []
        """Who said or thought what, in order."""
        self.variables = Variables(self._runtime.stage)
        """The shared variables and lists."""
        self._runtime.on_say = lambda name, text: self.said.append((name, text))
        self.green_flag()

    @property
    def frame(self) -> int:
        """How many frames have been played."""
        return self._runtime.clock.frame

    @property
    def question(self) -> str | None:
        """What is being asked, if anything."""
        waiting = self._runtime.questions.waiting
        return str(to_literal(waiting[0].text)) if waiting else None

    @property
    def stopped(self) -> bool:
        """Whether no script is running, as after `stop all`."""
        return not self._runtime.scheduler.threads

    @property
    def sprites(self) -> list[SpriteState]:
        """Every sprite, without the clones."""
        return [SpriteState(each, self._player) for each in lookup.sprites_of(self._player)]

    def sprite(self, name: str | type[Actor], *other_names: str) -> SpriteState:
        """The sprite that has any of these names. If none is exact, letter case and spaces do not count."""
        return SpriteState(lookup.sprite_called(self._player, [str(name), *other_names]), self._player)

    def sprite_using(self, block: str, *other_blocks: str) -> SpriteState:
        """The first sprite that has any of these blocks or hats, such as "create_clone" or "when_clicked"."""
        return SpriteState(lookup.sprite_using(self._player, [block, *other_blocks]), self._player)

    def sprite_moved_by(self, key: str) -> SpriteState:
        """The sprite that moves or turns when a key is held. Finding out takes ten frames."""
        return SpriteState(lookup.sprite_moved_by(self._player, key, self.step), self._player)

    def variable(self, name: str, *other_names: str) -> Any:
        """The value of the variable or list that has any of these names, whether it is shared or a sprite's."""
        owner, found = lookup.variable_called(self._player, [name, *other_names])
        return Variables(owner)[found]

    def green_flag(self) -> None:
        """Starts the scripts again. Variables stay as they are."""
        self._runtime.green_flag()

    def step(self, frames: int = 1) -> Self:
        """Plays this many frames."""
        with self._runtime.scheduler.memory_limit.metering():
            for _ in range(frames):
                if self.frame == self._max_frames:
                    raise out_of_frames(self.frame)
                self._player.step()
        return self

    def step_until(self, condition: Callable[[], object], frames: int = 1800) -> bool:
        """Plays until something is true, and tells whether it came true within that many frames."""
        for _ in range(frames):
            if condition():
                return True
            self.step()
        return bool(condition())

    def press(self, key: str) -> None:
        """Presses a key. It stays down until it is released."""
        self._runtime.keyboard.press(lookup.key_named(key))

    def release(self, key: str) -> None:
        """Lets a key go."""
        self._runtime.keyboard.release(lookup.key_named(key))

    def hold(self, key: str, frames: int = 1) -> Self:
        """Presses a key, plays some frames, and lets it go."""
        self.press(key)
        self.step(frames)
        self.release(key)
        return self

    def move_mouse(self, x: float, y: float) -> None:
        """Puts the mouse at a point on the stage."""
        self._runtime.mouse.move_to(x, y)

    def click(self, x: float, y: float) -> Self:
        """Clicks a point. It takes two frames: one with the button down, and one with it up."""
        self.move_mouse(x, y)
        for down in (True, False):
            self._runtime.mouse.set_button(down)
            self.step()
        return self

    def answer(self, text: object) -> Self:
        """Answers the open question, and steps a frame."""
        if self.question is None:
            raise LookupError(
                tr("nothing is being asked. Try game.step_until(lambda: game.question is not None) first")
            )
        self._runtime.questions.answer(str(text))
        return self.step()

    def broadcast(self, message: str) -> None:
        """Starts the scripts that receive this message."""
        self._runtime.fire("event_whenbroadcastreceived", to_units(message))

    def picture(self, monitors: bool = True) -> Picture:
        """The stage as it looks now."""
        from blockvm.tools.window.monitors import picture_png

        return Picture(picture_png(self._runtime, monitors))

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def close(self) -> None:
        """Stops the project for good. Leaving a `with` does the same."""
        self._player.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


@dataclass(frozen=True)
class Picture:
    """The stage at 480x360. A notebook shows it inline."""

    png: bytes = field(repr=False)
    """The bytes of a PNG file."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as a PNG file."""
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

    def __init__(self, sprite: running.Sprite, player: Player) -> None:
        self._sprite, self._player = sprite, player
        self.variables = Variables(sprite)
        """Its own variables and lists."""

    def __repr__(self) -> str:
        return f"<sprite {self.name} at {self.x:g}, {self.y:g}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpriteState) and other._sprite is self._sprite

    def __hash__(self) -> int:
        return id(self._sprite)

    @property
    def name(self) -> str:
        """What the project calls it."""
        return self._sprite.family.name

    @property
    def x(self) -> float:
        """How far right it is."""
        return self._sprite.x

    @property
    def y(self) -> float:
        """How far up it is."""
        return self._sprite.y

    @property
    def direction(self) -> float:
        """Where it points: 0 is up, and 90 is right."""
        return self._sprite.direction

    @property
    def size(self) -> float:
        """How big it is. 100 is the costume's own size."""
        return self._sprite.size

    @property
    def visible(self) -> bool:
        """Whether it is shown."""
        return self._sprite.visible

    @property
    def costume(self) -> str:
        """The name of the costume that it wears."""
        return str(to_literal(self._sprite.costume_name))

    @property
    def clones(self) -> list[SpriteState]:
        """Its clones, oldest first."""
        return [SpriteState(each, self._player) for each in self._sprite.family.members[1:]]

    def place(self, x: float, y: float) -> None:
        """Puts it at a point, as dragging would."""
        self._sprite.place_at(float(x), float(y))

    def touching(self, other: SpriteState) -> bool:
        """Whether it touches that sprite, or a clone of it."""
        return sensing.touching(self._sprite, to_units(other.name))

    def uses(self, block: str, *other_blocks: str) -> bool:
        """Whether its scripts have any of these blocks or hats, such as "create_clone" or "when_clicked"."""
        return lookup.uses(self._player, self._sprite, [block, *other_blocks])


class Variables(MutableMapping[str, Any]):
    """By Scratch's names. A list reads as a copy, and a variable wins over a list of the same name."""

    def __init__(self, sprite: running.Sprite) -> None:
        self._sprite = sprite

    def __getitem__(self, name: str) -> Any:
        holder: object = self._sprite.variables.get(name) or self._list(name)
        if isinstance(holder, VariableView | ListView):
            held = getattr(holder.owner, holder.attribute)
            return list(map(_plain, held)) if isinstance(held, list) else _plain(held)
        return _plain(holder.value) if isinstance(holder, running.Variable) else list(map(_plain, self._list(name)))

    def __setitem__(self, name: str, value: Any) -> None:
        is_variable = name in self._sprite.variables and not (isinstance(value, list) and name in self._sprite.lists)
        holder: object = self._sprite.variables[name] if is_variable else self._list(name)
        if isinstance(holder, VariableView | ListView):
            setattr(holder.owner, holder.attribute, value)
        elif isinstance(holder, running.Variable):
            holder.value = to_value(to_scratch(value))
        else:
            self._list(name)[:] = [to_value(to_scratch(item)) for item in value]

    def __delitem__(self, name: str) -> None:
        raise TypeError(tr("a project's variables cannot be deleted"))

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._sprite.variable_names(), *self._sprite.lists]))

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
                raise NotFound(
                    titled("unknown-variable", '"{name}" is not here, but in game.{whose}', name=name, whose=whose)
                )
        raise lookup.missing("variable", [name], self)


def _plain(value: Any) -> Any:
    """A typed 3 and a computed 3 both read as 3. Text such as "0100" is not a number's own spelling, and stays text."""
    if not isinstance(value, float | str):
        return value
    scratch = to_scratch(value)
    if type(scratch) is Numeral and to_text(float(scratch)) == scratch.text:
        scratch = float(scratch)
    is_whole = type(scratch) is float and scratch.is_integer() and abs(scratch) < 1e15
    return int(scratch) if is_whole else to_literal(scratch)
