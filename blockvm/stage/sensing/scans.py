"""Scans of pixels for sensing. Each has a numpy version, and a loop that `@replaces` it in machine code."""

import numpy as np
from pygame import BLEND_PREMULTIPLIED

from blockvm.compilable import compilable, replaces
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Pixels
from blockvm.stage.drawable import Box, Drawable, Look, intersection
from blockvm.stage.drawing import painting
from blockvm.stage.drawing.blending import over
from blockvm.stage.drawing.numbers import Number, to_int
from blockvm.stage.drawing.painting import Canvas, visible_part
from blockvm.stage.drawing.sampling import View, locate, mask_for, mask_lookup, nearest, texture_for
from blockvm.stage.drawing.tiles import Tiles, surface_over
from blockvm.stage.pen.layer import Layer

COMPARED_BITS = 0xF8F8F0
COMPARED_OWN_BITS = 0xFCFCFC
DRAWN_OWN_TOLERANCE = 2


@compilable
def is_match(color: Number, rgb: int) -> Number:
    return color & COMPARED_BITS == rgb & COMPARED_BITS


@compilable
def _is_own_match(color: Number, rgb: int, as_sensed: bool) -> Number:
    shows = color >> 24 > 0
    if rgb < 0:
        return shows
    if as_sensed:
        return shows & (color & COMPARED_OWN_BITS == rgb & COMPARED_OWN_BITS)
    return shows & _is_close(color >> 16, rgb >> 16) & _is_close(color >> 8, rgb >> 8) & _is_close(color, rgb)


@compilable
def _is_close(channel: Number, wanted: int) -> Number:
    return np.abs(to_int(channel & 255) - (wanted & 255)) <= DRAWN_OWN_TOLERANCE


def _rows(canvas: Canvas) -> Pixels:
    """Sensing's canvases start at the beginning of their arrays."""
    _, top, _, bottom = canvas.box
    return canvas.pixels[: (bottom - top) * canvas.stride].reshape(-1, canvas.stride)


@compilable
def _area(canvas: Canvas) -> int:
    return (canvas.box[3] - canvas.box[1]) * canvas.stride


def fill(canvas: Canvas, color: int) -> None:
    canvas.pixels[: _area(canvas)] = color


@replaces(fill)
def _fill(canvas: Canvas, color: int) -> None:
    for at in range(_area(canvas)):
        canvas.pixels[at] = color


def paint(tiles: Tiles, canvas: Canvas, costume: Costume, look: Look, view: View) -> None:
    tiles.paste(surface_over(_rows(canvas)), canvas.box[0], canvas.box[1], costume, look, view)


@replaces(paint)
def _paint(tiles: Tiles, canvas: Canvas, costume: Costume, look: Look, view: View) -> None:
    left, top, right, bottom = visible_part(canvas.box, costume, look, view)
    if left < right and top < bottom and look.ghost < 100:
        painting.paint(canvas, costume, look, view, texture_for(tiles.textures, costume, look, view))


def paint_ink(ink: Layer, canvas: Canvas, left: int, top: int) -> None:
    """Paints the pen layer, with its top left corner at this point of the stage."""
    surface = surface_over(_rows(canvas))
    if ink.zoom == 1:
        ink.paste(surface, (left - canvas.box[0], top - canvas.box[1]))
        return
    first_x, first_y, last_x, last_y = _inked_part(ink, canvas, left, top)
    if first_x < last_x and first_y < last_y:
        rows = _ink_pixel(np.arange(first_y - top, last_y - top), ink.height, ink.steps_down)
        columns = _ink_pixel(np.arange(first_x - left, last_x - left), ink.width, ink.steps_across)
        part = surface_over(ink.pixels[rows[:, None] * ink.width + columns])
        surface.blit(part, (first_x - canvas.box[0], first_y - canvas.box[1]), None, BLEND_PREMULTIPLIED)


@compilable
def _inked_part(ink: Layer, canvas: Canvas, left: int, top: int) -> Box:
    return intersection(canvas.box, (left, top, left + ink.steps_across, top + ink.steps_down))


@compilable
def _ink_pixel(step: Number, pixels: int, steps: int) -> Number:
    """The pen layer's pixel at the centre of a step."""
    return (2 * step + 1) * pixels // (2 * steps)


@replaces(paint_ink)
def _paint_ink(ink: Layer, canvas: Canvas, left: int, top: int) -> None:
    pixels, inks, width, steps = canvas.pixels, ink.pixels, ink.width, ink.steps_across
    first_x, first_y, last_x, last_y = _inked_part(ink, canvas, left, top)
    for y in range(first_y, last_y):
        row = _ink_pixel(y - top, ink.height, ink.steps_down) * width
        for x in range(first_x, last_x):
            if color := inks[row + (x - left if width == steps else _ink_pixel(x - left, width, steps))]:
                at = canvas.middle + y * canvas.stride + x
                pixels[at] = over(color, pixels[at])


def overlap(tiles: Tiles, one: Drawable, other: Drawable, part: Box) -> bool:
    """Whether both can be touched at some point in a part of the stage."""
    shape = tiles.shape(one.costume, one.look(), part)
    return bool(np.count_nonzero(shape & tiles.shape(other.costume, other.look(), part)))


@replaces(overlap)
def _overlap(tiles: Tiles, one: Drawable, other: Drawable, part: Box) -> bool:
    look, other_look, view = one.look(), other.look(), View(1.0, True, False)
    left, top, right, bottom = visible_part(part, one.costume, look, view)
    x, y, other_x, other_y = int(look.x), int(look.y), int(other_look.x), int(other_look.y)
    left, top, right, bottom = visible_part((left + x, top + y, right + x, bottom + y), other.costume, other_look, view)
    if left >= right or top >= bottom:
        return False
    mask, other_mask = mask_for(tiles.textures, one.costume, look), mask_for(tiles.textures, other.costume, other_look)
    lookup, other_lookup = mask_lookup(one.costume, look, mask), mask_lookup(other.costume, other_look, other_mask)
    texels, other_texels = mask.texels, other_mask.texels
    for row in range(top, bottom):
        for column in range(left, right):
            u, v, inside = locate(other_lookup, column, row)
            if inside and nearest(other_texels, other_lookup, u, v):
                u, v, inside = locate(lookup, column + other_x - x, row + other_y - y)
                if inside and nearest(texels, lookup, u, v):
                    return True
    return False


def shape_meets(tiles: Tiles, drawable: Drawable, canvas: Canvas, rgb: int) -> bool:
    """Whether the sprite's mask covers any pixel of the canvas that has this colour."""
    found = is_match(_rows(canvas), rgb)
    return bool(np.count_nonzero(found) and (found & tiles.shape(drawable.costume, drawable.look(), canvas.box)).any())


@replaces(shape_meets)
def _shape_meets(tiles: Tiles, drawable: Drawable, canvas: Canvas, rgb: int) -> bool:
    look, matches = drawable.look(), 0
    for at in range(_area(canvas)):
        matches |= is_match(canvas.pixels[at], rgb)
    left, top, right, bottom = visible_part(canvas.box, drawable.costume, look, View(1.0, True, False))
    if not matches or left >= right or top >= bottom:
        return False
    mask = mask_for(tiles.textures, drawable.costume, look)
    lookup, texels = mask_lookup(drawable.costume, look, mask), mask.texels
    origin = canvas.middle + int(look.y) * canvas.stride + int(look.x)
    for y in range(top, bottom):
        for x in range(left, right):
            if is_match(canvas.pixels[origin + y * canvas.stride + x], rgb):
                u, v, inside = locate(lookup, x, y)
                if inside and nearest(texels, lookup, u, v):
                    return True
    return False


def colors_meet(own: Canvas, own_rgb: int, canvas: Canvas, rgb: int, as_sensed: bool) -> bool:
    """Whether two canvases of one box have these colours at the same point."""
    return bool((is_match(_rows(canvas), rgb) & _is_own_match(_rows(own), own_rgb, as_sensed)).any())


@replaces(colors_meet)
def _colors_meet(own: Canvas, own_rgb: int, canvas: Canvas, rgb: int, as_sensed: bool) -> bool:
    for at in range(_area(canvas)):
        if is_match(canvas.pixels[at], rgb) and _is_own_match(own.pixels[at], own_rgb, as_sensed):
            return True
    return False
