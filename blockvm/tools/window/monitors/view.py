"""What all kinds of monitor have in common."""

from abc import ABC, abstractmethod

from pygame import Rect, Surface

from blockvm.arithmetic import clamp
from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH, Monitor
from blockvm.tools.window.monitors.readings import label_of
from blockvm.tools.window.painter import OUTLINE, PALE_BLUE, Painter

Point = tuple[float, float]

TEXT_SIZE = 12
MAX_OFFSET = 10_000.0
"""Further off the stage than any monitor is wide."""


class View(ABC):
    """A monitor's picture, which is painted again only when what it shows has changed."""

    picture: Surface

    def __init__(self, monitor: Monitor, painter: Painter) -> None:
        self.monitor = monitor
        self.label = label_of(monitor)
        self.position: Point | None = None
        """Its top left corner, in steps from the stage's top left corner."""
        if monitor.x is not None and monitor.y is not None:
            # As in TurboWarp, positions are relative to a 480 by 360 stage that is centred in this one.
            width, height = painter.stage_width, painter.stage_height
            x, y = monitor.x + (width - STAGE_WIDTH) / 2, monitor.y + (height - STAGE_HEIGHT) / 2
            self.position = clamp(x, -MAX_OFFSET, width), clamp(y, -MAX_OFFSET, height)
        self.size = (0.0, 0.0)
        self.rescale(painter)

    @property
    def rect(self) -> Rect:
        left, top = self.position or (0.0, 0.0)
        return self.picture.get_rect(topleft=(self.painter.pixels(left), self.painter.pixels(top)))

    def local_point(self, pixel: Point) -> Point:
        """Converts the stage's pixels to steps from the monitor's top left corner."""
        return (pixel[0] - self.rect.left) / self.painter.scale, (pixel[1] - self.rect.top) / self.painter.scale

    def rescale(self, painter: Painter) -> None:
        self.painter = painter
        self._painted: object = None

    def update(self) -> bool:
        if (contents := self.contents()) == self._painted:
            return False
        self._painted = contents
        self.paint()
        return True

    def start_picture(self, width: float, height: float) -> None:
        self.size, self.picture = (width, height), self.painter.new_surface(width, height)
        self.painter.box(self.picture, self.picture.get_rect(), PALE_BLUE, edge=OUTLINE)

    @abstractmethod
    def contents(self) -> object:
        """Everything that the picture depends on."""

    @abstractmethod
    def paint(self) -> None: ...

    def press(self, point: Point) -> None:
        """Takes a `local_point`, as `drag` does."""
        return

    def drag(self, point: Point) -> None:
        return

    def scroll(self, notches: int) -> None:
        return
