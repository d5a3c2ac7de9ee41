"""The fence that keeps a sprite, even a hidden one, from leaving the stage altogether."""

from math import cos, inf, isfinite, radians, sin

from blockvm.arithmetic import ceiling, floor
from blockvm.inlining import inlined
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Drawable

MARGIN = 15.0
"""How much of a costume's rectangle must stay on the stage."""


def fence_for(sprite: Drawable) -> tuple[float, float, float, float]:
    """The least and greatest x, then y, that a sprite may have with its present look."""
    costume, scale = sprite.costume, sprite.size / 100
    scale = scale if isfinite(scale) else 1.0
    half_width, half_height = abs(costume.width * scale) / 2, abs(costume.height * scale) / 2
    middle_x = (costume.width / 2 - costume.center_x) * scale
    middle_y = (costume.center_y - costume.height / 2) * scale
    if sprite.rotation_style == "left-right":
        middle_x = -middle_x if sprite.direction < 0 else middle_x
    elif sprite.rotation_style != "don't rotate" and sprite.direction != 90:
        turn = radians(90 - sprite.direction)
        # Rounded, so that a quarter turn leaves whole numbers whole.
        across, up = round(cos(turn), 12), round(sin(turn), 12)
        middle_x, middle_y = middle_x * across - middle_y * up, middle_x * up + middle_y * across
        half_width, half_height = (
            half_width * abs(across) + half_height * abs(up),
            half_width * abs(up) + half_height * abs(across),
        )
    margin = min(MARGIN, floor(min(half_width, half_height)))
    reach_x, reach_y = STAGE_WIDTH / 2 - margin + half_width, STAGE_HEIGHT / 2 - margin + half_height
    return -reach_x - middle_x, reach_x - middle_x, -reach_y - middle_y, reach_y - middle_y


@inlined
def keep_within(coordinate: float, least: float, most: float) -> float:
    if coordinate < least:
        return ceiling(least)
    if coordinate > most:
        return floor(most)
    return coordinate if abs(coordinate) < inf else 0.0
