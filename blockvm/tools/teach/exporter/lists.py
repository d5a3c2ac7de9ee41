"""Writes list blocks, with Python's own operations where they mean the same, and `List`'s methods elsewhere."""

from collections.abc import Callable
from typing import Any

from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import to_units
from blockvm.tools.teach.exporter import strings
from blockvm.tools.teach.exporter.bounds import POSITIONS, empties
from blockvm.tools.teach.exporter.code import Code, Precedence, called, contained, negated
from blockvm.tools.teach.exporter.facts import Kind, equality_agrees
from blockvm.tools.teach.exporter.loops import list_measured_by, whole_constant
from blockvm.tools.teach.exporter.returns import order_matters
from blockvm.tools.teach.exporter.traversal import list_in
from blockvm.tools.teach.exporter.uses import Use
from blockvm.tools.teach.exporter.writer import Writer, index_of

METHODS: dict[Callable[..., Any], str] = {
    data.item_of: "item",
    data.add_to: "append",
    data.delete_of: "delete",
    data.list_contains: "contains",
}
"""Any other method has the name of its behaviour."""
POSITION_WORDS = {"last", "random", "any", "all"}


def write(writer: Writer, application: ir.Apply, items: ir.List) -> Code:
    function, name = application.behaviour.function, writer.value(items).text
    others = [each for each in application.arguments if each is not items]
    if function is data.length_of_list:
        return Code(f"len({name})")
    if empties(application):
        return Code(f"{name}.clear()")
    if function in POSITIONS and (index := _index(writer, application, items)):
        if function is data.item_of:
            return Code(f"{name}[{index}]")
        if function is data.delete_of:
            return Code(f"{name}.pop()" if index == "-1" else f"del {name}[{index}]")
        if function is data.replace_item:
            return Code(f"{name}[{index}] = {writer.value(others[1]).text}")
        return called(f"{name}.insert", Code(index), writer.value(others[0]))
    if function is data.list_contains and (code := _contains(writer, others[0], items)):
        return code
    if function is data.contents and (separator := _separator(writer, items)) is not None:
        texts = name if writer.facts.of(items).only(Kind.STRING) else f"map(str, {name})"
        return Code(f'"{separator}".join({texts})')
    is_position = writer.plain and function is data.item_number and Use.COMPARED not in writer.uses.of[application]
    if is_position and equality_agrees(writer.facts.of(others[0]), writer.facts.of(items)):
        return Code(f"{name}.index({writer.value(others[0]).text}) + 1", Precedence.SUM)
    return called(f"{name}.{METHODS.get(function, function.__name__)}", *map(writer.value, others))


def holds_python_values(writer: Writer, items: ir.List) -> bool:
    """Whether items can be indexed directly. Empty text must go through `item`, so that it counts as 0."""
    return writer.plain or Kind.BLANK not in writer.facts.of(items).kinds


def item_or_zero(writer: Writer, reading: ir.Expression) -> Code | None:
    """Adding 0 to an item shows that its author expects it to be missing at times."""
    match reading:
        case ir.Apply(ir.Behaviour(data.item_of), [position, items]) if writer.facts.of(items).only(Kind.COUNTABLE):
            return Code(f"{writer.value(items).text}.item({writer.value(position).text}) or 0", Precedence.OR)
    return None


def membership(writer: Writer, comparison: object, first: ir.Expression, second: ir.Expression) -> Code | None:
    """Writes `item # of x in list > 0` as `x in list`."""
    is_search = isinstance(first, ir.Apply) and first.behaviour.function is data.item_number
    if not isinstance(first, ir.Apply) or not is_search or whole_constant(second) != 0:
        return None
    items = list_in(first)
    if comparison is operators.less_than or not items or not (code := _contains(writer, first.arguments[0], items)):
        return None
    return negated(code) if comparison is operators.equals else code


def _index(writer: Writer, application: ir.Apply, items: ir.List) -> str | None:
    function = application.behaviour.function
    position, name = application.arguments[POSITIONS[function]], writer.value(items).text
    word, facts, inserts = ir.constant_text(position), writer.facts.of(position), function is data.insert_at
    # Python would evaluate the position after the new item, or the list's length before it.
    others = [each for each in application.arguments if each is not items or (inserts and word in POSITION_WORDS)]
    if order_matters(others):
        return None
    if not writer.plain:
        # `pick random` draws no random number when its ends are equal, but the item "random" always does.
        is_named = word == "last" or (word in ("random", "any") and writer.in_range.get(application, 0) > 1)
        is_whole = is_named or whole_constant(position) is not None or facts.only(Kind.INT)
        # Python evaluates the new item before the position, which would reorder the random numbers.
        draws = sum(map(ir.has_effects, application.arguments)) + (word in ("random", "any")) > 1
        is_full = inserts and items in writer.facts.scratch_typed
        if (
            application not in writer.in_range
            or not is_whole
            or draws
            or is_full
            or not holds_python_values(writer, items)
        ):
            return None
    if word == "last":
        return f"len({name})" if inserts else "-1"
    if word in ("random", "any"):
        return f"self.pick_random(0, len({name}){'' if inserts else ' - 1'})"
    if list_measured_by(position) is items and not inserts:
        return "-1"
    if (word is not None and (whole_constant(position) or 0) < 1) or POSITION_WORDS & (facts.words or set()):
        return None
    return index_of(writer, position)


def _separator(writer: Writer, items: ir.List) -> str | None:
    """Scratch joins the items with spaces, unless each is one letter."""
    facts = writer.facts.of(items)
    if not facts.only(Kind.INT | Kind.STRING) or (Kind.BLANK in facts.kinds and not writer.plain):
        return None
    if facts.words is None:
        parts = [part for value in writer.uses.inflows.get(items, ()) for part in ir.parts_of(value)]
        has_letters = any(
            isinstance(each, ir.Apply) and each.behaviour.function is operators.letter_of for each in parts
        )
        return " " if writer.plain and not has_letters else None
    letters = {len(to_units(word)) == 1 for word in facts.words} | ({False} if Kind.INT in facts.kinds else set())
    return None if len(letters) > 1 else "" if True in letters else " "


def _contains(writer: Writer, item: ir.Expression, items: ir.List) -> Code | None:
    wanted, held, name = writer.facts.of(item), writer.facts.of(items), writer.value(items)
    if equality_agrees(wanted, held):
        return contained(writer.value(item), name)
    if writer.plain and held.only(Kind.COUNTABLE):
        return contained(writer.number(item), name)
    if held.only(Kind.STRING if writer.plain else Kind.WORD) and (text := strings.in_lower_case(writer, item)):
        is_lower = held.words is not None and all(word == word.lower() for word in held.words)
        return contained(text, name if is_lower else Code(f"map(str.lower, {name.text})"))
    return None
