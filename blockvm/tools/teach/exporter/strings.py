"""Writes text blocks with Python's own operations, where they mean the same."""

from blockvm.interpreter.blocks import operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import from_units, to_text
from blockvm.tools.teach.exporter.code import Code, Precedence, called, contained
from blockvm.tools.teach.exporter.facts import Facts, Kind
from blockvm.tools.teach.exporter.returns import order_matters
from blockvm.tools.teach.exporter.text import escaped, quoted
from blockvm.tools.teach.exporter.writer import Writer, index_of

FLOAT_FORMAT = ".15g"
"""Formats 3.0 as 3, as Scratch does."""


def write(writer: Writer, application: ir.Apply) -> Code | None:
    function, arguments = application.behaviour.function, application.arguments
    if function is operators.join:
        return _join(writer, application)
    if function is operators.length_of:
        # Scratch counts an emoji as two letters.
        is_same = writer.plain or is_single_unit(writer.facts.of(arguments[0]))
        return called("len", text) if is_same and (text := as_str(writer, arguments[0])) else None
    if function is operators.letter_of and writer.plain:
        if order_matters(arguments):
            letter = called("str", writer.imported("letter_of", *map(writer.value, arguments)))
        else:
            text = as_str(writer, arguments[1]) or writer.imported("to_text", writer.value(arguments[1]))
            letter = Code(f"{text.within(Precedence.ATOM)}[{index_of(writer, arguments[0])}]")
        return called("int", letter) if writer.facts.is_number(application) else letter
    if function is operators.text_contains and (writer.plain or is_single_unit(writer.facts.of(arguments[1]))):
        whole, part = (in_lower_case(writer, each) for each in arguments)
        return contained(part, whole) if whole and part and not order_matters(arguments) else None
    return None


def is_single_unit(facts: Facts) -> bool:
    """Whether it certainly has no character, such as an emoji, that takes two UTF-16 units."""
    return facts.words is not None and all(max(word, default="") < "\ud800" for word in facts.words)


def starts_with(text: ir.Expression, starts: tuple[str, ...]) -> bool:
    while isinstance(text, ir.Apply) and text.behaviour.function is operators.join:
        text = text.arguments[0]
    return (ir.constant_text(text) or "").startswith(starts)


def as_str(writer: Writer, expression: ir.Expression) -> Code | None:
    """The expression as a `str`, if Python formats it as Scratch does."""
    facts = writer.facts.of(expression)
    if isinstance(expression, ir.Constant) or facts.only(Kind.STRING):
        return writer.text(expression)
    if facts.only(Kind.STRING | Kind.INT | Kind.NUMERAL):
        return called("str", writer.value(expression))
    if writer.plain and facts.only(Kind.INT | Kind.FLOAT) and (part := _fstring_part(writer, expression)):
        return Code(f'f"{part}"')
    return None


def in_lower_case(writer: Writer, expression: ir.Expression) -> Code | None:
    if isinstance(expression, ir.Constant):
        return Code(quoted(from_units(to_text(expression.value).lower())))
    words, text = writer.facts.of(expression).words, as_str(writer, expression)
    if not text or (words is not None and all(word == word.lower() for word in words)):
        return text
    return Code(f"{text.within(Precedence.ATOM)}.lower()")


def comparable(writer: Writer, first: ir.Expression, second: ir.Expression) -> tuple[Code, Code] | None:
    """Two strings for `==`, if Scratch's = would compare the sides as text, as it does unless both are numbers."""
    facts = [writer.facts.of(first), writer.facts.of(second)]
    has_word = any(each.only(Kind.WORD | Kind.BLANK) for each in facts)
    # Whole numbers are compared as digits, so that an answer that is no number is just unequal, and no error.
    if not (has_word or (writer.plain and all(each.only(Kind.STRING | Kind.INT) for each in facts))):
        return None
    has_case = all(each.words is None or any(w.lower() != w.upper() for w in each.words) for each in facts)
    left, right = (in_lower_case(writer, each) if has_case else as_str(writer, each) for each in (first, second))
    return (left, right) if left and right else None


def _join(writer: Writer, application: ir.Apply) -> Code:
    parts, pending = list[ir.Expression](), list[ir.Expression]([application])
    while pending:
        if isinstance(part := pending.pop(), ir.Apply) and part.behaviour.function is operators.join:
            pending += reversed(part.arguments)
        else:
            parts.append(part)
    if all(isinstance(part, ir.Constant) for part in parts):
        return Code(quoted(from_units("".join(ir.constant_text(part) or "" for part in parts))))
    # `join` enforces the limit on text length, which a string that keeps doubling would pass.
    may_double = application in writer.uses.destinations and sum(_may_grow(writer, part) for part in parts) > 1
    if (writer.plain or not may_double) and all(_formats_alike(writer, part) for part in parts):
        pieces = [_fstring_part(writer, part) for part in parts]
        if None not in pieces:
            return Code(f'f"{"".join(filter(None, pieces))}"')
    return writer.imported("join", *map(writer.text, parts))


def _may_grow(writer: Writer, part: ir.Expression) -> bool:
    is_short = isinstance(part, ir.Apply) and part.behaviour.function in (operators.letter_of, sensing.answer)
    return not is_short and writer.facts.of(part).words is None


def _formats_alike(writer: Writer, part: ir.Expression) -> bool:
    facts = writer.facts.of(part)
    is_letter = isinstance(part, ir.Apply) and part.behaviour.function is operators.letter_of
    is_number = writer.plain and facts.only(Kind.INT | Kind.FLOAT)
    return isinstance(part, ir.Constant) or is_letter or is_number or facts.only(Kind.INT | Kind.STRING | Kind.NUMERAL)


def _fstring_part(writer: Writer, part: ir.Expression) -> str | None:
    """Before Python 3.12, an f-string's expression can hold neither a backslash nor the enclosing quote."""
    if isinstance(part, ir.Constant):
        return escaped(from_units(to_text(part.value))).replace("{", "{{").replace("}", "}}")
    text = writer.value(part).text
    if "\\" in text or "'" in text:
        return None
    is_float = writer.plain and Kind.FLOAT in writer.facts.of(part).kinds
    return "{" + text.replace('"', "'") + f":{FLOAT_FORMAT}" * is_float + "}"
