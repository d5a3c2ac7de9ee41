"""Costumes, sounds and monitors, as a program describes them."""

import json
from pathlib import Path
from typing import Any

from blockvm import model
from blockvm.tools.api.mistakes import Mistake, place_of_caller
from blockvm.tools.formats.assets import measure


def _find(file: str) -> Path:
    """Beside the module that names it, wherever the program was started from."""
    place = place_of_caller()
    folder = Path(place.file).parent if place and Path(place.file).is_file() else Path()
    if not (path := folder / file).is_file():
        raise Mistake(f'there is no file called "{file}"', f'Put it in the folder "{folder.resolve()}".')
    return path


class Costume:
    """An SVG, PNG or JPEG file. Its name defaults to the file's, and its centre to the middle."""

    def __init__(
        self, file: str, name: str | None = None, center: tuple[float, float] | None = None, resolution: float = 1
    ) -> None:
        path = _find(file)
        name = path.stem if name is None else name
        self.model = model.Costume(name, path.read_bytes(), path.suffix[1:].lower(), center, resolution)


class Sound:
    """A WAV, MP3 or Ogg file. `samples` and `rate` say how long scripts take it to be, if not as the file says."""

    def __init__(self, file: str, name: str | None = None, samples: int | None = None, rate: int | None = None) -> None:
        path = _find(file)
        name = path.stem if name is None else name
        self.model = model.Sound(name, path.read_bytes(), path.suffix[1:].lower(), rate, samples)
        if samples is None:
            measure(self.model)


def read_items(file: str) -> list[model.Literal]:
    """The items of a long list, from a JSON file."""
    return list(json.loads(_find(file).read_bytes()))


class Monitor:
    """Shows a variable or list on the stage, by name. `block` and `fields` show one of Scratch's reporters instead.

    The other settings are those of a monitor in project.yaml, such as `x`, `y`, `sprite` and `mode`.
    """

    def __init__(
        self,
        variable: str | None = None,
        list: str | None = None,
        block: str = "",
        fields: dict[str, str] | None = None,
        **settings: Any,
    ) -> None:
        if variable is not None:
            block, fields = "data_variable", {"VARIABLE": variable}
        elif list is not None:
            block, fields, settings["mode"] = "data_listcontents", {"LIST": list}, "list"
        self.model = model.Monitor(block, fields or {}, **settings)
