"""What a file holds that blockvm does not understand, such as TurboWarp's fonts. It is carried along untouched."""

import json
import re
import zipfile
from pathlib import Path

from blockvm.model import Project
from blockvm.tools.formats.sb3.records import Json, Record, plain_json

PROJECT_KEYS = frozenset({"targets", "monitors", "extensions", "extensionURLs", "meta"})
TARGET_KEYS = frozenset(
    {
        *("isStage", "name", "variables", "lists", "broadcasts", "blocks", "comments", "costumes", "sounds"),
        *("currentCostume", "volume", "layerOrder", "tempo", "videoTransparency", "videoState", "textToSpeechLanguage"),
        *("visible", "x", "y", "size", "direction", "draggable", "rotationStyle"),
    }
)
FONTS = "customFonts"
_MEDIA = re.compile(r".*\.(svg|png|jpe?g|bmp|gif|webp|wav|wave|mp3|ogg)", re.IGNORECASE)


def unknown_keys(values: Json, known: frozenset[str]) -> Json:
    return {key: value for key, value in values.items() if key not in known}


def read_foreign(record: Record, known: frozenset[str]) -> Json:
    return {key: plain_json(value) for key, value in unknown_keys(record.values, known).items()}


def attachment_names(path: Path, project: Project) -> list[str]:
    """The other members of an archive. A picture or sound counts only if something that is foreign names it."""
    mentions = json.dumps([project.foreign, *(target.foreign for target in project.targets)])
    words = set(re.findall(r"[\w.-]+", mentions))
    with zipfile.ZipFile(path) as archive:
        names = dict.fromkeys(name.rpartition("/")[2] for name in archive.namelist())
    return [name for name in names if can_be_attached(name) and (name in words or not is_media(name))]


def is_media(name: str) -> bool:
    return _MEDIA.fullmatch(name) is not None


def can_be_attached(name: str) -> bool:
    return (
        name not in ("project.json", "sprite.json")
        and bool(re.fullmatch(r"[^./\\][^/\\]*", name))
        and name.isprintable()
    )
