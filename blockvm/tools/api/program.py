"""Checks a program's classes, and describes them as a project without scripts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from blockvm import limits, model
from blockvm.diagnostics import Diagnostic
from blockvm.tools import gallery
from blockvm.tools.api.assets import Costume, Monitor
from blockvm.tools.api.data import List, Variable
from blockvm.tools.api.errors import UsageError, note_played, similar
from blockvm.tools.api.sprites import Actor, Sprite, Stage
from blockvm.tools.formats.assets import default_backdrop, default_costume
from blockvm.translation import titled, tr


class Program:
    """Sprite classes, from the back layer to the front, and perhaps a stage class among them."""

    def __init__(
        self,
        classes: Sequence[type[Actor]],
        monitors: Iterable[Monitor | str] = (),
        settings: model.Project | None = None,
    ) -> None:
        """`settings` gives the project's settings. Its targets and monitors are replaced."""
        note_played()
        settings = settings or model.Project()
        for side in settings.stage_width, settings.stage_height:
            if type(side) is not int or not 1 <= side <= limits.STAGE_SIDE:
                hint = tr("Give a whole number from 1 to {limit}.", limit=limits.STAGE_SIDE)
                raise UsageError(titled("out-of-range", "the stage cannot have a side of {side!r}", side=side), hint)
        for each in classes:
            if not is_actor(each):
                hint = tr('Give the name of a class such as "class Cat(Sprite)", with no quotes or brackets round it.')
                raise UsageError(titled("not-a-sprite", "{value!r} is not a class of sprite", value=each), hint)
        stages = [each for each in classes if issubclass(each, Stage)] or [Stage]
        if len(stages) > 1:
            raise UsageError(
                titled("second-stage", "a project has only one stage"), tr("Derive the other classes from Sprite.")
            )
        self.classes = [*stages, *(each for each in classes if issubclass(each, Sprite))]
        self.warnings: list[Diagnostic] = []
        stage, *sprites = map(_target, self.classes)
        monitors = [monitors] if isinstance(monitors, Monitor | str) else monitors
        shown = [replace((Monitor(each) if isinstance(each, str) else each)._model) for each in monitors]
        self.project = replace(settings, stage=stage, sprites=sprites, monitors=shown)
        for monitor in shown:
            self._check(monitor)

    def _check(self, monitor: model.Monitor) -> None:
        if (slot := model.DATA_FIELDS.get(monitor.opcode)) is None:
            return
        name, targets = monitor.fields[slot], self.project.targets
        owners = [each for each in targets if name in each.declared(slot)]
        if not owners and slot == "VARIABLE" and (owners := [each for each in targets if name in each.lists]):
            monitor.opcode, monitor.fields, monitor.mode = "data_listcontents", {"LIST": name}, "list"
        if not owners:
            close = similar(str(name), [other for each in targets for other in each.declared(slot)])
            line = f"{name} = {slot.title()}()"
            hint = (
                tr('Did you mean "{meant}"?', meant=close) if close else tr("Declare it in a class: {line}", line=line)
            )
            if slot == "LIST":
                raise UsageError(titled("unknown-list", 'there is no list called "{name}" to show', name=name), hint)
            raise UsageError(
                titled("unknown-variable", 'there is no variable called "{name}" to show', name=name), hint
            )
        if monitor.sprite is None and not owners[0].is_stage:
            monitor.sprite = owners[0].name


def is_actor(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Sprite | Stage)


def actors_in(module: dict[str, Any]) -> list[type[Actor]]:
    """The sprite and stage classes in a module, except those that are base classes of others."""
    found = [each for each in module.values() if is_actor(each) and each not in (Sprite, Stage)]
    bases = {base for each in found for base in each.__mro__[1:]}
    return [each for each in dict.fromkeys(found) if each not in bases]


def _target(kind: type[Actor]) -> model.Target:
    costumes, sounds = ([each._model for each in getattr(kind, attribute)] for attribute in ("costumes", "sounds"))
    return replace(
        kind._start,
        is_stage=kind._is_stage,
        costumes=costumes or [default_backdrop() if kind._is_stage else _costume_like(kind._start.name)],
        sounds=sounds,
        variables=dict.fromkeys(declared(kind, Variable), 0.0),
        lists={name: [] for name in declared(kind, List)},
        scripts=[],
    )


def _costume_like(name: str) -> model.Costume:
    """A sprite called Cat or Cat2 looks like a cat."""
    path = gallery.find("costume", re.sub(r"[\d_]+$", "", name))
    return Costume(str(path), "costume1")._model if path else default_costume()


def members_of(kind: type[Actor]) -> dict[str, Any]:
    """The members that the user's classes define, in source order."""
    own = [each for each in reversed(kind.__mro__) if each not in Actor.__mro__]
    members = {name: member for each in own for name, member in vars(each).items() if not name.startswith("__")}
    return {name: member for name, member in members.items() if name not in ("costumes", "sounds")}


def declared(kind: type[Actor], declaration: type[Variable] | type[List]) -> dict[str, str]:
    """Maps Scratch's name of each variable or list to the attribute that holds it."""
    found = {name: member for name, member in members_of(kind).items() if isinstance(member, declaration)}
    return {attribute if member._name is None else member._name: attribute for attribute, member in found.items()}


def modules_of(classes: Iterable[type[Actor]]) -> list[dict[str, Any]]:
    """The globals of the modules that define the classes' methods."""
    functions = (getattr(each, "__wrapped__", each) for kind in classes for each in members_of(kind).values())
    return list({id(each.__globals__): each.__globals__ for each in functions if hasattr(each, "__globals__")}.values())
