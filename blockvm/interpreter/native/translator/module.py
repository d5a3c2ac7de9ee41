"""Collects translated functions into one LLVM module. A generic one is specialised for each list of argument types."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from blockvm.interpreter.native.assembly import returned
from blockvm.interpreter.native.translator.kinds import Kind, Untranslatable, kind_of, specialised, types_of

Constant = tuple[str, Any]
"""The name of a module and a dotted name within it, or an empty name and a literal."""


@dataclass
class Translated:
    symbol: str
    parameters: list[Kind]
    result: Kind
    may_fail: bool = False
    """The function may return early, because a call of Python has raised an error."""
    calls_python: bool = False
    """The function calls Python, if only through a primitive, and so needs the interpreter lock."""
    header: str = ""
    body: Callable[[str], str] | None = None


class Module:
    def __init__(self, translate: Callable[["Module", Callable[..., Any], Translated], None]) -> None:
        self.constants: list[Constant] = []
        self.declarations: dict[str, str] = {}
        self.functions: dict[tuple[object, ...], Translated] = {}
        self.exported: set[str] = set()
        self.wrappers: list[str] = []
        self._translate = translate

    def function(self, function: Callable[..., Any], arguments: Sequence[Kind] | None = None) -> Translated:
        declared = parameter_kinds(function)
        if arguments is not None and len(arguments) != len(declared):
            raise Untranslatable(f"{function.__qualname__} takes {len(declared)} arguments")
        is_generic = arguments and not hasattr(function, "primitive")
        parameters = [*map(specialised, declared, arguments if arguments and is_generic else [object] * len(declared))]
        if translated := self.functions.get(key := (function, *parameters)):
            if translated.body is None:
                raise Untranslatable(f"{function.__qualname__} calls itself")
            return translated
        name = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}.{len(self.functions)}"
        translated = self.functions[key] = Translated(name, parameters, result_kind(function))
        self._translate(self, function, translated)
        return translated

    def constant(self, constant: Constant) -> int:
        """A constant's index. Constants are compared by `repr`, so that True and 1 differ."""
        known = [repr(each) for each in self.constants]
        if repr(constant) not in known:
            self.constants.append(constant)
            return len(known)
        return known.index(repr(constant))

    def declare(self, symbol: str, parameters: Sequence[Kind], result: Kind, attributes: str = "") -> None:
        listed = ", ".join(each for kind in parameters for each in types_of(kind))
        self.declarations[symbol] = f"declare {returned(types_of(result))} @{symbol}({listed}) nounwind {attributes}"

    def text(self) -> str:
        definitions = [
            each.body(each.header if each.symbol in self.exported else f"internal {each.header}")
            for each in self.functions.values()
            if each.body
        ]
        return "\n".join([*self.declarations.values(), *definitions, *self.wrappers])


def parameter_kinds(function: Callable[..., Any]) -> list[Kind]:
    annotations, kinds = inspect.get_annotations(function), []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
            raise Untranslatable(f"{function.__qualname__} has the unusual parameter {name}")
        if name == "self":
            kinds.append(getattr(sys.modules[function.__module__], function.__qualname__.partition(".")[0]))
        elif name in annotations:
            kinds.append(kind_of(annotations[name], function.__module__))
        else:
            raise Untranslatable(f"{name} of {function.__qualname__} has no annotation")
    return kinds


def result_kind(function: Callable[..., Any]) -> Kind:
    if not inspect.isfunction(function) or "return" not in (annotations := inspect.get_annotations(function)):
        raise Untranslatable(f"nothing says what {getattr(function, '__qualname__', function)} returns")
    kind = kind_of(annotations["return"], function.__module__)
    return object if kind is Any and (hasattr(function, "primitive") or hasattr(function, "external")) else kind
