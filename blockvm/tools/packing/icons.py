"""A packed program's icon."""

import io
from contextlib import closing, suppress
from pathlib import Path

import pygame
from PIL import Image, ImageOps

from blockvm import model
from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.interpreter.player import Player
from blockvm.stage.costumes.costume import Costume
from blockvm.tools.formats.assets import default_costume
from blockvm.translation import titled, tr

SIDE = 256
WINDOWS_SIDES = (16, 24, 32, 48, 64, SIDE)
CHARACTER_SIDES = range(24, 300)
"""A costume with both sides in this range is likely to be a character, and not a dot, a bar or a screen."""
FRAMES, FRAME_TIMEOUT = 15, 2


def from_file(path: Path) -> Image.Image:
    data = path.read_bytes()
    with suppress(OSError, ValueError):
        return _squared(Image.open(io.BytesIO(data), formats=["ICO"]).convert("RGBA"))
    if picture := _picture(model.Costume(path.stem, data, path.suffix[1:].lower())):
        return _squared(picture)
    hint = tr("Give a PNG, JPEG, SVG or ICO file.")
    raise ProjectError(Diagnostic(titled("bad-icon", "this file has no picture for an icon"), Place(str(path)), hint))


def from_project(project: model.Project) -> Image.Image:
    """The first character on the stage just after the start, or else the middle of the stage."""
    with closing(Player(project, lambda _: None, seed=1, engine="python")) as player:
        runtime = player.runtime
        runtime.scheduler.timeout = FRAME_TIMEOUT
        runtime.green_flag()
        with suppress(ProjectError):
            for _ in range(FRAMES):
                player.step()
        shown = {sprite.family.name for sprite in runtime.originals if sprite.visible}
        stage = runtime.scene.picture()
    for sprite in project.sprites:
        if sprite.name in shown and sprite.costumes and (picture := _picture(sprite.costumes[sprite.costume], True)):
            return _squared(picture)
    whole = Image.frombytes("RGB", stage.size, pygame.image.tobytes(stage, "RGB"))
    is_blank = whole.getcolors(1) is not None
    return default() if is_blank else ImageOps.fit(whole, (SIDE, SIDE), Image.Resampling.LANCZOS).convert("RGBA")


def default() -> Image.Image:
    picture = _picture(default_costume())
    assert picture
    return _squared(picture)


def save_for_windows(icon: Image.Image, path: Path) -> None:
    icon.save(path, "ICO", sizes=[(side, side) for side in WINDOWS_SIDES])


def _picture(source: model.Costume, must_be_character: bool = False) -> Image.Image | None:
    """The costume's picture, cropped to its visible pixels."""
    problems: list[Diagnostic] = []
    costume = Costume(source, problems.append)
    costume.measure()
    longest = max(costume.width, costume.height, 1)
    picture = costume.picture(min(2 * SIDE / longest, SIDE))
    if problems or not (box := picture.getbbox()):
        return None
    steps = longest / max(picture.size)
    picture = picture.crop(box)
    is_compact = max(picture.size) < 2 * min(picture.size)
    is_character = is_compact and all(round(side * steps) in CHARACTER_SIDES for side in picture.size)
    return picture if is_character or not must_be_character else None


def _squared(picture: Image.Image) -> Image.Image:
    return ImageOps.pad(picture, (SIDE, SIDE), Image.Resampling.LANCZOS, (0, 0, 0, 0))
