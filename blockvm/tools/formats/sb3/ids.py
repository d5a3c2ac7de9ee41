"""The ids that Scratch's files give to blocks, variables and messages."""

import hashlib
from functools import lru_cache
from itertools import count

from blockvm.model import Project, Target


class Ids:
    """Hands out ids. None is a whole number, because JavaScript would move it to the front of its table.

    That of a variable comes from its name and the project's sprites. Scratch would take a merely numbered one for
    another project's variable, when a sprite is added to that project or when it remembers where a monitor was.
    """

    def __init__(self, project: Project) -> None:
        self._project = _digest(*(sprite.name for sprite in project.sprites))
        self._numbers = count(1)

    def fresh(self) -> str:
        return f"b{next(self._numbers)}"

    def data(self, user: Target, field: str, name: str, shared: bool = False) -> str:
        is_own = not (shared or user.is_stage) and name in user.declared(field)
        return _digest(self._project, user.name if is_own else None, field, name)

    def message(self, name: str) -> str:
        return _digest(name)


@lru_cache(maxsize=4096)
def _digest(*parts: str | None) -> str:
    return "v" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:13]
