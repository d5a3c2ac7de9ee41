"""Costumes, sounds and monitors, as a program describes them."""

import json
from pathlib import Path
from typing import Any

from blockvm import model
from blockvm.tools import gallery
from blockvm.tools.api.errors import UsageError, place_of_caller, similar
from blockvm.tools.formats.assets import measure
from blockvm.translation import comma_list, sentences, titled, tr


def _find(file: str, kind: str = "") -> Path:
    """Looks beside the calling module, whatever the working directory, and then in the gallery."""
    place = place_of_caller()
    folder = Path(place.file).parent if place and Path(place.file).is_file() else Path()
    if (path := folder / file).is_file():
        return path
    hint = tr('Put it in the folder "{folder}".', folder=folder.resolve())
    if not kind:
        raise UsageError(titled("missing-file", 'there is no file called "{name}"', name=file), hint)
    if built_in := gallery.find(kind, str(file)):
        return built_in
    names = gallery.names(kind)
    if close := similar(Path(file).stem, names):
        hint = sentences(hint, tr('Or did you mean "{meant}", which comes with blockvm?', meant=close))
    else:
        hint = sentences(
            hint, tr("Or choose one that comes with blockvm: {names}.", names=comma_list(dict.fromkeys(names.values())))
        )
    raise UsageError(titled("missing-file", 'there is no file called "{name}"', name=file), hint)


class Costume:
    """One of blockvm's own, such as `Costume("cat")`, or an SVG, PNG or JPEG file.

    Its name defaults to the file's, and its centre to the middle.
    """

    def __init__(
        self, file: str, name: str | None = None, center: tuple[float, float] | None = None, resolution: float = 1
    ) -> None:
        path = _find(file, "costume")
        name = Path(file).stem if name is None else name
        self._model = model.Costume(name, path.read_bytes(), path.suffix[1:].lower(), center, resolution)


class Sound:
    """One of blockvm's own, such as `Sound("meow")`, or a WAV, MP3 or Ogg file.

    `samples` and `rate` say how long scripts take it to be, if not as the file says.
    """

    def __init__(self, file: str, name: str | None = None, samples: int | None = None, rate: int | None = None) -> None:
        path = _find(file, "sound")
        name = Path(file).stem if name is None else name
        self._model = model.Sound(name, path.read_bytes(), path.suffix[1:].lower(), rate, samples)
        if samples is None:
            measure(self._model)


def read_items(file: str) -> list[Any]:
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
        if settings.get("sprite") is not None:
            settings["sprite"] = str(settings["sprite"])
        self._model = model.Monitor(block, fields or {}, **settings)
