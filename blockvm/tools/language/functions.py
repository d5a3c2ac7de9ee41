"""Reads `len(xs)`, `min(a, b)`, `max(a, b)` and `join(a, b, c)` as the operations that they are short for."""

from collections.abc import Sequence

from blockvm.interpreter.blocks.language import MAX, MIN
from blockvm.tools.language.formulas import joined
from blockvm.tools.language.nodes import Group, Node, Operation, ParseError, Phrase, Text
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.wording import FUNCTION_WORDS, vocabulary
from blockvm.translation import titled, tr

CHOICES = {"min": MIN, "max": MAX}


def function_of(phrase: Phrase, scope: Scope) -> Operation | None:
    if (name := vocabulary().keywords.get(phrase.key)) not in FUNCTION_WORDS:
        return None
    [slot], word = phrase.slots, phrase.labels[0]
    arguments: Sequence[Node] = (isinstance(slot, Group) and slot.listed) or [slot]
    if name == "len" and len(arguments) == 1:
        items = list_in(slot, scope)
        return Operation(
            phrase.start, phrase.end, "data_lengthoflist" if items else "operator_length", (items or slot,)
        )
    if name == "len":
        title = titled("wrong-input-count", '"{word}" takes one list or text', word=word)
        raise ParseError(phrase, title, tr('Write it as "{example}".', example=f"{word}(xs)"))
    if len(arguments) < 2:
        title = titled("wrong-input-count", '"{word}" takes two values or more', word=word)
        raise ParseError(phrase, title, tr('Write it as "{example}".', example=f"{word}(a, b)"))
    if name == "join":
        return joined(arguments, phrase)
    made = arguments[0]
    for argument in arguments[1:-1]:
        made = Operation(made.start, argument.end, CHOICES[name], (made, argument))
    return Operation(phrase.start, phrase.end, CHOICES[name], (made, arguments[-1]))


def list_in(slot: Text | Group, scope: Scope) -> Text | None:
    """The list that a slot names, with or without the arrow of a menu."""
    while isinstance(slot, Group) and isinstance(slot.formula, Group | Text) and not slot.marks:
        slot = slot.formula
    if isinstance(slot, Text):
        return slot if slot.choice is not None and scope.has("list", scope.full_name(slot.choice)) else None
    name = slot.phrase.name
    is_list = name is not None and ("list" in slot.marks or scope.reporter(name) == "data_listcontents")
    return Text(slot.phrase.start, slot.phrase.end, name, name) if is_list and name is not None else None
