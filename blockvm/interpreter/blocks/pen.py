"""The pen extension."""

from collections.abc import Callable
from math import inf

from blockvm.arithmetic import clamp, remainder, wrap
from blockvm.compilable import compilable
from blockvm.interpreter.blocks.slots import Menu, color, menu, number
from blockvm.interpreter.blocks.table import block
from blockvm.interpreter.runtime.pen import Pen
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Color
from blockvm.stage.pen.colors import UNCONVERTED, color_bits, to_hsb, to_rgb

MAX_PEN_SIZE = 1200.0


@block("pen_clear")
@compilable
def erase_all(sprite: Sprite) -> None:
    sprite.runtime.scene.pen.clear()
    sprite.scheduler.redraw = True


@block("pen_stamp")
@compilable
def stamp(sprite: Sprite) -> None:
    sprite.pen_queue.add_stamp(sprite)
    sprite.scheduler.redraw = True


@block("pen_penDown")
@compilable
def pen_down(sprite: Sprite) -> None:
    sprite.pen.down = True
    sprite.draw_from(sprite.x, sprite.y)


@block("pen_penUp")
@compilable
def pen_up(sprite: Sprite) -> None:
    sprite.pen.down = False


@block("pen_setPenColorToColor", COLOR=color())
@compilable
def set_pen_color(sprite: Sprite, color: Color) -> None:
    bits = color_bits(color)
    sprite.pen.color = float(bits & 0xFFFFFF | UNCONVERTED)
    sprite.pen.transparency = 100 * (1 - (bits >> 24) / 255) if bits > 0xFFFFFF else 0.0


@compilable
def set_pen_hue(sprite: Sprite, amount: float) -> None:
    # Scratch's hue goes round after 101, although the colours repeat after 100.
    sprite.pen.converted().hue = wrap(amount, 0.0, 101.0)
    sprite.pen.mix()


@compilable
def set_pen_saturation(sprite: Sprite, amount: float) -> None:
    sprite.pen.converted().saturation = clamp(amount, 0.0, 100.0)
    sprite.pen.mix()


@compilable
def set_pen_brightness(sprite: Sprite, amount: float) -> None:
    sprite.pen.converted().brightness = clamp(amount, 0.0, 100.0)
    sprite.pen.mix()


@compilable
def set_pen_transparency(sprite: Sprite, amount: float) -> None:
    sprite.pen.converted().transparency = clamp(amount, 0.0, 100.0)
    sprite.pen.mix()


@compilable
def change_pen_hue(sprite: Sprite, amount: float) -> None:
    set_pen_hue(sprite, sprite.pen.converted().hue + amount)


@compilable
def change_pen_saturation(sprite: Sprite, amount: float) -> None:
    set_pen_saturation(sprite, sprite.pen.converted().saturation + amount)


@compilable
def change_pen_brightness(sprite: Sprite, amount: float) -> None:
    set_pen_brightness(sprite, sprite.pen.converted().brightness + amount)


@compilable
def change_pen_transparency(sprite: Sprite, amount: float) -> None:
    set_pen_transparency(sprite, sprite.pen.transparency + amount)


SETTERS: dict[str, Callable[[Sprite, float], None]] = {
    "color": set_pen_hue,
    "saturation": set_pen_saturation,
    "brightness": set_pen_brightness,
    "transparency": set_pen_transparency,
}
CHANGERS: dict[str, Callable[[Sprite, float], None]] = {
    "color": change_pen_hue,
    "saturation": change_pen_saturation,
    "brightness": change_pen_brightness,
    "transparency": change_pen_transparency,
}
PARAMETER = menu(Menu("pen parameter", tuple(SETTERS)), "pen_menu_colorParam", "colorParam")


@block("pen_changePenColorParamBy", choices=CHANGERS, COLOR_PARAM=PARAMETER, VALUE=number(10))
def change_pen(sprite: Sprite, parameter: str, amount: float) -> None:
    if parameter in CHANGERS:
        CHANGERS[parameter](sprite, amount)


@block("pen_setPenColorParamTo", choices=SETTERS, COLOR_PARAM=PARAMETER, VALUE=number(50))
def set_pen(sprite: Sprite, parameter: str, amount: float) -> None:
    if parameter in SETTERS:
        SETTERS[parameter](sprite, amount)


@block("pen_changePenSizeBy", SIZE=number(1))
@compilable
def change_pen_size(sprite: Sprite, amount: float) -> None:
    set_pen_size(sprite, sprite.pen.size + amount)


@block("pen_setPenSizeTo", SIZE=number(1))
@compilable
def set_pen_size(sprite: Sprite, size: float) -> None:
    if 1.0 <= size <= MAX_PEN_SIZE:
        sprite.pen.size = size
    else:
        sprite.pen.size = clamp(size, 1.0, MAX_PEN_SIZE) if sprite.runtime.limits_pen_size else clamp(size, 0.0, inf)


# Scratch 2 had a hue and a shade, each from 0 to 200.


@block("pen_setPenShadeToNumber", hidden=True, SHADE=number(50))
@compilable
def set_pen_shade(sprite: Sprite, shade: float) -> None:
    shade = remainder(shade, 200.0)
    sprite.pen.converted().shade = shade + 200 if shade < 0 else shade if shade == shade else 0.0
    _apply_shade(sprite.pen)


@block("pen_changePenShadeBy", hidden=True, SHADE=number(10))
@compilable
def change_pen_shade(sprite: Sprite, amount: float) -> None:
    set_pen_shade(sprite, sprite.pen.converted().shade + amount)


@block("pen_setPenHueToNumber", hidden=True, HUE=number(0))
@compilable
def set_old_pen_hue(sprite: Sprite, hue: float) -> None:
    set_pen_hue(sprite, hue / 2)
    sprite.pen.transparency = 0.0
    _apply_shade(sprite.pen)


@block("pen_changePenHueBy", hidden=True, HUE=number(10))
@compilable
def change_old_pen_hue(sprite: Sprite, amount: float) -> None:
    change_pen_hue(sprite, amount / 2)
    _apply_shade(sprite.pen)


@compilable
def _apply_shade(pen: Pen) -> None:
    """A shade of 50 is the pure hue. It nears black towards 0 and 200, and white towards 100."""
    pure = int(to_rgb(pen.hue, 100.0, 100.0))
    light = 200 - pen.shade if pen.shade > 100 else pen.shade
    kept = (10 + light) / 60 if light < 50 else 1 - (light - 50) / 60
    white = 0.0 if light < 50 else (light - 50) / 60 * 255
    pen.hue, pen.saturation, pen.brightness = to_hsb(
        kept * (pure >> 16) + white, kept * (pure >> 8 & 255) + white, kept * (pure & 255) + white
    )
    pen.mix()
