"""The fence that keeps a sprite, even a hidden one, from leaving the stage altogether."""

from blockvm.arithmetic import ceiling, floor
from blockvm.compilable import compilable

MARGIN = 15.0
"""How much of a costume's rectangle must stay on the stage."""

Box = tuple[float, float, float, float]
"""Left, right, bottom and top."""


class Fence:
    __slots__ = ("edge_x", "edge_y", "is_up")

    edge_x: float
    edge_y: float
    is_up: bool

    def __init__(self, width: int, height: int, is_up: bool) -> None:
        self.edge_x, self.edge_y, self.is_up = width / 2, height / 2, is_up

    @compilable
    def room_for(self, left: float, right: float, bottom: float, top: float) -> Box:
        """Where a sprite with this rectangle may stand."""
        margin = min(MARGIN, floor(min(right - left, top - bottom) / 2))
        reach_x, reach_y = self.edge_x - margin, self.edge_y - margin
        return -reach_x - right, reach_x - left, -reach_y - top, reach_y - bottom

    @compilable
    def is_within(self, x: float, y: float, distance: float) -> bool:
        """Whether a point is on the stage, and further than this from every edge, with a step to spare for rounding."""
        return abs(x) + distance + 1 < self.edge_x and abs(y) + distance + 1 < self.edge_y

    @compilable
    def overhang(self, left: float, right: float, bottom: float, top: float) -> float:
        """How far a rectangle reaches past the edge of the stage. It is negative for one that is clear of it."""
        return max(max(-left, right) - self.edge_x, max(-bottom, top) - self.edge_y)


@compilable
def back_within(coordinate: float, least: float, most: float) -> float:
    """For one that is outside, or is NaN."""
    return ceiling(least) if coordinate < least else floor(most) if coordinate > most else 0.0
