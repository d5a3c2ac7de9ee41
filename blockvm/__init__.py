"""Plays Scratch projects and Scratch-style scripts written as text.

The names here are for writing a project in Python, and for playing one from Python. docs/python.md is their manual.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blockvm.diagnostics import ProjectError
    from blockvm.tools.api.assets import Costume, Monitor, Sound, read_items
    from blockvm.tools.api.data import List, ScratchList, ScratchVariable, Variable
    from blockvm.tools.api.game import Game, Picture, load
    from blockvm.tools.api.hats import (
        when,
        when_backdrop_switches_to,
        when_clicked,
        when_flag_clicked,
        when_i_receive,
        when_i_start_as_a_clone,
        when_key_pressed,
        when_touching,
        without_screen_refresh,
    )
    from blockvm.tools.api.operators import (
        acos,
        asin,
        atan,
        ceiling,
        cos,
        divide,
        e_to_the,
        equals,
        floor,
        function_of,
        greater_than,
        inclusive_range,
        join,
        length_of,
        less_than,
        letter_of,
        letters_of,
        ln,
        log,
        max_of,
        min_of,
        mod,
        numeral,
        rounded,
        sin,
        sqrt,
        tan,
        ten_to_the,
        text_contains,
        times,
        to_boolean,
        to_color,
        to_number,
        to_text,
    )
    from blockvm.tools.api.sprites import EDGE, MOUSE, MYSELF, RANDOM, STAGE, Sprite, Stage
    from blockvm.tools.api.values import BLANK, INFINITY, NAN
    from blockvm.tools.commands.program import play

__all__ = [
    "BLANK",
    "EDGE",
    "INFINITY",
    "MOUSE",
    "MYSELF",
    "NAN",
    "RANDOM",
    "STAGE",
    "Costume",
    "Game",
    "List",
    "Monitor",
    "Picture",
    "ProjectError",
    "ScratchList",
    "ScratchVariable",
    "Sound",
    "Sprite",
    "Stage",
    "Variable",
    "acos",
    "asin",
    "atan",
    "ceiling",
    "cos",
    "divide",
    "e_to_the",
    "equals",
    "floor",
    "function_of",
    "greater_than",
    "inclusive_range",
    "join",
    "length_of",
    "less_than",
    "letter_of",
    "letters_of",
    "ln",
    "load",
    "log",
    "max_of",
    "min_of",
    "mod",
    "numeral",
    "play",
    "read_items",
    "rounded",
    "sin",
    "sqrt",
    "tan",
    "ten_to_the",
    "text_contains",
    "times",
    "to_boolean",
    "to_color",
    "to_number",
    "to_text",
    "when",
    "when_backdrop_switches_to",
    "when_clicked",
    "when_flag_clicked",
    "when_i_receive",
    "when_i_start_as_a_clone",
    "when_key_pressed",
    "when_touching",
    "without_screen_refresh",
]

# Otherwise pygame prints a greeting when it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

# A public name is imported from these modules at its first use, so that the command line starts without them.
_API = [f"blockvm.tools.api.{name}" for name in ("operators", "values", "hats", "data", "assets", "sprites")]
_OTHERS = {"play": "blockvm.tools.commands.program", "ProjectError": "blockvm.diagnostics"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'blockvm' has no attribute {name!r}")
        modules = map(import_module, [_OTHERS[name]] if name in _OTHERS else [*_API, "blockvm.tools.api.game"])
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__():
        return __all__
