"""Seeded random scripts over awkward values."""

import io
from random import Random

from PIL import Image
from running.play import project_of

from blockvm import model

LITERALS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-0",
    "0.5",
    "2.5",
    "1.0",
    "90",
    "255",
    "1e21",
    "1e-7",
    "9007199254740993",
    "5e-324",
]
LITERALS += ["", " ", "a", "A", "ab", "true", "false", "NaN", "Infinity", "-Infinity", "infinity", "0x1F", " 7 ", "1e"]
LITERALS += [
    "last",
    "all",
    "random",
    "-",
    ".",
    "é",
    "É",
    "İ",
    "你好",
    "😀",
    "#f80",
    "#102030",
    "#aB90fF",
    "#12345g",
    "，",
    "Ａ",
    "я",
    "1,2",
]
FUNCTIONS = [
    "abs",
    "floor",
    "ceiling",
    "round",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "ln",
    "log",
    "exp",
]
VARIABLES, COUNTERS, LISTS = ["a", "b", "c"], ["m", "n"], ["p", "q"]
BLOCKS = 4

REPORTERS = [
    *[
        "({v} + {v})",
        "({v} - {v})",
        "({v} * {v})",
        "({v} / {v})",
        "({v} mod {v})",
        "({v} mod 3)",
        "({v} mod 0.7)",
        "({v} / 2)",
        "(floor({v} / 10))",
    ]
    * 2,
    *["({f} {v})", "(item {v} of [{l} v])"] * 3,
    *["(join {v} {v})", "(letter {v} of {v})", "(length of {v})", "(pick random {v} to {v})", "{c}"],
    *["(item # of {v} in [{l} v])", "(length of [{l} v])", "(x position)", "(y position)", "([a v] of (Stage v))"],
    *["(pick random (1) to (6))", "(distance to (mouse-pointer v))", "([x position v] of (Cat v))", "(direction)"],
]
CONDITIONS = ["<{v} < {v}>", "<{v} > {v}>", "<{v} = {v}>"] * 3
CONDITIONS += [
    "<{c} and {c}>",
    "<{c} or {c}>",
    "<not {c}>",
    "<not ({x})>",
    "<[{l} v] contains {v}?>",
    "<{v} contains {v}?>",
]
CONDITIONS += ["<touching (edge v)?>", "<key (space v) pressed?>"]
COMMANDS = [
    *["{x} = {v}", "{n} += {v}", "{n} = {v} * {v}", "add {v} to [log v]"] * 3,
    *["a = join (a) {v}", "c = join (join (c) {v}) [é]", "b = a", "a = join (join {v} [-]) (a)"],
    *["add {v} to [{l} v]", "replace item {v} of [{l} v] with {v}"] * 2,
    *["insert {v} at {v} of [{l} v]", "delete {v} of [{l} v]", "add (length of ({l})) to [log v]"],
    *["go to x: {v} y: {v}", "change x by {v}", "move {v} steps", "turn right {v} degrees", "pen down", "pen up"],
    *["point in direction {v}", "set size to {v} %", "if on edge, bounce"],
    *["go to (mouse-pointer v)", "point towards (mouse-pointer v)", "set rotation style [left-right v]"],
    *["set pen color to {v}", "change pen (color v) by {v}", "set pen (brightness v) to {v}", "set pen size to {v}"],
]
TIMED_COMMANDS = [
    *["wait (0) seconds", "wait (0.05) seconds", "set volume to (50) %", "say [hm] for (0.04) seconds", "show", "hide"],
    *["broadcast ({m} v)", "broadcast ({m} v) and wait", "wait until <timer > 0.3>", "add (timer) to [log v]"],
    *["create clone of (myself v)", "glide (0.1) secs to x: (9) y: (9)", "add ({x}) to [log v]", "next costume"],
]


class Writer:
    def __init__(self, seed, timed, reporting):
        self.random = Random(seed)
        self.timed, self.reporting = timed, reporting
        self.arguments = []
        self.callable = 0

    def fill(self, template, depth):
        choose = self.random.choice
        makers = {
            "v": lambda: self.value(depth - 1),
            "c": lambda: self.fill(choose(CONDITIONS if depth > 0 else CONDITIONS[:3]), depth - 1),
            "f": lambda: choose(FUNCTIONS),
            "l": lambda: choose(LISTS),
            "x": lambda: choose(VARIABLES),
            "n": lambda: choose(COUNTERS),
            "m": lambda: choose(["one", "two"]),
        }
        first, *holes = template.split("{")
        return first + "".join(makers[hole[0]]() + hole[2:] for hole in holes)

    def value(self, depth):
        if self.reporting and self.callable and depth >= 0 and self.random.random() < 0.07:
            return f"(block{self.random.randrange(self.callable)} {self.value(depth - 1)} (0))"
        if depth > 0 and self.random.random() < 0.7:
            return self.fill(self.random.choice(REPORTERS), depth)
        if self.random.random() < 0.5:
            return f"({self.random.choice(VARIABLES + COUNTERS + self.arguments)})"
        return f"[{self.random.choice(LITERALS)}]"

    def stack(self, length, depth):
        return [line for _ in range(length) for line in self.statement(depth)]

    def statement(self, depth):
        def inside():
            return self.stack(self.random.randint(1, 3), depth - 1)

        roll = self.random.random()
        if depth and roll < 0.12:
            return [self.fill("if {c} then", 2), *inside(), "else", *inside(), "end"]
        if depth and roll < 0.24:
            return [f"repeat ({self.random.choice([0, 2, 2.5])})", *inside(), "end"]
        if self.reporting and self.arguments and roll < 0.3:
            return [self.fill("if {c} then", 1), self.fill("return {v}", 2), "end"]
        if roll < 0.27:
            endings = ["stop [this script v]"] + ["delete this clone", "stop [other scripts in sprite v]"] * self.timed
            return [self.fill("if {c} then", 1), self.random.choice(endings), "end"]
        if self.callable and roll < 0.37:
            return [self.fill(f"block{self.random.randrange(self.callable)} {{v}} (0)", 2)]
        if self.timed and roll < 0.7:
            return [self.fill(self.random.choice(TIMED_COMMANDS), 0)]
        return [self.fill(self.random.choice(COMMANDS), 1 if self.timed else 3)]

    def program(self):
        lines = [f"shared variable [{name} v] = 0" for name in ("a", "b", "m")] + ["variable [c v]", "variable [n v]"]
        lines += ["shared list [log v]", "shared list [p v] = 1, [2], [a]", "list [q v] = 0, 5, 7"]
        self.arguments = ["first", "second"]
        for index in range(BLOCKS):
            no_refresh = not self.timed or self.random.random() < 0.5
            lines += [f"define block{index} (first) (second)" + " :: without screen refresh" * no_refresh]
            lines += self.stack(3 if self.timed else 8, 2)
            lines += [
                "if <second > 0> then",
                f"block{self.random.randint(index, min(index + 1, BLOCKS - 1))} (first) (second - 1)",
                "end",
            ]
            lines += self.stack(self.random.randint(0, 1), 1)
            lines += [self.fill("return {v}", 2)] if self.reporting else []
            self.callable += self.random.random() < 0.6
        self.arguments = []
        lines += [
            "when flag clicked",
            "repeat (3)",
            *(self.fill(f"block{n} {{v}} (1)", 1) for n in range(BLOCKS)),
            "end",
        ]
        if self.timed:
            for hat in (
                "when flag clicked",
                "when I receive [one v]",
                "when I receive [two v]",
                "when I start as a clone",
            ):
                lines += [hat, *self.stack(4, 2)]
        return "\n".join(lines)


def random_program(seed, timed=False, reporting=False):
    """With `timed` it has several threads, which wait, broadcast and clone. With `reporting`, blocks return values."""
    return Writer(seed, timed, reporting).program()


STAGE_COMMANDS = [
    *[
        "go to x: {n} y: {n}",
        "move {n} steps",
        "turn right {n} degrees",
        "point in direction (90)",
        "if on edge, bounce",
    ],
    *[
        "set size to (100 + {n}) %",
        "switch costume to {n}",
        "switch costume to (ring v)",
        "next costume",
        "show",
        "show",
    ],
    *["hide", "stamp", "pen down", "pen up", "set pen color to {color}", "set pen size to {n}", "erase all"],
    *["set [{effect} v] effect to {n}", "change [{effect} v] effect by {n}", "clear graphic effects"],
    *[
        "go to [front v] layer",
        "go [backward v] (2) layers",
        "set rotation style [{style} v]",
        "go to (random position v)",
    ],
]
STAGE_SENSORS = [
    *["<touching (Cat v)?>", "<touching (edge v)?>", "<touching (mouse-pointer v)?>", "<touching color {color}?>"],
    *["<color {color} is touching {color}?>", "(costume [name v])", "([size v] of (Cat v))", "(x position)"],
]
SHAPES = {
    "ring": '<circle cx="40" cy="30" r="24" fill="none" stroke="red" stroke-width="9"/>',
    "arrow": '<path d="M2 2L78 30L2 58L20 30Z" fill="blue"/><rect x="30" y="25" width="9" height="9" fill="lime"/>',
    "nothing": "",
}


def random_stage_project(seed):
    """Clones that move, change their looks and draw, and note all that they sense."""
    random = Random(seed)

    def filled(template):
        return template.format(
            n=f"(pick random (-{(most := random.choice([3, 40, 200]))}) to ({most}.5))",
            color=random.choice(["[#ff0000]", "[#0000ff]", "[#00ff00]", "[#ffffff]"]),
            effect=random.choice(["color", "whirl", "pixelate", "mosaic", "brightness", "ghost"]),
            style=random.choice(model.ROTATION_STYLES),
        )

    lines = ["shared list [log v]", "when flag clicked", "repeat (5)", "create clone of (myself v)", "end"]
    lines += ["when I start as a clone", "forever", "act", "end", "define act :: without screen refresh", "show"]
    for _ in range(14):
        lines += [filled(random.choice(STAGE_COMMANDS)), filled(f"add {random.choice(STAGE_SENSORS)} to [log v]")]
    costumes = [
        model.Costume(name, f'<svg viewBox="0 0 80.5 60">{shape}</svg>'.encode(), "svg")
        for name, shape in SHAPES.items()
    ]
    Image.radial_gradient("L").resize((50, 40)).convert("RGBA").rotate(30).save(file := io.BytesIO(), "png")
    return project_of("\n".join(lines), costumes=[*costumes, model.Costume("blot", file.getvalue(), "png", (3.0, 9.0))])
