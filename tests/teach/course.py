"""Brings the course's listings and pictures up to date: run `python -m teach.course` in tests/."""

import re
from pathlib import Path

import blockvm
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.layout import rows_of

COURSE = Path(__file__).parents[2] / "docs" / "course"
PAGES = {"en": ("README.md", "Blocks"), "zh": ("README.zh.md", "积木")}
STEPS = range(1, 9)
COLUMN_WIDTH = 64
LISTING = re.compile(r"(<!-- listing (\S+) (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
# Each picture's step, and the keys that are held first, with their frames.
PICTURES = {f"step{number}": (number, []) for number in STEPS} | {
    "step7": (7, [("up arrow", 24), ("left arrow", 6)]),
    "step8": (8, [("up arrow", 14)]),
    "bulging": (5, [("left arrow", 35)]),
    "flat": (6, [("left arrow", 35)]),
}


def listing(file, method_name, heading):
    [method] = [each for each in Export(file, print).classes[1].methods if each.name == method_name]
    lines = file.read_text(encoding="utf-8").split("\n")[method.procedure.source.place.line - 1 :]
    blocks = "\n".join(lines[: lines.index("")])
    python = "\n".join(row.text for row in rows_of(method.lines, COLUMN_WIDTH))
    return (
        f'<table>\n<tr><th>{heading}</th><th>Python</th></tr>\n<tr valign="top"><td>\n\n'
        f"```\n{blocks}\n```\n\n</td><td>\n\n```python\n{python}\n```\n\n</td></tr>\n</table>\n"
    )


def current_page(language):
    name, heading = PAGES[language]
    return LISTING.sub(
        lambda found: found[1] + listing(COURSE / language / found[2], found[3], heading) + found[4],
        (COURSE / name).read_text(encoding="utf-8"),
    )


def picture(name, language="en"):
    step, keys = PICTURES[name]
    with blockvm.load(COURSE / language / f"step{step}.blk") as game:
        for key, frames in keys:
            game.hold(key, frames)
        return game.step().picture()


if __name__ == "__main__":
    for language, (name, _) in PAGES.items():
        (COURSE / name).write_text(current_page(language), encoding="utf-8", newline="\n")
    for name in PICTURES:
        picture(name).save(COURSE / "pictures" / f"{name}.png")
