"""Monitors: variables, lists and other reporters shown on the stage."""

from io import BytesIO

from pygame import Rect, Surface, image

from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.model import Monitor
from blockvm.stage.text.fonts import Fonts
from blockvm.tools.window.monitors.lists import ListView
from blockvm.tools.window.monitors.readings import owner_of, reader_of, variable_of
from blockvm.tools.window.monitors.values import LargeView, SliderView, ValueView
from blockvm.tools.window.monitors.view import Point, View
from blockvm.tools.window.painter import Painter

GAP = 5
"""Around a monitor that has no position of its own."""


class Monitors:
    """A project's visible monitors. Points are in the stage's pixels, from its top left corner."""

    def __init__(self, runtime: Runtime, painter: Painter) -> None:
        self._runtime = runtime
        self._painter = painter
        self._views: dict[int, View | None] = {}
        """By position among the runtime's monitors. None is one that has nothing to show."""
        self._visible: list[bool] = []
        self._grabbed: View | None = None
        self.shown: list[View] = []

    def rescale(self, painter: Painter) -> None:
        self._painter = painter
        for view in filter(None, self._views.values()):
            view.rescale(painter)

    def update(self) -> bool:
        """Reads every value, and returns whether anything looks different."""
        visible = [monitor.visible for monitor in self._runtime.monitors]
        if changed := visible != self._visible:
            self._visible = visible
            self.shown = [view for index, shows in enumerate(visible) if shows and (view := self._view(index))]
        for view in self.shown:
            changed |= view.update()
        if changed:
            for view in self.shown:
                view.position = view.position or self._free_position(view)
        return changed

    def draw(self, stage: Surface) -> None:
        for view in self.shown:
            stage.blit(view.picture, view.rect)

    def press(self, point: Point) -> bool:
        """Returns whether a monitor is there, which hides the click from the project."""
        self._grabbed = view = self._view_at(point)
        if view:
            view.press(view.local_point(point))
        return view is not None

    def drag(self, point: Point) -> None:
        if self._grabbed:
            self._grabbed.drag(self._grabbed.local_point(point))

    def release(self) -> None:
        self._grabbed = None

    def scroll(self, point: Point, notches: int) -> bool:
        if view := self._view_at(point):
            view.scroll(notches)
        return view is not None

    def _view_at(self, point: Point) -> View | None:
        return next((view for view in reversed(self.shown) if view.rect.collidepoint(point)), None)

    def _view(self, index: int) -> View | None:
        if index not in self._views:
            self._views[index] = self._make_view(self._runtime.monitors[index])
        return self._views[index]

    def _make_view(self, monitor: Monitor) -> View | None:
        if not (sprite := owner_of(monitor, self._runtime)):
            return None
        if monitor.opcode == "data_listcontents":
            items = (self._runtime.stage.lists | sprite.lists).get(monitor.fields.get("LIST", ""))
            return None if items is None else ListView(monitor, self._painter, items)
        if monitor.mode == "slider" and (variable := variable_of(monitor, sprite)):
            return SliderView(monitor, self._painter, variable)
        read = reader_of(monitor, sprite)
        return read and (LargeView if monitor.mode == "large" else ValueView)(monitor, self._painter, read)

    def _free_position(self, view: View) -> Point:
        """The first position that is clear of the others, going down each column from the left."""
        taken = [Rect(other.position, other.size) for other in self.shown if other.position]
        lefts = sorted({GAP, *(rect.right + GAP for rect in taken)})
        tops = sorted({GAP, *(rect.bottom + GAP for rect in taken)})
        stage = Rect((0, 0), self._runtime.scene.size)
        places = (Rect((left, top), view.size) for left in lefts for top in tops)
        return next((p.topleft for p in places if stage.contains(p) and p.collidelist(taken) < 0), (GAP, GAP))


def picture(runtime: Runtime, monitors: bool) -> Surface:
    """The stage at its own size. It needs no display."""
    surface = runtime.scene.picture()
    if monitors and any(monitor.visible for monitor in runtime.monitors):
        views = Monitors(runtime, Painter(Fonts(), 1.0, runtime.scene.size))
        views.update()
        views.draw(surface)
    return surface


def picture_png(runtime: Runtime, monitors: bool) -> bytes:
    file = BytesIO()
    image.save(picture(runtime, monitors), file, "stage.png")
    return file.getvalue()
