"""Writes the iterable of a `for`: a `range`, list or string where that means the same, or else an API function."""

from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter import lists, nodes, strings
from blockvm.tools.teach.exporter.code import Code, Precedence, called
from blockvm.tools.teach.exporter.facts import Kind
from blockvm.tools.teach.exporter.loops import whole_constant
from blockvm.tools.teach.exporter.traversal import list_in
from blockvm.tools.teach.exporter.writer import Writer


def write(writer: Writer, values: ir.Apply) -> Code:
    if values.behaviour.function is nodes.counting:
        return _counting(writer, *values.arguments)
    if items := list_in(values):
        name = writer.value(items)
        return (
            name
            if values in writer.in_range and lists.holds_python_values(writer, items)
            else Code(f"{name.text}.each()")
        )
    [text] = values.arguments
    is_same = writer.plain or strings.is_single_unit(writer.facts.of(text))
    return (is_same and strings.as_str(writer, text)) or writer.imported("letters_of", writer.text(text))


def _counting(writer: Writer, start: ir.Expression, end: ir.Expression, step: ir.Expression) -> Code:
    first, last, stride = (writer.facts.operand(each) for each in (start, end, step))
    known, is_whole = whole_constant(step), (first | last | stride).only(Kind.WHOLE)
    if is_whole and (known or (stride.nonzero and stride.positive)):
        arguments = [writer.number(start), _moved(writer, end, -1 if (known or 1) < 0 else 1), writer.number(step)]
        if known == 1 and isinstance(step, ir.Constant):
            arguments = arguments[arguments[0].text == "0" : 2]
        return called("range", *arguments)
    ends = [writer.number(each) if isinstance(each, ir.Constant) else writer.value(each) for each in (start, end)]
    if known == 1 and (lowest := whole_constant(start)) is not None and lowest < 1 and not writer.plain:
        # Subtracting the start from a fractional end could round it up.
        ends[1] = writer.imported("floor", ends[1])
    # `inclusive_range` allows for rounding errors only if the step is a float, so pass one where .blk would allow.
    by = writer.number(step, as_float=not (known or is_whole or stride.only(Kind.FLOAT)))
    return writer.imported("inclusive_range", *ends, *[by] * (by.text != "1"))


def _moved(writer: Writer, end: ir.Expression, by: int) -> Code:
    """Adds `by` to the end, since `range` excludes its stop."""
    if isinstance(end, ir.Constant) and (number := whole_constant(end)) is not None:
        return Code(str(number + by))
    if isinstance(end, ir.Apply) and end.behaviour.function in (operators.add, operators.subtract):
        left, right = end.arguments
        sign = 1 if end.behaviour.function is operators.add else -1
        if isinstance(right, ir.Constant) and (number := whole_constant(right)) is not None:
            end, by = left, by + sign * number
    code = writer.number(end)
    return Code(f"{code.within(Precedence.SUM)} {'+' if by > 0 else '-'} {abs(by)}", Precedence.SUM) if by else code
