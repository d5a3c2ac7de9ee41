"""An error, shown over the stage."""

import re

from pygame import Surface

from blockvm.tools.window.painter import DARK, Painter

BACKGROUND = (255, 243, 243)
RED = (184, 48, 48)
MARGIN = 8
PADDING = 10
TEXT_SIZE = 11
LINE_HEIGHT = 15
MAX_LINES = 20
MAX_LETTERS = 5000

_CARETS = re.compile(r"\s*\| *\^+")


def paint_message(text: str, painter: Painter) -> Surface:
    width = max(painter.stage_width - 2 * MARGIN, 4 * PADDING)
    # Carets line up only in a monospaced font, and the location above them already gives the column.
    paragraphs = [line for line in text[:MAX_LETTERS].splitlines() if not _CARETS.fullmatch(line)]
    lines = [
        (line, RED if paragraph.startswith("error") else DARK)
        for paragraph in paragraphs
        for line in painter.wrap(paragraph, TEXT_SIZE, width - 2 * PADDING)
    ]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [("…", DARK)]
    height = len(lines) * LINE_HEIGHT + 2 * PADDING
    picture = painter.new_surface(painter.stage_width, MARGIN + height)
    painter.box(picture, painter.rect(MARGIN, MARGIN, width, height), BACKGROUND, 8, edge=RED)
    for index, (line, color) in enumerate(lines):
        area = painter.rect(MARGIN + PADDING, MARGIN + PADDING + index * LINE_HEIGHT, width, LINE_HEIGHT)
        painter.write(picture, line, area, TEXT_SIZE, color)
    return picture
