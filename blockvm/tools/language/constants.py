"""Evaluates constants, and the formulas that give variables and lists their starting values."""

from functools import partial

from blockvm import limits
from blockvm.interpreter.blocks import BLOCKS, operators
from blockvm.interpreter.blocks.language import CONSTANT, MAX, MIN
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.interpreter.values import Value, to_literal, to_value
from blockvm.model import Block, Literal, Target
from blockvm.tools.language.blocks import BlockReader
from blockvm.tools.language.characters import read_number
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.formulas import listed
from blockvm.tools.language.nodes import Group, ParseError, Span, Word
from blockvm.tools.language.scope import Constant, Scope
from blockvm.tools.language.syntax import Line
from blockvm.translation import titled, tr

_CHOICES = {MIN: operators.less_than, MAX: operators.greater_than}


def value_groups(line: Line) -> tuple[Group, ...]:
    """The values after the "=" of a declaration, or on a line of a list's items."""
    signs = (at for at, part in enumerate(line.parts) if isinstance(part, Word) and part.plain == "=")
    return listed(line.parts if line.kind == "block" else line.parts[next(signs, len(line.parts)) + 1 :], line.text)


class Constants:
    """Evaluates lazily, so that constants can be declared in any order."""

    def __init__(self) -> None:
        self._sources: dict[Constant, tuple[Document, Entry]] = {}
        self._in_progress: set[Constant] = set()

    def declare(self, document: Document, entry: Entry) -> None:
        """A sprite's own file must come before its libraries, whose constants it can override."""
        scope, declaration = document.scope, entry.declaration
        assert declaration
        name, here = scope.full_name(declaration.name.name), document.place(entry, declaration.name)
        store = scope.constants.maps[declaration.shared or scope.target.is_stage]
        if scope.library:
            scope.library_names.add(name)
        if (constant := store.get(name)) is None:
            self._sources[store.setdefault(name, Constant(here))] = document, entry
        elif constant.place != here and not (scope.library and not self._sources[constant][0].scope.library):
            title = titled("duplicate-value", 'the constant "{name}" is given a value twice', name=name)
            hint = tr("It has another at {place}. Keep one of the two, or rename one.", place=constant.place)
            raise ParseError(declaration.name, title, hint)

    def evaluate_all(self) -> None:
        for constant in self._sources:
            self._value_of(constant)

    def values_in(self, document: Document, entry: Entry) -> list[Literal]:
        if not (groups := value_groups(entry.line)):
            title = titled("missing-value", "a value is missing here")
            raise ParseError(entry.line.body, title, tr('Write it as "constant SPEED = 2".'))
        with deep_recursion():
            return [self._value_in(group, document, entry) for group in groups]

    def _value_of(self, constant: Constant) -> Literal:
        if constant.value is None:
            document, entry = self._sources[constant]
            self._in_progress.add(constant)
            try:
                constant.value, *others = self.values_in(document, entry)
                if others:
                    title = titled("constant-list", "a constant has one value")
                    raise ParseError(entry.line.body, title, tr('For several, write "list primes = 2, 3, 5".'))
            except ParseError as error:
                constant.value = 0.0
                document.report(entry, error.problem)
            self._in_progress.remove(constant)
            assert entry.declaration
            entry.declaration.values = [constant.value]
        return constant.value

    def _value_in(self, group: Group, document: Document, entry: Entry) -> Literal:
        scope = document.scope
        if (number := read_number(entry.line.text[group.start : group.end])) is not None:
            return number
        only_constants = Scope(Target(""), Target(""), constants=scope.constants, library=scope.library)
        reader = BlockReader(entry.line, only_constants, partial(document.place, entry), 0)
        formula = reader.formula(group)
        for problem in reader.problems:
            if problem.title.code in ("unknown-variable", "unknown-list"):
                raise _not_constant(problem)
            raise ParseError.of(problem)
        entry.formulas += [formula] if isinstance(formula, Block) else []
        return self._evaluate(formula, scope, group) if isinstance(formula, Block) else formula

    def _evaluate(self, block: Block, scope: Scope, span: Span) -> Literal:
        if block.opcode == CONSTANT and "VALUE" in block.inputs:
            return self._literal(block.inputs["VALUE"], scope, span)
        if block.opcode == CONSTANT:
            if (constant := scope.constants[name := block.fields["NAME"]]) in self._in_progress:
                title = titled("circular-constant", '"{name}" cannot be worked out from itself', name=name)
                raise ParseError(span, title, tr("For something that changes, use a variable."))
            return self._value_of(constant)
        known = BLOCKS.get(block.opcode)
        if not known or not (block.opcode in _CHOICES or (known.category == "operator" and known.behaviour)):
            raise _not_constant(span)
        contents = (block.inputs.get(name, block.fields.get(name, False)) for name in known.slots)
        values: list[Value] = [to_value(self._literal(each, scope, span)) for each in contents]
        if not known.behaviour:
            return to_literal(values[_CHOICES[block.opcode](values[1], values[0])])
        from blockvm.interpreter.compiler.ir import Behaviour  # Most files can be read without the compiler.

        if (behaviour := Behaviour.of(known.behaviour)).takes_sprite:
            raise _not_constant(span)
        result = known.behaviour(*(cast(v) if cast else v for cast, v in zip(behaviour.casts, values, strict=True)))
        if isinstance(result, str) and len(result) > limits.CONSTANT_LETTERS:
            title = titled(
                "text-too-long", "this makes a text of over {limit:,} letters", limit=limits.CONSTANT_LETTERS
            )
            raise ParseError(span, title, tr("Join it in a script instead."))
        return to_literal(result)

    def _literal(self, content: Block | Literal, scope: Scope, span: Span) -> Literal:
        return self._evaluate(content, scope, span) if isinstance(content, Block) else content


def _not_constant(span: Span) -> ParseError:
    title = titled("not-constant", "this value is worked out before the project runs")
    hint = tr("It can use numbers, quoted text and constants. Set a variable in a script to use anything else.")
    return ParseError(span, title, hint)
