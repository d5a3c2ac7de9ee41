"""The native rasteriser's source. Run as a program, it has numba compile it and prints the machine code."""

import inspect
import sys
from typing import Any

import llvmlite.binding as llvm
import numba

from blockvm.stage.pen import native, shape
from blockvm.stage.processor import target_machine
from blockvm.stage.strokes import STROKE_SIZE

SHORTEST_FILL = 8
"""Fewer pixels than this are quicker to shade one by one than to search for a part that can be filled."""


def draw(pixels: Any, numbers: Any, count: int) -> None:
    for at in range(0, count * STROKE_SIZE, STROKE_SIZE):
        x0, y0, x1, y1 = numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]
        size, ink, opacity = numbers[at + 4], int(numbers[at + 5]) | 0xFF000000, numbers[at + 6]
        if not shape.is_drawable(x0, y0, x1, y1, size, opacity):
            continue
        stroke, steep = shape.lay_out(x0, y0, x1, y1, size, opacity)
        length, line_count, stride, line_stride = shape.grid(steep)
        first_line, last_line = shape.lines(stroke, line_count)
        for line in range(int(first_line), int(last_line)):
            origin = line * line_stride
            start, stop = shape.inked(stroke, line, length)
            if stop - start > SHORTEST_FILL:
                first, last = shape.core(stroke, line, start, stop)
                fill(
                    pixels,
                    origin + int(first) * stride,
                    int(last - first),
                    stride,
                    ink,
                    int(shape.weight(stroke, line, first)),
                )
                shade(pixels, origin, stride, ink, stroke, line, start, first)
                start = last
            shade(pixels, origin, stride, ink, stroke, line, start, stop)


def shade(
    pixels: Any, origin: int, stride: int, ink: int, stroke: shape.Stroke, line: int, start: float, stop: float
) -> None:
    for pixel in range(int(start), int(stop)):
        at = origin + pixel * stride
        pixels[at] = shape.blend(pixels[at], ink, int(shape.weight(stroke, line, pixel)))


def fill(pixels: Any, start: int, count: int, stride: int, ink: int, weight: int) -> None:
    if weight == shape.FULL:
        for step in range(count):
            pixels[start + step * stride] = ink
    else:
        for step in range(count):
            pixels[start + step * stride] = shape.blend(pixels[start + step * stride], ink, weight)


def compile_kernel() -> bytes:
    """An object file that needs nothing from numba or Python."""
    helpers: list[Any] = [shade, fill, *(member for _, member in inspect.getmembers(shape, inspect.isfunction))]
    for helper in helpers:
        numba.extending.register_jitable(error_model="numpy", forceinline=True)(helper)
    signature = "void(CPointer(uint32), CPointer(float64), int64)"
    compiled = numba.cfunc(signature, error_model="numpy")(draw)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = native.ENTRY
    # Once the rest is private, the optimiser sees that nothing can raise, and drops the calls that would report it.
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != native.ENTRY:
            value.linkage = "internal"
    machine = target_machine(effort=3)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    if any(function.name.startswith("numba_") for function in module.functions):
        raise RuntimeError("the pen's machine code still calls numba")
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    machine_code = compile_kernel()
    native.keep_in_cache(machine_code)
    sys.stdout.buffer.write(machine_code)
