"""What the stage knows of a sprite or a backdrop."""

from typing import Any, NamedTuple

from blockvm.stage.costumes.costume import Costume

STAGE_WIDTH = 480
STAGE_HEIGHT = 360
EFFECTS = ("color", "fisheye", "whirl", "pixelate", "mosaic", "brightness", "ghost")


class Bubble(NamedTuple):
    text: str
    thought: bool


class Drawable:
    __slots__ = (
        "bubble",
        "costume",
        "direction",
        "effects",
        "is_traced",
        "pose",
        "rotation_style",
        "size",
        "visible",
        "x",
        "y",
    )

    x: float
    y: float
    direction: float
    size: float
    visible: bool
    rotation_style: str
    costume: Costume
    effects: dict[str, float]
    """Only the effects that are not zero."""
    bubble: Bubble | None
    is_traced: bool
    """Asking for its bounds again would not change what it touches. A new costume or effect ends that."""
    pose: Any
    """The stage's notes on this look. Whoever changes anything but position, visibility or bubble sets it to None."""

    def __init__(self, costume: Costume) -> None:
        self.x = self.y = 0.0
        self.direction = 90.0
        self.size = 100.0
        self.visible = True
        self.rotation_style = "all around"
        self.costume = costume
        self.effects = {}
        self.bubble = None
        self.is_traced = False
        self.pose = None
