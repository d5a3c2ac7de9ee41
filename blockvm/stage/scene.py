"""The stage as the runtime and the window see it. Pixel libraries are imported when pixels are first needed."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from blockvm.compilable import compilable
from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.cache import Cache
from blockvm.stage.drawable import GHOST, Drawable, Size
from blockvm.stage.kernels import Kernels
from blockvm.stage.pen import Pen
from blockvm.stage.text.speech import BubbleState, Speech

if TYPE_CHECKING:
    import pygame

    from blockvm.stage.drawing.bands import Bands
    from blockvm.stage.drawing.compositor import Compositor
    from blockvm.stage.drawing.tiles import Tiles
    from blockvm.stage.pen.layer import Layer
    from blockvm.stage.sensing.hulls import Hulls
    from blockvm.stage.sensing.senses import Senses
    from blockvm.stage.text.bubbles import Bubbles

CACHE_BYTES = 128 << 20


class Scene:
    """Coordinates are Scratch's: from the middle of the stage, with y up."""

    __slots__ = ("__dict__", "_senses", "layers", "pen", "speech")

    layers: list[Drawable]
    """The backdrop, and then the sprites from back to front."""
    pen: Pen
    speech: Speech
    _senses: Senses | None

    def __init__(
        self, size: Size = (STAGE_WIDTH, STAGE_HEIGHT), high_quality_pen: bool = False, touches_off_stage: bool = False
    ) -> None:
        self.size = size
        self._touches_off_stage = touches_off_stage
        self.layers = []
        self.cache = Cache(CACHE_BYTES)
        self.kernels = Kernels()
        self.speech = Speech(self.layers)
        self.pen = Pen(self._new_layer, size, high_quality_pen)
        self._senses = None

    @property
    @compilable
    def senses(self) -> Senses:
        return self._senses or self.prepare()

    def prepare(self) -> Senses:
        """Loads now what sensing would load at its first use, so that no frame has to wait for it."""
        from blockvm.stage.costumes import bitmap, rasterising, vector  # noqa: F401
        from blockvm.stage.sensing.senses import Senses

        self._senses = self._senses or Senses(
            self.layers, self._tiles, self._hulls, self.pen, self.size, self._touches_off_stage
        )
        return self._senses

    def pick(self, x: float, y: float) -> Drawable | None:
        """The sprite under a click. A sprite whose ghost effect is 100 lets it through, and a bubble blocks it."""
        for each in reversed(self.speech.draw_order()):
            if isinstance(each, BubbleState):
                if self._bubbles.covers(each, x, y):
                    return None
            elif each.visible and each.effects[GHOST] < 100 and self.senses.touching_point(each, x, y):
                return each
        return None

    def draw(self, surface: pygame.Surface) -> None:
        """Fills a 32-bit surface of the stage's proportions. A high-quality pen takes on its resolution."""
        self.pen.match_screen(surface.size)
        self._compositor.draw(surface, self.layers, self.speech, self.size[0])

    def picture(self) -> pygame.Surface:
        import pygame

        surface = pygame.Surface(self.size, depth=32)
        self._compositor.draw(surface, self.layers, self.speech, self.size[0])
        return surface

    def _new_layer(self, resolution: Size) -> Layer:
        from blockvm.stage.pen.layer import Layer

        return Layer(self._tiles, self._bands, self.size, resolution)

    @cached_property
    def _tiles(self) -> Tiles:
        from blockvm.stage.drawing.tiles import Tiles

        return Tiles(self.cache, self.kernels)

    @cached_property
    def _bands(self) -> Bands:
        from blockvm.stage.drawing.bands import Bands

        return Bands(self._tiles.textures, self.kernels)

    @cached_property
    def _hulls(self) -> Hulls:
        from blockvm.stage.sensing.hulls import Hulls

        return Hulls(self._tiles.textures, self.cache)

    @cached_property
    def _compositor(self) -> Compositor:
        from blockvm.stage.drawing.compositor import Compositor

        return Compositor(self._tiles, self._bands, lambda: self._bubbles, self.pen, self.cache, self.kernels)

    @cached_property
    def _bubbles(self) -> Bubbles:
        from blockvm.stage.text.bubbles import Bubbles

        return Bubbles(self._hulls, self.cache, self.size)
