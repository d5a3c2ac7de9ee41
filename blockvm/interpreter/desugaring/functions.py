"""Constants become their values, and `min` and `max` become calls of a custom block."""

from blockvm.interpreter.blocks.language import CONSTANT, MAX, MIN
from blockvm.interpreter.desugaring.making import FreshNames, argument, branch, call, definition, operation, placed
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal, Script, Target

_CHOICES = {MIN: ("min", "operator_lt"), MAX: ("max", "operator_gt")}


def replace_functions(target: Target) -> None:
    codes: dict[str, str] = {}
    for block in target.blocks():
        for name, inner in block.inputs.items():
            if isinstance(inner, Block) and inner.opcode == CONSTANT:
                block.inputs[name] = _value_of(inner)
            elif isinstance(inner, Block) and inner.opcode in _CHOICES:
                if inner.opcode not in codes:
                    codes[inner.opcode] = FreshNames(target.definitions()).make(_CHOICES[inner.opcode][0], " %s %s")
                sides = [inner.inputs.get(side, "") for side in ("NUM1", "NUM2")]
                [block.inputs[name]] = placed([call(codes[inner.opcode], sides)], inner.place)
    target.scripts += [_chooser(code, _CHOICES[opcode][1]) for opcode, code in codes.items()]


def _value_of(constant: Block) -> Block | Literal:
    """No slot of Scratch's holds a boolean, but a comparison gives one."""
    value = constant.inputs.get("VALUE", "")
    if isinstance(value, bool):
        [value] = placed([operation("operator_equals", str(int(value)), "1")], constant.place)
    return to_text(value) if isinstance(value, float) else value


def _chooser(code: str, comparison: str) -> Script:
    a, b = (Block("procedures_return", {"VALUE": argument(name)}) for name in "ab")
    return definition(code, ["a", "b"], [branch(operation(comparison, argument("b"), argument("a")), [b]), a])
