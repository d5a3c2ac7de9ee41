"""The ids that Scratch's files give to blocks, variables and messages."""

import hashlib
from collections.abc import Hashable
from itertools import count

from blockvm.model import Project, Target


class Ids:
    """Hands out ids. None is a whole number, because JavaScript would move it to the front of its table."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._numbers = count(1)
        self._given: dict[Hashable, str] = {}

    def fresh(self) -> str:
        return f"b{next(self._numbers)}"

    def data(self, user: Target, field: str, name: str, shared: bool = False) -> str:
        owner = user if name in user.declared(field) and not shared else self._project.stage
        return self._given.setdefault((id(owner), field, name), f"v{len(self._given)}")

    def message(self, name: str) -> str:
        return self._given.setdefault(name, f"m{len(self._given)}")


class PortableIds(Ids):
    """For a sprite that will join another project, where Scratch would take a short id for that project's own."""

    def data(self, user: Target, field: str, name: str, shared: bool = False) -> str:
        is_own = name in user.declared(field) and not shared
        return _digest(user.name if is_own else None, field, name)

    def message(self, name: str) -> str:
        return _digest(name)


def _digest(*parts: str | None) -> str:
    return "v" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:19]
