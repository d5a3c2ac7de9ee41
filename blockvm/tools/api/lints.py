"""Lints a program before it starts: finds valid Python that does not do what it seems to."""

import ast
import inspect
import linecache
from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import isnan
from types import CodeType
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, Place, Report
from blockvm.interpreter.values import parse_number
from blockvm.tools.api.binding import MENUS, NUMBER_SLOTS
from blockvm.tools.api.classes import NO_YIELD
from blockvm.tools.api.data import List, Variable
from blockvm.tools.api.errors import place_in, similar
from blockvm.tools.api.hats import hats_of
from blockvm.tools.api.menus import Menus
from blockvm.tools.api.program import Program, declared, members_of, modules_of
from blockvm.tools.api.sprites import REPLACEABLE, RESERVED, Actor
from blockvm.translation import Title, titled, tr, tr_noop

NEEDS_BRACKETS = tr_noop("A block runs only if brackets follow its name, as in self.next_costume().")
SETTABLE = ("x", "y", "direction", "size", "volume")
ATTRIBUTE_HINTS = {
    "visible": tr_noop("Use self.show() or self.hide()."),
    "costume": tr_noop('Use self.switch_costume("name"). A class lists its costumes as: costumes = ["cat"]'),
    "sound": tr_noop('Use self.start_sound("name"). A class lists its sounds as: sounds = ["meow"]'),
    "backdrop": tr_noop('Use self.switch_backdrop("name").'),
    "backdrops": tr_noop('The stage lists its backdrops as: costumes = ["sky.png"]'),
    "color": tr_noop('Use self.set_pen_color("red"), or self.set_effect("color", 50).'),
    "rotation_style": tr_noop('Use self.set_rotation_style("left-right").'),
    "position": tr_noop("Use self.go_to_xy(x, y)."),
}
"""Hints for attributes that look built in but are not."""


class Lint(NamedTuple):
    node: ast.stmt | ast.expr
    title: Title
    hint: str


def report_lints(program: Program, source: "Source", menus: Mapping[type[Actor], Menus], report: Report) -> None:
    for kind in program.classes:
        for name, code in _methods_of(kind).items():
            if definition := source.definitions.get((code.co_filename, code.co_firstlineno)):
                method = _Method(kind, program.classes[0], name, definition, source)
                for node, title, hint in method.lints():
                    report(Diagnostic(title, place_in(code.co_filename, node.lineno), hint, "warning"))
                method.check_menus(menus[kind], code.co_filename)
        for name, member in members_of(kind).items():
            if name in ATTRIBUTE_HINTS and name not in source.read and not isinstance(member, Variable | List):
                title = titled(
                    "unused-attribute", '"{name}" does nothing in the class "{owner}"', name=name, owner=kind.__name__
                )
                report(Diagnostic(title, source.classes.get(kind.__name__), tr(ATTRIBUTE_HINTS[name]), "warning"))
    for name in source.unplayed(program):
        hint = tr("Add it to the brackets of play(...), as in play({name}, ...).", name=name)
        report(
            Diagnostic(
                titled("not-in-game", '"{name}" is not in the game', name=name), source.classes[name], hint, "warning"
            )
        )


def _methods_of(kind: type[Actor]) -> dict[str, CodeType]:
    functions = {name: getattr(member, "__wrapped__", member) for name, member in members_of(kind).items()}
    return {name: each.__code__ for name, each in functions.items() if inspect.isfunction(each)}


class Source:
    """An index of the program's source files."""

    def __init__(self, program: Program) -> None:
        self.definitions: dict[tuple[str, int], ast.FunctionDef] = {}
        self.classes: dict[str, Place] = {}
        self.read: set[str] = set()
        """Every attribute name that is read anywhere, and every string, since `getattr` could read by it."""
        self.played: list[set[str]] = []
        """The names in each call of `play`."""
        self.guarded: set[tuple[str, int]] = set()
        """The lines inside a `try` that catches everything."""
        for file in sorted({code.co_filename for kind in program.classes for code in _methods_of(kind).values()}):
            with suppress(SyntaxError, ValueError, RecursionError):
                self._note(file, ast.parse("".join(linecache.getlines(file))))

    def _note(self, file: str, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            kind = type(node)
            if kind is ast.Name or kind is ast.Load:
                continue
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                self.read.add(node.attr)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.read.add(node.value)
            elif isinstance(node, ast.FunctionDef):
                self.definitions[file, (node.decorator_list[0] if node.decorator_list else node).lineno] = node
            elif isinstance(node, ast.Try):
                if any(not each.type or _path(each.type) in ("Exception", "BaseException") for each in node.handlers):
                    self.guarded |= {(file, line) for line in range(node.lineno, node.handlers[0].lineno + 1)}
            elif isinstance(node, ast.ClassDef):
                self.classes[node.name] = place_in(file, node.lineno)
            elif isinstance(node, ast.Call) and _path(node.func) in ("play", "blockvm.play"):
                self.played.append({each.id for each in node.args if isinstance(each, ast.Name)})

    def unplayed(self, program: Program) -> list[str]:
        """The classes that no call of `play` names. A test may load only some classes, which is no mistake."""
        used = {base.__name__ for kind in program.classes for base in kind.__mro__}.union(*self.played)
        modules = modules_of(program.classes) if self.played else []
        found = [each for module in modules for each in module.values() if isinstance(each, type(Actor))]
        return [name for name in dict.fromkeys(each.__name__ for each in found) if name in self.classes.keys() - used]


class _Method:
    def __init__(
        self, kind: type[Actor], stage: type[Actor], name: str, definition: ast.FunctionDef, source: Source
    ) -> None:
        self._kind, self._stage, self._name, self._definition, self._source = kind, stage, name, definition, source
        self._nodes = list(ast.walk(definition))
        self._own, self._shared = _data_of(kind), _data_of(stage)

    def lints(self) -> Iterator[Lint]:
        yield from self._without_hat()
        yield from self._locals()
        # `+=` on a missing attribute raises an error that explains itself.
        changed = {node.target for node in self._nodes if isinstance(node, ast.AugAssign)}
        for node in self._nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node not in changed:
                yield from self._assignment(node)
            elif isinstance(node, ast.Expr):
                yield from self._statement(node.value)
            elif isinstance(node, ast.If | ast.While):
                yield from self._condition(node.test)
            elif isinstance(node, ast.Call):
                yield from self._arguments(node)
            elif isinstance(node, ast.Compare):
                yield from _answer_as_number(node)

    def check_menus(self, menus: Menus, file: str) -> None:
        for node in self._nodes:
            if isinstance(node, ast.Call) and isinstance(block := node.func, ast.Attribute):
                slots = MENUS.get(block.attr, ()) if _path(block.value) == "self" else ()
                for menu, argument in zip(slots, node.args, strict=False):
                    if menu and isinstance(argument, ast.Constant) and isinstance(argument.value, str):
                        menus.check(menu, argument.value, place_in(file, argument.lineno))

    def _without_hat(self) -> Iterator[Lint]:
        member, name = members_of(self._kind)[self._name], self._name
        is_used = hats_of(member) or name in self._source.read or name[0] == "_"
        if not is_used and len(self._definition.args.args) <= 1:
            hint = tr(
                "Put a hat such as @when_flag_clicked on the line above it, or call it with self.{name}().", name=name
            )
            yield Lint(
                self._definition, titled("no-hat", '"{name}" never runs, because it has no hat', name=name), hint
            )

    def _locals(self) -> Iterator[Lint]:
        """Finds assignments that lack the `self.` or `self.stage.` that was probably meant."""
        names = [node for node in self._nodes if isinstance(node, ast.Name)]
        read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        changed = {_path(node.target) for node in self._nodes if isinstance(node, ast.AugAssign)}
        attributes = {node.attr for node in self._nodes if isinstance(node, ast.Attribute)}
        others = {name for node in self._nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
        for node in self._nodes:
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
                name = target.id
                is_data = name in self._own or name in self._shared
                is_lost = name not in read or (is_data and name in changed and name not in attributes)
                if is_lost and name not in others and (is_data or name in SETTABLE):
                    path = f"self.stage.{name}" if name in self._shared - self._own else f"self.{name}"
                    title = titled(
                        "accidental-local",
                        'this makes a new "{name}", which lasts only as long as this method',
                        name=name,
                    )
                    yield Lint(node, title, tr('Did you mean "{meant}"?', meant=path))

    def _assignment(self, target: ast.Attribute) -> Iterator[Lint]:
        owner, name = _path(target.value), target.attr
        if owner not in ("self", "self.stage"):
            return
        kind = self._kind if owner == "self" else self._stage
        if name in RESERVED and inspect.isfunction(getattr(Actor, name, None)):
            yield Lint(
                target,
                titled("block-replaced", 'this replaces the block "{name}"', name=name),
                tr("To use the block, write {owner}.{name}(...).", owner=owner, name=name),
            )
        elif hasattr(kind, name):
            return
        elif name in self._shared:
            hint = tr(
                'For the stage\'s, write "self.stage.{name}". For one of its own, declare it in this class too.',
                name=name,
            )
            yield Lint(
                target,
                titled("second-variable", 'this makes a second "{name}", and leaves the stage\'s as it is', name=name),
                hint,
            )
        elif name not in self._source.read:
            paths = {each: f"self.stage.{each}" for each in self._shared}
            paths |= {each: f"self.{each}" for each in (*self._own, *SETTABLE)}
            paths |= {each: f"{owner}.{each}" for each in self._source.read & self._stored_names() - paths.keys()}
            close = similar(name, paths)
            meant = tr('Did you mean "{meant}"?', meant=paths[close]) if close else ""
            if hint := tr(ATTRIBUTE_HINTS[name]) if name in ATTRIBUTE_HINTS else meant:
                yield Lint(target, titled("unread-attribute", 'nothing ever reads "{name}"', name=name), hint)

    def _stored_names(self) -> set[str]:
        nodes = (node for each in self._source.definitions.values() for node in ast.walk(each))
        return {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}

    def _statement(self, value: ast.expr) -> Iterator[Lint]:
        if self._method_named(value):
            yield Lint(value, titled("no-effect", "this line does nothing"), tr(NEEDS_BRACKETS))
        elif isinstance(value, ast.Call) and inspect.isgeneratorfunction(method := self._method_named(value.func)):
            yield Lint(
                value,
                titled("no-effect", 'this line does nothing, because "{name}" has a "yield"', name=method.__name__),
                tr(NO_YIELD),
            )
        elif isinstance(value, ast.Compare | ast.BinOp):
            yield Lint(
                value,
                titled("no-effect", "this line does nothing"),
                tr('To change something, use "=" or "+=", as in self.x += 10.'),
            )

    def _arguments(self, call: ast.Call) -> Iterator[Lint]:
        block = _path(call.func).removeprefix("self.") if _path(call.func).startswith("self.") else ""
        for takes_number, argument in zip(NUMBER_SLOTS.get(block, ()), call.args, strict=False):
            if isinstance(argument, ast.Constant) and isinstance(text := argument.value, str):
                if takes_number and isnan(parse_number(text)):
                    title = titled("text-as-number", '"{text}" is not a number, so it counts as 0', text=text)
                    method = getattr(Actor, block)
                    line = f"self.{block}({', '.join(list(inspect.signature(method).parameters)[1:])})"
                    yield Lint(call, title, tr("{english} Write it as: {line}", english=method.__doc__, line=line))
                elif block == "key_pressed" and text.lower() in ("esc", "escape"):
                    yield Lint(
                        call,
                        titled("escape-key", "only a hat can notice the Esc key"),
                        tr('Use @when_key_pressed("escape").'),
                    )

    def _condition(self, test: ast.expr) -> Iterator[Lint]:
        if isinstance(test, ast.BoolOp | ast.UnaryOp):
            for part in test.values if isinstance(test, ast.BoolOp) else [test.operand]:
                yield from self._condition(part)
        elif self._method_named(test):
            yield Lint(test, titled("always-true", "this is always true"), tr(NEEDS_BRACKETS))

    def _method_named(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute) and _path(node.value) == "self":
            if node.attr in REPLACEABLE and node.attr in self._stored_names():
                return None
            member = getattr(self._kind, node.attr, None)
            return inspect.unwrap(member) if callable(member) else None
        return None


def _answer_as_number(comparison: ast.Compare) -> Iterator[Lint]:
    sides = [comparison.left, comparison.comparators[0]]
    numbers = [side.value for side in sides if isinstance(side, ast.Constant) and type(side.value) in (int, float)]
    is_sum = any(isinstance(side, ast.BinOp) and isinstance(side.op, ast.Sub | ast.Div) for side in sides)
    is_answer = any(_path(side.func if isinstance(side, ast.Call) else side) in _ANSWERS for side in sides)
    if is_answer and (numbers or is_sum) and isinstance(comparison.ops[0], ast.Eq | ast.NotEq):
        hint = tr('Compare it with text, as in self.answer == "12", or make a number of it with int(self.answer).')
        yield Lint(comparison, titled("answer-as-number", "an answer is text, so it never equals a number"), hint)


_ANSWERS = ("self.answer", "self.ask", "input")


def _data_of(kind: type[Actor]) -> set[str]:
    return {*declared(kind, Variable).values(), *declared(kind, List).values()}


def _path(node: ast.expr) -> str:
    """A dotted name such as "self.stage.score", or "" for any other expression."""
    if isinstance(node, ast.Attribute):
        return f"{_path(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
