"""Checks a program's classes, and describes them as a project without scripts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from blockvm import model
from blockvm.tools.api.assets import Costume, Monitor, Sound
from blockvm.tools.api.data import List, Variable
from blockvm.tools.api.mistakes import Mistake
from blockvm.tools.api.sprites import Actor, Sprite, Stage
from blockvm.tools.formats.assets import default_backdrop, default_costume


class Program:
    """Sprite classes, from the back layer to the front, and perhaps a stage class among them."""

    def __init__(
        self,
        classes: Sequence[type[Actor]],
        monitors: Iterable[Monitor] = (),
        title: str = "",
        frame_rate: float = 30,
        tempo: float = 60,
    ) -> None:
        for each in classes:
            if not (isinstance(each, type) and issubclass(each, Sprite | Stage)):
                hint = 'Give the name of a class such as "class Cat(Sprite)", with no brackets after it.'
                raise Mistake(f"{each!r} is not a class of sprite", hint)
        stages = [each for each in classes if issubclass(each, Stage)] or [Stage]
        if len(stages) > 1:
            raise Mistake("a project has only one stage", "Derive the other classes from Sprite.")
        self.classes = [*stages, *(each for each in classes if issubclass(each, Sprite))]
        stage, *sprites = map(_target, self.classes)
        shown = [replace(monitor.model) for monitor in monitors]
        self.project = model.Project(stage, sprites, shown, tempo=tempo, frame_rate=frame_rate, name=title)
        for monitor in shown:
            self._check(monitor)

    def _check(self, monitor: model.Monitor) -> None:
        if (slot := model.DATA_FIELDS.get(monitor.opcode)) is None:
            return
        name, kind = monitor.fields[slot], Variable if slot == "VARIABLE" else List
        owners = [each for each in self.classes if name in declared(each, kind)]
        if not owners:
            hint = f"Declare it in a class: {name} = {kind.__name__}()"
            raise Mistake(f'there is no {slot.lower()} called "{name}" to show', hint)
        if monitor.sprite is None and not issubclass(owners[0], Stage):
            monitor.sprite = owners[0]._start.name


def _target(kind: type[Actor]) -> model.Target:
    for name, wanted, example in (("costumes", Costume, "cat.svg"), ("sounds", Sound, "meow.wav")):
        if not isinstance(assets := getattr(kind, name), list | tuple) or not all(
            isinstance(a, wanted) for a in assets
        ):
            hint = f'Write it as: {name} = [{wanted.__name__}("{example}")]'
            raise Mistake(f'the {name} of "{kind.__name__}" should be a list of {wanted.__name__}s', hint)
    is_stage = issubclass(kind, Stage)
    costumes = [each.model for each in kind.costumes] or [default_backdrop() if is_stage else default_costume()]
    return replace(kind._start, is_stage=is_stage, costumes=costumes, sounds=[each.model for each in kind.sounds])


def members_of(kind: type[Actor]) -> dict[str, Any]:
    """What its own classes define, in the order in which it is written."""
    own = [each for each in reversed(kind.__mro__) if each not in Actor.__mro__]
    return {name: member for each in own for name, member in vars(each).items() if not name.startswith("__")}


def declared(kind: type[Actor], declaration: type[Variable] | type[List]) -> dict[str, Any]:
    found = {name: member for name, member in members_of(kind).items() if isinstance(member, declaration)}
    return {name if member.name is None else member.name: member for name, member in found.items()}
