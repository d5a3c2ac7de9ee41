"""Where sprites begin and end."""

from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable
from blockvm.stage.outlines import Outlines
from blockvm.stage.pose import Box, Extent, Pose, Warp, box_around, extent_of

MOST_REMEMBERED = 1000
"""Past this many sprites, those that have been deleted are forgotten."""


class Bounds:
    """Scratch traces a sprite's outline when a block needs it, and keeps it until the costume or its shape changes.

    While it has one, it looks for touches only inside the outline's box, so that is remembered here too.
    """

    def __init__(self, layers: list[Drawable], outlines: Outlines) -> None:
        self._layers, self._outlines = layers, outlines
        self._traced: dict[Drawable, tuple[Costume, Warp | None, float]] = {}

    def extent(self, drawable: Drawable, pose: Pose) -> Extent:
        """From the sprite's position."""
        drawable.is_traced = drawable.visible
        if not drawable.visible:
            self._traced.pop(drawable, None)
            return extent_of(pose.corners())
        extent = self._traced_extent(drawable, pose)
        if extent is None:
            if len(self._traced) > MOST_REMEMBERED:
                self._traced = {each: self._traced[each] for each in self._layers if each in self._traced}
            self._traced[drawable] = pose.costume, pose.warp, pose.sensed_detail()
            return self.extent(drawable, pose)
        return extent

    def box(self, drawable: Drawable, pose: Pose) -> Box:
        extent = self._traced_extent(drawable, pose) if drawable.visible else None
        return pose.box if extent is None else box_around(extent)

    def _traced_extent(self, drawable: Drawable, pose: Pose) -> Extent | None:
        traced = self._traced.get(drawable)
        if traced is None:
            return None
        costume, warp, detail = traced
        if costume is not pose.costume or warp != pose.warp:
            del self._traced[drawable]
            return None
        if pose.extent_detail != detail:
            pose.extent, pose.extent_detail = extent_of(self._outlines.of(pose, detail)), detail
        return pose.extent
