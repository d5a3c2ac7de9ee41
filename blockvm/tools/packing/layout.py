"""Where things are in a packed folder."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

INTERNAL = "_internal"
"""All but the program and the licences is in this folder. The names below are within it."""
GAME = "game"
ICON = "icon.png"
INPUT = "input.yaml"
SETTINGS = "packed.json"
PLAYER = "player.exe"
"""The tools on Windows keep this program, which opens no console, for the games that they pack."""

LICENCES = "LICENSES.txt"
SUFFIX = ".exe" if sys.platform == "win32" else ""
TOOLS = "blockvm"


def own_internal() -> Path | None:
    """This program's `INTERNAL` folder, if it is a packed one."""
    return Path(folder) if (folder := getattr(sys, "_MEIPASS", None)) else None


@dataclass
class Settings:
    name: str = TOOLS
    project: str = ""
    """Its path within the game's folder. The tools have none."""
    flags: dict[str, Any] = field(default_factory=dict)
    """The flags of `run` that were given to `pack`."""
    language: str | None = None
    saves: str = ""
    """The name of its saved game, in the user's data folder."""
    digest: str = ""
    """A hash of the game's folder as it was packed."""

    @classmethod
    def read(cls, internal: Path) -> Self:
        return cls(**json.loads((internal / SETTINGS).read_bytes()))

    def write(self, internal: Path) -> None:
        (internal / SETTINGS).write_text(json.dumps(asdict(self), indent=2, default=str), encoding="ascii")
