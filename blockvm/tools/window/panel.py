"""A part of the window."""

from abc import ABC, abstractmethod

from pygame import Event, Rect, Surface


class Panel(ABC):
    """The window gives each panel a rectangle, offers it events, and lets it paint what has changed."""

    width = min_height = 0
    """The room that a panel beside the stage asks for, in the system's points."""

    def __init__(self) -> None:
        self.rect = Rect()

    def place(self, rect: Rect, density: float) -> None:
        """The rectangle is in pixels, and `density` is pixels per point. The panel must then repaint all of it."""
        self.rect = rect

    @abstractmethod
    def handle(self, event: Event) -> bool:
        """Returns whether it has consumed the event. A mouse event's `pos` is in the window's pixels."""

    @abstractmethod
    def draw(self, surface: Surface) -> bool:
        """Takes the whole window's surface, and returns whether it painted anything."""

    def interrupts(self, event: Event) -> bool:
        """Whether the event cannot wait for the end of a long frame."""
        return False
