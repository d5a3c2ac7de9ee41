"""Resolves an SVG's CSS into attributes, so that no later step needs to know about styles."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from blockvm import limits
from blockvm.stage.costumes.skin import DamagedError
from blockvm.translation import tr

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
FONT_FILE = re.compile(r"base64,[^)]*")
COMPOUND = re.compile(r"(\*|[\w-]*+)((?:[.#][\w-]++|:root)*+)")
VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*+))?\)")
FONT = re.compile(r"((?:[\w-]+\s+){0,4}?)([\d.]+(?:[a-z]+|%))(?:\s*/\s*\S+)?\s+(.+)")
SPACED_COLOR = re.compile(r"(rgb|hsl)a?\(\s*([-+\d.%]+)(?:deg)?\s+([-+\d.%]+)\s+([-+\d.%]+)\s*(?:/\s*([\d.%]+)\s*)?\)")
PROPERTY = re.compile(
    r"(?:fill|stroke|font|text|stop|marker|clip|mask|color|background|transform)(?:-[a-z-]+)?|cx|cy|r|rx|ry"
    r"|filter|shape-rendering|(?:letter|word)-spacing|(?:alignment|dominant)-baseline|baseline-shift|direction"
    r"|display|opacity|overflow|paint-order|vector-effect|visibility|white-space|writing-mode"
)
ONLY_IN_STYLE = ("isolation", "mix-blend-mode")
MAX_VALUE_LENGTH = 1000
"""Variables that use each other could otherwise double in length at every level."""

Declarations = tuple[tuple[str, str, bool], ...]
"""Each property, its value, and whether it is important."""


class Rule(NamedTuple):
    specificity: tuple[int, int, int]
    order: int
    selector: list[set[str]]
    """For each element that it names, outermost first: the tag, classes and id, written as in CSS."""
    declarations: Declarations


def apply_styles(root: Element) -> None:
    sheets = FONT_FILE.sub("", "".join(sheet.text or "" for sheet in root.iter("style")))
    _Cascade(sheets).apply(root, [], {})


class _Cascade:
    def __init__(self, sheets: str) -> None:
        self._rules: dict[str, list[Rule]] = {}
        """Indexed by one simple selector (a tag, class or id) that the styled element must match."""
        self._work = 0
        self._charge(len(sheets) // 4)
        for rule in _rules(sheets):
            self._rules.setdefault(min(rule.selector[-1]), []).append(rule)

    def apply(self, element: Element, ancestry: list[set[str]], variables: dict[str, str]) -> None:
        declarations = _declarations(element.attrib.pop("style", ""))
        if self._rules:
            ancestry = [*ancestry, _simple_selectors(element, is_root=not ancestry)]
            declarations = (*self._matching(ancestry), *declarations)
        if declarations:
            values = {name: value for name, value, _ in sorted(declarations, key=lambda each: each[2])}
            if own := {
                name: _with_variables(value, variables) for name, value in values.items() if name.startswith("--")
            }:
                variables = variables | own
                self._charge(len(variables))
            for name, value in values.items():
                _set(element, name, _with_variables(value, variables))
        for name in "fill", "stroke", "stop-color", "color":
            if "(" in (value := element.get(name, "")):
                element.set(name, SPACED_COLOR.sub(_with_commas, _with_variables(value, variables)))
        element[:] = [child for child in element if child.tag != "style"]
        for child in element:
            self.apply(child, ancestry, variables)

    def _charge(self, work: int) -> None:
        """Every rule can apply to every element, so a small file could take hours."""
        self._work += work
        if self._work > limits.SVG_SHAPES:
            raise DamagedError(tr("its SVG has too many styles"))

    def _matching(self, ancestry: list[set[str]]) -> list[tuple[str, str, bool]]:
        rules = [rule for simple in ancestry[-1] for rule in self._rules.get(simple, ())]
        self._charge(sum(len(rule.declarations) + len(rule.selector) for rule in rules))
        matching = sorted(rule for rule in rules if _matches(rule.selector, ancestry))
        return [declaration for rule in matching for declaration in rule.declarations]


def _rules(sheets: str) -> Iterator[Rule]:
    """Leaves out at-rules, and selectors that need more than tags, classes, ids and nesting."""
    depth, order, selectors, body = 0, 0, "", ""
    for piece in re.split(r"([{}])", COMMENT.sub("", sheets)):
        if piece == "}" and depth == 1:
            for text in selectors.split(","):
                if selector := _selector(text):
                    simples = [simple[0] for compound in selector for simple in compound if simple != "*"]
                    ids, classes = simples.count("#"), simples.count(".") + simples.count(":")
                    order += 1
                    yield Rule((ids, classes, len(simples)), order, selector, _declarations(body))
        if piece in ("{", "}"):
            depth = depth + 1 if piece == "{" else max(depth - 1, 0)
        elif depth:
            body = piece
        else:
            selectors = piece.rpartition(";")[2]


def _selector(text: str) -> list[set[str]] | None:
    compounds = [COMPOUND.fullmatch(part) for part in text.replace(">", " ").split()]
    found = [{match[1] or "*", *re.findall(r"[.#:][\w-]+", match[2])} for match in compounds if match]
    return [simples - {"*"} or simples for simples in found] if len(found) == len(compounds) else None


def _simple_selectors(element: Element, is_root: bool) -> set[str]:
    classes = (f".{name}" for name in element.get("class", "").split())
    return {"*", element.tag, f"#{element.get('id', '')}", ":root" if is_root else "*", *classes}


def _matches(selector: list[set[str]], ancestry: list[set[str]]) -> bool:
    ancestors = iter(ancestry[:-1])
    return selector[-1] <= ancestry[-1] and all(
        any(outer <= simples for simples in ancestors) for outer in selector[:-1]
    )


@lru_cache(256)
def _declarations(text: str) -> Declarations:
    found = []
    for declaration in COMMENT.sub("", text).split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        value, important, _ = value.partition("!")
        name = name if name.startswith("--") else name.lower()
        found += [(*pair, bool(important)) for pair in _longhands(name, value.strip()) if pair[1]]
    return tuple(found)


def _longhands(name: str, value: str) -> list[tuple[str, str]]:
    if name == "marker":
        return [(f"marker-{place}", value) for place in ("start", "mid", "end")]
    if name != "font":
        return [("background-color" if name == "background" else name, value)]
    if not (font := FONT.fullmatch(value[:MAX_VALUE_LENGTH])):
        return []
    words = font[1].split()
    weight = next((word for word in words if word.startswith("bold") or word.isdigit()), "normal")
    style = "italic" if "italic" in words or "oblique" in words else "normal"
    return [("font-style", style), ("font-weight", weight), ("font-size", font[2]), ("font-family", font[3])]


def _with_variables(value: str, variables: dict[str, str]) -> str:
    if "var(" not in value:
        return value
    filled = VARIABLE.sub(lambda use: variables.get(use[1], use[2] or "inherit"), value[:MAX_VALUE_LENGTH])
    return filled[:MAX_VALUE_LENGTH].strip()


def _set(element: Element, name: str, value: str) -> None:
    if name in ONLY_IN_STYLE and value not in ("normal", "auto") and re.fullmatch("[a-z-]+", value):
        element.set("style", f"{element.get('style', '')}{name}:{value};")
    elif PROPERTY.fullmatch(name):
        element.set(name, re.sub(r"px|deg", "", value) if name == "transform" else value)


def _with_commas(color: re.Match[str]) -> str:
    """The rasteriser knows only the comma syntax of colours."""
    kind, *channels, alpha = color.groups("1")
    if alpha.endswith("%"):
        alpha = f"{alpha[:-1]}e-2"
    return f"{kind}a({','.join(channels)},{alpha})"
