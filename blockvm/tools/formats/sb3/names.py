"""Turns Scratch's ids for variables, lists and messages into names that mean the same."""

from collections.abc import Iterable
from typing import Any

from blockvm.model import Project, Target
from blockvm.tools.formats.sb3.records import Record, expect, expect_literal, item


class TakenNames(set[str]):
    def __init__(self, names: Iterable[str] = ()) -> None:
        super().__init__(names)
        self._numbers: dict[str, int] = {}

    def unused(self, name: str) -> str:
        """Takes a name, numbered if need be as Scratch does it: Cat, Cat2, Cat3."""
        stem = name.rstrip("0123456789")
        while name in self:
            self._numbers[stem] = self._numbers.get(stem, 1) + 1
            name = f"{stem}{self._numbers[stem]}"
        self.add(name)
        return name


class Names:
    def __init__(self, project: Project) -> None:
        self._project = project
        # By the identity of the owner, the field and Scratch's id.
        self._names: dict[tuple[int, str, str], str] = {}
        self._all_names = {"VARIABLE": TakenNames(), "LIST": TakenNames()}
        self._invented: dict[tuple[int, str, str], str] = {}
        self._messages: dict[str, str] = {}

    def declare(self, target: Target, record: Record) -> None:
        """Reads the variables, lists and messages of a target."""
        for field, key in ("VARIABLE", "variables"), ("LIST", "lists"):
            for saved_id, saved in record.table(key).items():
                what = f"{record.what}/{key}/{saved_id}"
                name = expect(item(expect(saved, list, what), 0), str, f"{what}/0")
                if field == "VARIABLE":
                    value: object = expect_literal(item(saved, 1), f"{what}/1")
                else:
                    value = _items(item(saved, 1), what)
                if name in target.declared(field):
                    name = self._all_names[field].unused(name)
                self._add(target, field, saved_id, name, value)
                if field == "VARIABLE" and target.is_stage and item(saved, 2):
                    self._project.cloud_variables.append(name)
        for saved_id, name in record.table("broadcasts").items():
            self._messages.setdefault(saved_id, expect(name, str, f"{record.what}/broadcasts/{saved_id}"))

    def find(self, owner: Target, field: str, saved_id: str) -> str | None:
        return self._names.get((id(owner), field, saved_id))

    def resolve(self, target: Target, field: str, name: str, saved_id: str | None) -> tuple[str, bool]:
        """The name that a block means, and whether that is the stage's although the sprite has one too.

        The id wins over the name, which may be stale. An id that points nowhere means the stage's variable of that
        name, which is made if need be.
        """
        stage = self._project.stage
        if saved_id is None and name in target.declared(field):
            return name, False
        saved_id = f"no id: {name}" if saved_id is None else saved_id
        if (own := self.find(target, field, saved_id)) is not None:
            return own, False
        shared = self.find(stage, field, saved_id)
        if shared is None:
            shared = name if name in stage.declared(field) else self._invent(target, field, name, saved_id)
        return shared, target is not stage and shared in target.declared(field)

    def message(self, name: str, saved_id: str | None) -> str:
        return self._messages.setdefault(f"no id: {name}" if saved_id is None else saved_id, name)

    def messages(self) -> list[str]:
        return list(dict.fromkeys(self._messages.values()))

    def _invent(self, user: Target, field: str, name: str, saved_id: str) -> str:
        key = id(user), field, name
        if key not in self._invented:
            self._invented[key] = self._all_names[field].unused(name)
            self._add(self._project.stage, field, saved_id, self._invented[key], 0.0 if field == "VARIABLE" else [])
        return self._invented[key]

    def _add(self, owner: Target, field: str, saved_id: str, name: str, value: object) -> None:
        owner.declared(field)[name] = value
        self._names[id(owner), field, saved_id] = name
        self._all_names[field].add(name)


def _items(saved: object, what: str) -> list[Any]:
    items: list[Any] = expect(saved, list, f"{what}/1")
    if not set(map(type, items)) <= {str, float, bool}:
        for value in items:
            expect_literal(value, f"{what}/1/*")
    return items
