"""What a sprite shares with its clones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from blockvm import model
from blockvm.diagnostics import Report
from blockvm.interpreter.runtime.thread import Handler
from blockvm.interpreter.values import to_units
from blockvm.stage.costumes.costume import Costume

if TYPE_CHECKING:
    from blockvm.interpreter.runtime.sprite import Sprite


class Family:
    __slots__ = ("__dict__", "costume_indexes", "costume_names", "costumes", "members")

    costumes: list[Costume]
    costume_names: list[str]
    costume_indexes: dict[str, int]
    members: list[Sprite]
    """The original, then its clones."""

    def __init__(self, target: model.Target, report: Report) -> None:
        self.name = "Stage" if target.is_stage else target.name
        self.costumes = [Costume(costume, report) for costume in target.costumes] or [Costume.blank()]
        self.costume_names = [to_units(costume.name) for costume in self.costumes]
        self.costume_indexes = _first_indexes(self.costume_names)
        self.sounds = target.sounds
        self.sound_indexes = _first_indexes([to_units(sound.name) for sound in self.sounds])
        self.locals = target.locals
        self.members = []
        self.handlers: dict[tuple[str, str], list[Handler]] = {}
        """By hat, and by option in capitals."""


def _first_indexes(names: list[str]) -> dict[str, int]:
    return {name: index for index, name in reversed(list(enumerate(names)))}
