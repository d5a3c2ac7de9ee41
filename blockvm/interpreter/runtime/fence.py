"""The fence that keeps a sprite, even a hidden one, from leaving the stage altogether."""

from math import cos, isfinite, pi, sin

from blockvm.arithmetic import ceiling, floor
from blockvm.inlining import inlined
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Drawable

MARGIN = 15.0
"""How much of a costume's rectangle must stay on the stage."""

Box = tuple[float, float, float, float]
"""Left, right, bottom and top."""


@inlined
def rectangle_of(sprite: Drawable) -> Box:
    """What holds its measured costume's rectangle as it is turned and sized, from its position."""
    costume, scale = sprite.costume, sprite.size / 100
    scale = scale if isfinite(scale) else 1.0
    half_width, half_height = costume.half_width * abs(scale), costume.half_height * abs(scale)
    middle_x, middle_y = costume.middle_x * scale, costume.middle_y * scale
    if sprite.direction < 0 and sprite.rotation_style == "left-right":
        middle_x = -middle_x
    elif sprite.direction != 90 and sprite.rotation_style == "all around":
        turn = (90 - sprite.direction) * pi / 180
        across, up = _rounded(cos(turn)), _rounded(sin(turn))
        middle_x, middle_y = middle_x * across - middle_y * up, middle_x * up + middle_y * across
        half_width, half_height = (
            half_width * abs(across) + half_height * abs(up),
            half_width * abs(up) + half_height * abs(across),
        )
    return middle_x - half_width, middle_x + half_width, middle_y - half_height, middle_y + half_height


@inlined
def _rounded(share: float) -> float:
    """So that a quarter turn leaves whole numbers whole."""
    return floor(share * 1e12 + 0.5) / 1e12


@inlined
def fence_for(left: float, right: float, bottom: float, top: float) -> Box:
    """Where a sprite with this rectangle may stand."""
    margin = min(MARGIN, floor(min(right - left, top - bottom) / 2))
    reach_x, reach_y = STAGE_WIDTH / 2 - margin, STAGE_HEIGHT / 2 - margin
    return -reach_x - right, reach_x - left, -reach_y - top, reach_y - bottom


@inlined
def back_within(coordinate: float, least: float, most: float) -> float:
    """For one that is outside, or is NaN."""
    return ceiling(least) if coordinate < least else floor(most) if coordinate > most else 0.0


@inlined
def is_within(x: float, y: float, distance: float) -> bool:
    """Whether a point is on the stage, and further than this from every edge, with a step to spare for rounding."""
    return abs(x) + distance + 1 < STAGE_WIDTH / 2 and abs(y) + distance + 1 < STAGE_HEIGHT / 2


@inlined
def overhang(left: float, right: float, bottom: float, top: float) -> float:
    """How far a rectangle reaches past the edge of the stage. It is negative for one that is clear of it."""
    return max(max(-left, right) - STAGE_WIDTH / 2, max(-bottom, top) - STAGE_HEIGHT / 2)
