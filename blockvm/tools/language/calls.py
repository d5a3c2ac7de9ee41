"""Resolves a phrase to the custom block that it calls, for both the parser and the printer."""

from typing import NamedTuple

from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.nodes import Group, Node, Operation, Phrase, Problem, Text
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.wording import FUNCTION_WORDS, vocabulary


class Call(NamedTuple):
    codes: list[str]
    """The custom blocks that it could mean."""
    arguments: tuple[Text | Group, ...]


def call_of(phrase: Phrase, scope: Scope) -> Call:
    """A block that has all its words before its slots can also be called as `tick()` or `gcd(a, b)`."""
    codes = scope.codes(phrase.labels)
    if not codes and (arguments := listed_arguments(phrase)) is not None:
        listed = scope.codes((phrase.labels[0], *[""] * len(arguments)))
        return Call(listed, arguments if listed else phrase.slots)
    return Call(codes, phrase.slots)


def listed_arguments(phrase: Phrase) -> tuple[Group, ...] | None:
    """The arguments of `tick()` or `gcd(a, b)`. None for a phrase of any other shape."""
    match phrase.slots:
        case [Group(bracket="(") as group] if phrase.key[0] and not phrase.labels[1] and not group.marks:
            return () if group.empty else group.listed or None
    return None


def reporter_call(phrase: Phrase, formula: Node, scope: Scope) -> Call | None:
    """The call that a phrase in a slot is, if any. `formula` is the same words, split at their operators."""
    if not scope.reporting or phrase.literal is not None or not (call := call_of(phrase, scope)).codes:
        return None
    if not (codes := [code for code in call.codes if code in scope.reporting]) or _is_name(phrase, scope):
        return None
    if _is_built_in(phrase) and not any(map(scope.hides_built_in, codes)):
        return None
    # In `min of (a) and (b)`, "and" belongs to the block's name only because it is not valid as an operator.
    if formula is not phrase and _is_valid(formula, scope):
        return None
    return Call(codes, call.arguments)


def _is_valid(formula: Node, scope: Scope) -> bool:
    nodes = [formula]
    for node in nodes:
        if isinstance(node, Operation):
            nodes += node.operands
        elif isinstance(node, Problem) or (isinstance(node, Phrase) and not _gives_value(node, scope)):
            return False
    return True


def _gives_value(phrase: Phrase, scope: Scope) -> bool:
    is_known = phrase.literal is not None or _is_name(phrase, scope) or _is_built_in(phrase)
    is_known = is_known or vocabulary().keywords.get(phrase.key) in (*FUNCTION_WORDS, "true", "false")
    return is_known or reporter_call(phrase, phrase, scope) is not None


def _is_name(phrase: Phrase, scope: Scope) -> bool:
    return phrase.name is not None and scope.reporter(phrase.name) is not None


def _is_built_in(phrase: Phrase) -> bool:
    return any(wording.block.shape in REPORTS for wording in vocabulary().blocks.get(phrase.key, ()))
