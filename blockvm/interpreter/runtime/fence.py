"""The fence that keeps a sprite, even a hidden one, from leaving the stage altogether."""

from blockvm.arithmetic import ceiling, floor
from blockvm.compilable import compilable

MARGIN = 15.0
"""How much of a costume's rectangle must stay on the stage."""

Box = tuple[float, float, float, float]
"""Left, right, bottom and top."""


class Fence:
    __slots__ = ("edge_x", "edge_y", "is_enabled")

    edge_x: float
    edge_y: float
    is_enabled: bool

    def __init__(self, width: int, height: int, is_enabled: bool) -> None:
        self.edge_x, self.edge_y, self.is_enabled = width / 2, height / 2, is_enabled

    @compilable
    def allowed_range(self, left: float, right: float, bottom: float, top: float) -> Box:
        """The range of positions that a sprite with this rectangle may have."""
        margin = min(MARGIN, floor(min(right - left, top - bottom) / 2))
        reach_x, reach_y = self.edge_x - margin, self.edge_y - margin
        return -reach_x - right, reach_x - left, -reach_y - top, reach_y - bottom

    @compilable
    def is_within(self, x: float, y: float, distance: float) -> bool:
        """Whether a point is on the stage, and further than this from every edge, with a step to spare for rounding."""
        return abs(x) + distance + 1 < self.edge_x and abs(y) + distance + 1 < self.edge_y

    @compilable
    def overhang(self, left: float, right: float, bottom: float, top: float) -> float:
        """How far a rectangle reaches past the edge of the stage, or a negative number if it is clear of the edge."""
        return max(max(-left, right) - self.edge_x, max(-bottom, top) - self.edge_y)


@compilable
def pull_inside(coordinate: float, least: float, most: float) -> float:
    """Brings a coordinate that is out of range back to the nearest whole number in range. NaN gives 0."""
    return ceiling(least) if coordinate < least else floor(most) if coordinate > most else 0.0
