"""Translates Python's statements, and so a whole function."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from blockvm.interpreter.native.assembly import returned
from blockvm.interpreter.native.library import lists, objects
from blockvm.interpreter.native.translator.expressions import Expressions
from blockvm.interpreter.native.translator.kinds import (
    Container,
    Record,
    Typed,
    Untranslatable,
    fields_of,
    is_layout,
    kind_of,
    record_of,
    specialised,
    typed,
    types_of,
)
from blockvm.interpreter.native.translator.module import Module, Translated, parameter_kinds


def translate(module: Module, function: Callable[..., Any], translated: Translated) -> None:
    Statements(module, function, translated).write()


class Statements(Expressions):
    def write(self) -> None:
        lines, self._first_line = inspect.getsourcelines(self.function)
        [definition] = ast.parse(textwrap.dedent("".join(lines))).body
        assert isinstance(definition, ast.FunctionDef)
        self._loops: list[tuple[str, str]] = []
        """Where `continue` and `break` go."""
        translated, parameters = self.translated, ["ptr %state"]
        for name, kind in zip(inspect.signature(self.function).parameters, translated.parameters, strict=True):
            value = Typed(kind, tuple(f"%{name}.{index}" for index in range(len(types_of(kind)))))
            self.assign_local(name, value)
            parameters.append(str(value))
        self.body(definition.body)
        if translated.result is not None and not _always_leaves(definition.body):
            raise Untranslatable(f"{self.function.__qualname__} may end without a result")
        self.code.emit("ret void" if translated.result is None else "unreachable")
        self.code.begin("failed")
        self._return(self.dummy_result(translated.result))
        self.code.emit("unreachable")
        # Tuples stay in registers only if the functions that they pass through are inlined.
        kinds = *parameter_kinds(self.function), translated.result
        is_inlined = hasattr(self.function, "primitive") or any(
            kind is Any or isinstance(kind, Record) for kind in kinds
        )
        inlining = "noinline" if hasattr(self.function, "noinline") else "alwaysinline" * is_inlined
        translated.header = (
            f"{returned(types_of(translated.result))} @{translated.symbol}({', '.join(parameters)}) nounwind {inlining}"
        )
        translated.body = self.code.text

    def body(self, statements: list[ast.stmt]) -> None:
        with self.assuming({}):
            for statement in statements:
                try:
                    self.statement(statement)
                except (Untranslatable, ValueError, KeyError) as error:
                    if hasattr(error, "__notes__"):
                        raise
                    refusal = Untranslatable(str(error))
                    place = f"{self.function.__code__.co_filename}:{self._first_line + statement.lineno - 1}"
                    refusal.add_note(f"{place}: {ast.unparse(statement).splitlines()[0]}")
                    raise refusal from None

    def statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as source):
                kind = kind_of(ast.unparse(annotation), self.function.__module__)
                self.assign_local(name, self.convert(self.value(source), kind))
            case ast.AugAssign(target, operator, source) if not _has_effects(target):
                self.assign(target, self.arithmetic(self.value(target), operator, self.value(source)))
            case ast.Delete([ast.Subscript(owner, index)]):
                self.call(lists.delete, [self._list(owner), self.value(index)])
            case ast.If():
                self._branch(statement)
            case ast.While(test, body, []):
                self._loop(lambda: self.test(test), lambda: None, body, lambda: None)
            case ast.For(orelse=[]):
                self._for(statement)
            case ast.Continue() | ast.Break():
                self.code.terminate(f"br label %{self._loops[-1][isinstance(statement, ast.Break)]}")
            case ast.Return(source):
                self._return(self.value(source) if source else Typed(None))
            case _:
                raise Untranslatable(f"{type(statement).__name__} is not known in this form")

    def assign(self, target: ast.expr, value: Typed) -> None:
        match target:
            case ast.Name(name):
                self.assign_local(name, value)
            case ast.Tuple(targets):
                for each, part in zip(targets, self.unpack(value, len(targets)), strict=True):
                    self.assign(each, part)
            case ast.Attribute(source, name):
                if is_layout((owner := self.value(source)).kind):
                    offset, kind = fields_of(owner.kind)[name]
                    self.store(typed(object, self.code.offset(owner.only, offset)), kind, value)
                else:
                    self.store_object(*self.slot(owner, name), value)
            case ast.Subscript(source, index):
                owner = self.value(source)
                store = self.store_object if isinstance(owner.kind, Container) else self.store
                store(self.place_of(owner, self.value(index)), owner.kind.item, value)
            case _:
                raise Untranslatable(f"{type(target).__name__} cannot be assigned to")

    def _return(self, value: Typed) -> None:
        translated = self.translated
        # The first `return` decides whatever the annotation leaves as `Any`.
        translated.result = specialised(translated.result, value.kind)
        types, registers = types_of(translated.result), self.convert(value, translated.result).registers
        whole = registers[0] if len(registers) == 1 else "poison" if registers else ""
        for index, (each, register) in enumerate(zip(types, registers, strict=True) if len(types) > 1 else ()):
            whole = self.code.assign(f"insertvalue {returned(types)} {whole}, {each} {register}, {index}")
        self.code.terminate(f"ret {returned(types)} {whole}")

    def _branch(self, branch: ast.If) -> None:
        code, narrowings = self.code, self.narrowed_by(branch.test)
        yes, no, end = code.label(), code.label(), code.label()
        code.branch(self.test(branch.test).only, yes, no)
        for label, narrowing, body in zip((yes, no), narrowings, (branch.body, branch.orelse), strict=True):
            code.begin(label)
            with self.assuming(narrowing):
                self.body(body)
            code.jump(end)
        code.begin(end)
        if _always_leaves(branch.body):
            self.narrow(narrowings[1])

    def _loop(
        self, test: Callable[[], Typed], start: Callable[[], None], body: list[ast.stmt], step: Callable[[], None]
    ) -> None:
        code = self.code
        again, onward, done = code.label(), code.label(), code.label()
        code.jump(again)
        code.begin(again)
        code.guard(test().only, done, "")
        start()
        self._loops.append((onward, done))
        self.body(body)
        self._loops.pop()
        code.jump(onward)
        code.begin(onward)
        step()
        code.jump(again)
        code.begin(done)

    def _for(self, loop: ast.For) -> None:
        counter, stride = self.code.label(), 1
        item: Callable[[Typed], Typed]
        end: Callable[[], Typed]
        match loop.iter:
            case ast.Call(ast.Name("range"), [_] | [_, _] | [_, _, _] as bounds, []):
                values = [self.convert(each, int) for each in self.values(bounds)]
                first, last = values[:2] if len(values) > 1 else (self.literal(0), values[0])
                stride = int(values[2].only) if len(values) == 3 else 1
                item, end = lambda index: index, lambda: last
            case ast.Call(ast.Name("enumerate"), [source, start], []):
                items, first, offset = self._list(source), self.literal(0), self.value(start)
                item, end = (
                    lambda index: record_of([self.arithmetic(index, ast.Add(), offset), self.item_at(items, index)]),
                    lambda: self.length(items),
                )
            case source:
                items, first = self._list(source), self.literal(0)
                item, end = lambda index: self.item_at(items, index), lambda: self.length(items)
        if stride < 1:
            raise Untranslatable("a range must go up")

        def index() -> Typed:
            return self._local(counter)

        # Work that grows with a list or a picture burns fuel to match, so that a loop of it still gives way in time.
        rounds = self.arithmetic(end(), ast.Sub(), first)
        self.call(objects.burn, [self.get(int, f"call i64 @llvm.smax.i64({rounds}, i64 0)")])
        self.assign_local(counter, first)
        self._loop(
            lambda: self.comparison(index(), ast.Lt(), end()),
            lambda: self.assign(loop.target, item(index())),
            loop.body,
            lambda: self.assign_local(counter, self.get(int, f"add nsw {index()}, {stride}")),
        )

    def _list(self, node: ast.expr) -> Typed:
        items = self.value(node)
        if not (isinstance(items.kind, Container) and items.kind.origin is list):
            raise Untranslatable(f"{items.kind} is not a list")
        return items


def _always_leaves(body: list[ast.stmt]) -> bool:
    match body:
        case [*_, ast.Return() | ast.Continue() | ast.Break()]:
            return True
        case [*_, ast.While(ast.Constant(True)) as loop]:
            return not any(isinstance(node, ast.Break) for node in ast.walk(loop))
        case [*_, ast.If(_, then, otherwise)]:
            return _always_leaves(then) and _always_leaves(otherwise)
    return False


def _has_effects(target: ast.expr) -> bool:
    """Whether evaluating a target twice, as `+=` does here, could matter."""
    return any(isinstance(node, ast.Call) and ast.unparse(node) != "state()" for node in ast.walk(target))
