"""The fence that keeps a sprite, even a hidden one, from leaving the stage altogether."""

from blockvm.arithmetic import ceiling, floor
from blockvm.compilable import compilable
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH

MARGIN = 15.0
"""How much of a costume's rectangle must stay on the stage."""

Box = tuple[float, float, float, float]
"""Left, right, bottom and top."""


@compilable
def fence_for(left: float, right: float, bottom: float, top: float) -> Box:
    """Where a sprite with this rectangle may stand."""
    margin = min(MARGIN, floor(min(right - left, top - bottom) / 2))
    reach_x, reach_y = STAGE_WIDTH / 2 - margin, STAGE_HEIGHT / 2 - margin
    return -reach_x - right, reach_x - left, -reach_y - top, reach_y - bottom


@compilable
def back_within(coordinate: float, least: float, most: float) -> float:
    """For one that is outside, or is NaN."""
    return ceiling(least) if coordinate < least else floor(most) if coordinate > most else 0.0


@compilable
def is_within(x: float, y: float, distance: float) -> bool:
    """Whether a point is on the stage, and further than this from every edge, with a step to spare for rounding."""
    return abs(x) + distance + 1 < STAGE_WIDTH / 2 and abs(y) + distance + 1 < STAGE_HEIGHT / 2


@compilable
def overhang(left: float, right: float, bottom: float, top: float) -> float:
    """How far a rectangle reaches past the edge of the stage. It is negative for one that is clear of it."""
    return max(max(-left, right) - STAGE_WIDTH / 2, max(-bottom, top) - STAGE_HEIGHT / 2)
