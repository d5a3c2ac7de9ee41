"""Lets Python call a translated function, as one of its own built-in functions."""

from collections.abc import Callable
from typing import Any

from blockvm.compilable import REPLACEMENTS
from blockvm.interpreter.native.library import externals, objects
from blockvm.interpreter.native.library.layout import MAX_CONSTANTS, List, State
from blockvm.interpreter.native.translator.kinds import Typed, Untranslatable, fields_of, typed, types_of
from blockvm.interpreter.native.translator.module import Module, Translated
from blockvm.interpreter.native.translator.values import Values


def wrap(module: Module, function: Callable[..., Any], without_lock: bool = False) -> str:
    """Returns the wrapper's symbol. Its `self` must be an `array` that holds the state and the constants."""
    callee = module.function(REPLACEMENTS.get(function, function))
    symbol = f"call.{callee.symbol}"
    writer = Values(module, objects.finish, Translated(symbol, [], object))
    code = writer.code
    code.emit(f"%state = bitcast {writer.field(typed(List, '%owner'), 'items')} to ptr")
    kept = writer.call(objects.retired_count, [])
    given = (
        writer.load(typed(object, code.offset("%given", 8 * index)), object) for index in range(len(callee.parameters))
    )
    arguments = [*map(writer.from_object, given, callee.parameters)]
    if without_lock:
        if callee.calls_python or callee.result is not None:
            raise Untranslatable(f"{function.__qualname__} needs the interpreter lock")
        # Each thread burns fuel in its own copy of the state.
        size = fields_of(State)[""][0] + 8 * MAX_CONSTANTS
        copy = typed(object, code.alloca(f"[{size // 8} x i64]"))
        writer.call(externals.memmove, [copy, typed(object, "%state"), writer.literal(size)])
        thread = writer.call(externals.PyEval_SaveThread, [])
        code.emit(f"call void @{callee.symbol}({', '.join(map(str, [copy, *arguments]))})")
        writer.call(externals.PyEval_RestoreThread, [thread])
        result = Typed(None)
    else:
        listed = ", ".join(["ptr %state", *map(str, arguments)])
        result = Typed(
            callee.result, tuple(code.call(f"@{callee.symbol}", listed, types_of(callee.result), " noinline"))
        )
    pair = writer.as_pair(writer.literal(None) if result.kind is None else result)
    code.emit(f"ret {writer.call(objects.finish, [pair, kept])}")
    module.wrappers.append(code.text(f"ptr @{symbol}(ptr %owner, ptr %given, i64 %count) nounwind"))
    return symbol
