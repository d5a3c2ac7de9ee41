"""Draws strokes one scanline at a time. Only machine code runs this: `vectorised.py` does the same with numpy."""

from array import array

from blockvm.compilable import compilable, noinline
from blockvm.stage.costumes.texels import Pixels
from blockvm.stage.drawing.blending import FULL, OPAQUE
from blockvm.stage.drawing.painting import Canvas
from blockvm.stage.pen import shape
from blockvm.stage.pen.colors import ink_of
from blockvm.stage.pen.queue import STROKE, STROKE_SIZE

MIN_FILL = 8
"""Fewer pixels than this are quicker to shade one by one than to search for a part that can be filled."""


@noinline
def draw(canvas: Canvas, zoom: float, numbers: "array[float]", first_number: int, last_number: int) -> None:
    """The canvas is a band of the pen's layer."""
    pixels, middle_row = canvas.pixels, (canvas.middle + canvas.box[0]) // canvas.stride
    top, bottom = float(middle_row + canvas.box[1]), float(middle_row + canvas.box[3])
    viewport = float(-canvas.box[0]), float(middle_row), zoom
    last_color, ink = 0.0, OPAQUE
    for at in range(first_number, last_number, STROKE_SIZE):
        x0, y0, x1, y1, size, color, opacity = STROKE.unpack_from(numbers, 8 * at)
        highest, lowest = (-max(y0, y1) - size - 1) * zoom - 1, (size + 1 - min(y0, y1)) * zoom + 1
        is_outside = lowest < canvas.box[1] or highest > canvas.box[3]
        if is_outside or not shape.is_drawable(x0, y0, x1, y1, size, opacity):
            continue
        if color != last_color:
            last_color, ink = color, ink_of(color) | OPAQUE
        stroke, steep = shape.lay_out(x0, y0, x1, y1, size, opacity, viewport)
        length, line_count, stride, line_stride = shape.grid(steep, canvas.stride, middle_row + canvas.box[3])
        first_line, last_line = shape.lines(stroke, line_count)
        if not steep:
            first_line, last_line = max(first_line, top), min(last_line, bottom)
        for line in range(int(first_line), int(last_line)):
            origin = line * line_stride
            start, stop = shape.inked(stroke, line, length)
            if steep:
                start, stop = max(start, top), min(stop, bottom)
            if stop - start > MIN_FILL:
                first, last = shape.core(stroke, line, start, stop)
                weight = int(shape.weight(stroke, line, first))
                _fill(pixels, origin + int(first) * stride, int(last - first), stride, ink, weight)
                _shade(pixels, origin, stride, ink, stroke, line, start, first)
                start = last
            _shade(pixels, origin, stride, ink, stroke, line, start, stop)


@compilable
def _shade(
    pixels: Pixels, origin: int, stride: int, ink: int, stroke: shape.Stroke, line: int, start: float, stop: float
) -> None:
    for pixel in range(int(start), int(stop)):
        at = origin + pixel * stride
        pixels[at] = shape.blend(pixels[at], ink, int(shape.weight(stroke, line, pixel)))


@compilable
def _fill(pixels: Pixels, start: int, count: int, stride: int, ink: int, weight: int) -> None:
    if weight == FULL:
        for step in range(count):
            pixels[start + step * stride] = ink
    else:
        for step in range(count):
            pixels[start + step * stride] = shape.blend(pixels[start + step * stride], ink, weight)
