"""A long list in a file of its own: an item on each line, spelt as in a `list` declaration."""

from collections.abc import Iterable

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.model import Literal
from blockvm.tools.language.declarations import items_of, simple_item, spell_value
from blockvm.tools.language.nodes import ParseError
from blockvm.tools.language.syntax import Source, parse_line, split_lines


def print_items(items: Iterable[Literal]) -> str:
    return "".join(f"{spell_value(item)}\n" for item in items)


def parse_items(source: Source) -> list[Literal]:
    items: list[Literal] = []
    errors: list[Diagnostic] = []
    for number, text in enumerate(split_lines(source.text), 1):
        if (item := simple_item(text)) is not None:
            items.append(item)
            continue
        line = parse_line(text)
        try:
            items += items_of(line.body.phrase)
            problem = line.problem
        except ParseError as error:
            problem = line.problem or error.problem
        if problem:
            place = Place(source.file, number, problem.start + 1, problem.end - problem.start, text)
            errors.append(Diagnostic(problem.title, place, problem.hint))
        if len(errors) == limits.ERRORS:
            break
    if errors:
        raise ProjectError(*errors)
    return items
