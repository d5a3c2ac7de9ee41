"""Finds the variables, lists and custom blocks of a whole project, before any script is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import FOR, FOR_IN, LOCAL
from blockvm.interpreter.blocks.table import Shape
from blockvm.model import Block, Literal, Signature, usual_defaults
from blockvm.tools.language.blocks import built_in, marked_text, statement_wording
from blockvm.tools.language.calls import call_of
from blockvm.tools.language.characters import plain
from blockvm.tools.language.constants import Constants
from blockvm.tools.language.declarations import items_of, read_declaration, starting_values, typed_values
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.habits import STATEMENTS, habit
from blockvm.tools.language.hints import as_declared, no_such, several_blocks
from blockvm.tools.language.nodes import Group, ParseError, Problem, Span, Text
from blockvm.tools.language.signatures import code_of
from blockvm.tools.language.suggestions import custom_example
from blockvm.tools.language.syntax import CONSTANTS, DECLARATIONS, Line
from blockvm.tools.language.wording import RETURN, vocabulary
from blockvm.translation import sentences, titled, tr

_OTHER = {"variable": "list", "list": "variable"}
_SETTERS = {
    **dict.fromkeys(("data_setvariableto", "data_changevariableby", "control_for_each"), "variable"),
    **dict.fromkeys(("data_addtolist", "data_insertatlist", "data_replaceitemoflist"), "list"),
    **dict.fromkeys(("data_deleteoflist", "data_deletealloflist"), "list"),
}


class Write(NamedTuple):
    """A line that sets a variable, and the name in it."""

    document: Document
    entry: Entry
    span: Span


class NameFinder:
    def __init__(self) -> None:
        self._initialised: dict[tuple[int, str, str], tuple[Document, Place, list[Literal]]] = {}
        """The declaration that gave each variable or list its value, by owner, kind and name."""
        self._defined: dict[tuple[int, str], Place] = {}
        self._shared_by_sprite: set[tuple[int, str, str]] = set()
        """What each sprite's own file declares as shared, which its libraries then share too."""
        self._constants = Constants()

    def define(self, document: Document) -> None:
        for entry in document.of_kind("define"):
            with _catching_errors(document, entry):
                self._define(document, entry)

    def declare(self, documents: list[Document]) -> None:
        """A sprite's own file must come before its libraries."""
        lines = [(document, entry) for document in documents for entry in _declarations(document)]
        constants = [(document, entry) for document, entry in lines if entry.line.kind in CONSTANTS]
        for document, entry in constants:
            with _catching_errors(document, entry):
                self._constants.declare(document, entry)
        self._constants.evaluate_all()
        others = [(document, entry) for document, entry in lines if entry.line.kind not in CONSTANTS]
        for document, entry in others:
            with _catching_errors(document, entry):
                self._read_values(document, entry)
        for document, entry in others:
            with _catching_errors(document, entry):
                if entry.line.kind != "block":
                    self._declare(document, entry)

    def _read_values(self, document: Document, entry: Entry) -> None:
        declaration, line = entry.declaration, entry.line
        assert declaration
        try:
            is_items = line.kind == "block"
            values = items_of(line.body.phrase) if is_items else starting_values(declaration.kind, line.body.phrase)
        except ParseError as error:
            if error.problem.title.code == "leading-zero":
                raise
            try:
                values = self._constants.values_in(document, entry)
            except ParseError as other:
                raise (error if is_items or other.problem.title.code == "missing-value" else other) from None
            if declaration.kind == "variable" and len(values) > 1:
                raise
        declaration.values += values

    def _declare(self, document: Document, entry: Entry) -> None:
        scope, declaration = document.scope, entry.declaration
        assert declaration
        kind, name, values = declaration.kind, scope.full_name(declaration.name.name), declaration.values
        owner = scope.stage if declaration.shared else scope.target
        if constant := scope.constants.maps[owner.is_stage].get(name):
            title = titled("duplicate-name", 'there is a constant called "{name}" already', name=name)
            raise ParseError(
                declaration.name, title, tr("It is at {place}. Rename one of the two.", place=constant.place)
            )
        if scope.library:
            scope.library_names.add(name)
            if scope.is_standard and kind == "list":
                scope.standard_names.add(name)
            if (id(scope.target), kind, name) in self._shared_by_sprite:
                owner = scope.stage
        elif declaration.shared:
            self._shared_by_sprite.add((id(scope.target), kind, name))
        store = owner.declared(kind)
        if not values:
            if (id(owner), kind, name) not in self._initialised:
                # Reinserting it keeps the names in the order of their declarations.
                store[name] = store.pop(name, _empty(kind))
            return
        here = document.place(entry, declaration.name)
        first, there, given = self._initialised.setdefault((id(owner), kind, name), (document, here, values))
        if given is values:
            store.pop(name, None)
            store[name] = values[0] if kind == "variable" else list(values)
        elif repr(given) != repr(values) and not (scope.library and first.scope.library is None):
            hint = tr("It has another at {place}. Keep one of the two, or rename one.", place=there)
            title = (
                titled("duplicate-value", 'the list "{name}" is given a value twice', name=name)
                if kind == "list"
                else titled("duplicate-value", 'the variable "{name}" is given a value twice', name=name)
            )
            raise ParseError(declaration.name, title, hint)

    def _define(self, document: Document, entry: Entry) -> None:
        scope, body = document.scope, entry.line.body
        first, *labels = body.phrase.labels
        keyword = vocabulary().definition.match(plain(first))
        assert keyword
        code = marked_text(body, "code")
        if code is None:
            booleans = [isinstance(slot, Group) and slot.bracket == "<" for slot in body.phrase.slots]
            if not (code := code_of([scope.full_name(first[keyword.end() :].strip()), *labels], booleans)):
                raise ParseError(
                    body,
                    titled("unnamed-block", "this custom block has no name"),
                    tr('Give it one, as in "define jump (height)".'),
                )
        if any(isinstance(slot, Text) and slot.choice is not None for slot in body.phrase.slots):
            # An input's name is never a menu, so a script has been run into this line.
            document.report(entry, several_blocks(body).problem)
        parameters = [_parameter(slot, entry.line) for slot in body.phrase.slots]
        defaults = usual_defaults(code, len(parameters))
        if "defaults" in body.marks:
            defaults = typed_values(body.marks["defaults"])
        signature = Signature(code, parameters, defaults, "no refresh" in body.marks)
        here = document.place(entry, body)
        entry.block = Block("procedures_definition", signature=signature, place=here)
        scope.define(code)
        scope.parameter_owners.update(dict.fromkeys(parameters, code))
        if scope.library:
            scope.library_names.add(code)
        if scope.is_standard:
            scope.standard_names.add(code)
        there = self._defined.setdefault((id(scope.target), code), here)
        if there is not here and "duplicate" not in body.marks:
            title = titled("duplicate-definition", '"{block}" is defined twice', block=custom_example(code))
            raise ParseError(
                body, title, tr("The other definition is at {place}. Rename one of them, or take it out.", place=there)
            )


@contextmanager
def _catching_errors(document: Document, entry: Entry) -> Iterator[None]:
    try:
        yield
    except ParseError as error:
        document.report(entry, error.problem)


def find_reporters(document: Document) -> None:
    """Records which custom blocks return a value, so that a call can come before its definition."""
    scope, returns = document.scope, tuple(vocabulary().returns)
    if not any(entry.line.body.phrase.key[0].startswith(returns) for entry in document.entries):
        return
    signature = None
    for entry in document.entries:
        kind, body = entry.line.kind, entry.line.body
        if kind in ("define", "loose") or entry.declaration or (kind == "opcode" and "hat" in body.marks):
            signature = entry.block.signature if entry.block else None
        elif signature and kind == "block" and "custom" not in body.marks:
            wording = statement_wording(body, scope)
            # A `return` that is mistyped is one error, and not another for each call.
            is_mistyped = (
                not wording and body.phrase.key[0].startswith(returns) and not call_of(body.phrase, scope).codes
            )
            if wording and wording.block.shape is Shape.HAT:
                signature = None
            elif (wording and wording.block.opcode == RETURN) or (is_mistyped and "code" not in body.marks):
                scope.reporting.add(signature.code)


def declare_implicitly(documents: list[Document]) -> dict[str, list[Write]]:
    """Makes a shared variable or list of each undeclared name that a script sets, and returns the variables' writes."""
    made: dict[str, list[Write]] = {}
    owners = {id(owner): owner for each in documents for owner in (each.scope.target, each.scope.stage)}
    declared = {(key, kind, name) for key, owner in owners.items() for kind in _OTHER for name in owner.declared(kind)}
    by_case = {(key, kind, name.casefold()): name for key, kind, name in sorted(declared)}
    for document in documents:
        scope = document.scope
        own, shared = id(scope.target), id(scope.stage)
        for entry, kind, typed, span in _writes(document):
            if (name := scope.full_name(typed)) in scope.constants and kind == "variable":
                continue
            if scope.library:
                scope.library_names.add(name)
            is_known = scope.has(kind, name)
            is_own = name in scope.target.variables and not scope.target.is_stage
            if kind == "variable" and (not is_known or (name in made and not is_own)):
                made.setdefault(name, []).append(Write(document, entry, span))
            if is_known:
                continue
            scope.stage.declared(kind)[name] = _empty(kind)
            folded = name.casefold()
            alike = by_case.get((own, kind, folded)) or by_case.setdefault((shared, kind, folded), name)
            if alike != name:
                hint = tr('Did you mean "{meant}"? Capital letters count.', meant=alike)
            elif declared & {(own, _OTHER[kind], name), (shared, _OTHER[kind], name)}:
                hint = (
                    tr('"{name}" is a variable, and this block changes a list.', name=typed)
                    if kind == "list"
                    else tr('"{name}" is a list, and this block changes a variable.', name=typed)
                )
                if entry.line.assignment:
                    hint = sentences(
                        hint, tr('Use "delete all of [{name} v]" and "add (1) to [{name} v]".', name=typed)
                    )
            else:
                continue
            both = (
                tr('To have both, write "list {name}".', name=as_declared(typed))
                if kind == "list"
                else tr('To have both, write "variable {name}".', name=as_declared(typed))
            )
            document.report(entry, Problem(span.start, span.end, no_such(kind, typed), sentences(hint, both)))
    return made


def _writes(document: Document) -> Iterator[tuple[Entry, str, str, Span]]:
    own: set[str] = set()
    """The locals of the script so far."""
    for entry in document.of_kind("assignment", "block", "define", "loose"):
        assignment, phrase = entry.line.assignment, entry.line.body.phrase
        if entry.line.kind in ("define", "loose"):
            own.clear()
        elif assignment and assignment.name is not None:
            if assignment.name not in own:
                yield entry, "variable", assignment.name, assignment.variable
        elif assignment or entry.declaration or "custom" in entry.line.body.marks:
            continue
        elif wording := statement_wording(entry.line.body, document.scope):
            if wording.block.shape is Shape.HAT:
                own.clear()
            elif wording.block.opcode in (LOCAL, FOR, FOR_IN):
                slot = phrase.slots[wording.slots.index("NAME")]
                own.add(slot.name if isinstance(slot, Text) else slot.phrase.labels[0])
            elif kind := _SETTERS.get(wording.block.opcode):
                slot = phrase.slots[wording.slots.index(kind.upper())]
                if isinstance(slot, Text) and not (kind == "variable" and slot.name in own):
                    yield entry, kind, slot.name, slot
        elif not call_of(phrase, document.scope).codes and "code" not in entry.line.body.marks:
            # This line is an error. Note the names that it may set, so that reading them is not another.
            for slot in phrase.slots:
                if isinstance(slot, Text) and slot.choice is not None:
                    document.scope.maybe_assigned.add(slot.choice)
            before, sign, _ = phrase.labels[0].partition("=")
            if named := vocabulary().after_cue("sets a name", entry.line.text.strip()) or (sign and before):
                document.scope.maybe_assigned.update(re.findall(r"\w+", named))
            if defined := vocabulary().after_cue("starts a script", before):
                document.scope.maybe_defined.update(defined.split()[:1])


def _declarations(document: Document) -> Iterator[Entry]:
    """Each declaration, and the lines of items that follow a list's."""
    open_list = None
    for entry in document.entries:
        line = entry.line
        if line.kind in DECLARATIONS and line.kind != "use":
            entry.declaration = declaration = read_declaration(line.kind, line.body.phrase)
            open_list = declaration if declaration.kind == "list" else None
            yield entry
        elif open_list and line.kind == "end":
            entry.declaration, open_list = open_list, None
        elif open_list and (line.kind in ("blank", "continued") or _could_be_items(line)):
            entry.declaration, entry.depth = open_list, 1
            yield from [entry] * (line.kind == "block")
        else:
            open_list = None


def _could_be_items(line: Line) -> bool:
    phrase = line.body.phrase
    if line.kind != "block" or not any(phrase.key):
        return line.kind == "block"
    if wording := built_in(phrase, None):
        return wording.block.shape is not Shape.HAT and not phrase.slots
    return phrase.literal is not None or not habit(STATEMENTS, line.text[phrase.start : phrase.end].rstrip(";"))


def _parameter(slot: Text | Group, line: Line) -> str:
    if isinstance(slot, Text):
        return slot.value
    return line.text[slot.phrase.start : slot.phrase.end] if slot.phrase.name is None else slot.phrase.name


def _empty(kind: str) -> float | list[Literal]:
    return 0.0 if kind == "variable" else []
