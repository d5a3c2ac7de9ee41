"""Turns a line's syntax tree into the model's blocks, once the names are known."""

import json
from collections.abc import Callable

from blockvm import limits
from blockvm.diagnostics import Place, closest
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import CONSTANT, FOR, FOR_IN, LOCAL, PREFIX
from blockvm.interpreter.blocks.slots import Kind, Menu, Slot
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.model import Block, Literal, Signature
from blockvm.tools.language import hints
from blockvm.tools.language.calls import Call, call_of, reporter_call
from blockvm.tools.language.characters import MENU_ARROW, read_number
from blockvm.tools.language.declarations import typed_values
from blockvm.tools.language.functions import function_of, list_in
from blockvm.tools.language.nodes import Group, Node, Operation, ParseError, Phrase, Problem, Span, Text
from blockvm.tools.language.scope import BOOLEAN_ARGUMENT, NAME_FIELDS, RESULT, TEXT_ARGUMENT, Scope
from blockvm.tools.language.signatures import code_of
from blockvm.tools.language.suggestions import custom_example
from blockvm.tools.language.syntax import Assignment, Line
from blockvm.tools.language.wording import FUNCTIONS, USUAL_LANGUAGE, Wording, vocabulary
from blockvm.translation import paragraphs, titled, tr

_CATEGORIES = {block.category: block.category for block in BLOCKS.values()} | {"list": "data"}
_INDEX = Menu("index", offers="number")


def category_of(group: Group) -> str | None:
    return next((_CATEGORIES[mark] for mark in group.marks if mark in _CATEGORIES), None) if group.marks else None


def marked_text(group: Group, mark: str) -> str | None:
    """The text that follows a mark, or None without the mark."""
    match group.marks.get(mark):
        case None:
            return None
        case [Text() as text]:
            return text.value
    raise ParseError(
        group,
        titled("mark-needs-text", 'the mark "{mark}" needs text after it', mark=mark),
        tr('Write ":: {mark} [text]".', mark=mark),
    )


def built_in(phrase: Phrase, category: str | None, reports: bool = True) -> Wording | None:
    choices = [slot.choice if isinstance(slot, Text) else None for slot in phrase.slots]
    return vocabulary().choose(phrase.key, choices, category, reports)


def statement_wording(body: Group, scope: Scope) -> Wording | None:
    """Which of Scratch's blocks a line is, unless it is marked as a call or a custom block has the same words."""
    category = category_of(body)
    wording = built_in(body.phrase, category, reports=False)
    if not wording or category or not call_of(body.phrase, scope).codes:
        return wording
    # A custom block wins over `break`, `return` and blockvm's other additions, even in a library.
    is_new = wording.block.opcode.startswith(PREFIX) or body.phrase.key[0] in vocabulary().returns
    return None if is_new or any(map(scope.hides_built_in, scope.codes(body.phrase.labels))) else wording


class BlockReader:
    """Reads the blocks of one line. It works through a list of unfilled slots, so depth costs no recursion."""

    def __init__(self, line: Line, scope: Scope, place: Callable[[Span], Place], depth: int) -> None:
        self.line, self.scope, self.place, self.depth = line, scope, place, depth
        self.problems: list[Problem] = []
        self._language = USUAL_LANGUAGE
        """The language of the last block read. An error lists a menu's options in it."""
        self._unfilled: list[tuple[Block, str, Node, Slot | None, int]] = []

    def statement(self) -> Block:
        """The line's block. An unknown block raises `ParseError`, and errors in its slots go into `problems`."""
        body = self.line.body
        if self.line.assignment:
            block = self._assignment(self.line.assignment)
        elif self.line.kind == "else if":
            block = self._block("control_if", body)
            self._input(block, "CONDITION", body.phrase.slots[0])
        elif self.line.kind == "opcode":
            block = self._generic(body)
        elif "custom" not in body.marks and (wording := statement_wording(body, self.scope)):
            block = self._worded(wording, body.phrase)
        else:
            block = self._call(body)
        return self._finished(self._marked(block, body))

    def loose_reporter(self) -> Block:
        node = self.line.body.phrase.slots[0]
        value = self._value(node, None)
        if not isinstance(value, Block):
            raise ParseError(
                node, titled("lone-value", "a value cannot stand by itself"), tr("Put it in a slot of a block.")
            )
        return self._finished(value)

    def formula(self, node: Node) -> Block | Literal:
        """Its errors go into `problems`."""
        self._input(holder := Block(""), "", node)
        return self._finished(holder).inputs.get("", False)

    def _finished(self, block: Block) -> Block:
        while self._unfilled:
            parent, name, node, slot, self.depth = self._unfilled.pop()
            try:
                if self.depth > limits.NESTING:
                    self._unfilled.clear()
                    raise hints.too_deep(node)
                if name in parent.stacks and isinstance(node, Group):
                    parent.stacks[name] = [self._inline(inner) for inner in node.phrase.slots]
                else:
                    parent.inputs[name] = self._value(node, slot)
            except ParseError as error:
                self.problems.append(error.problem)
        return block

    def _block(self, opcode: str, span: Span) -> Block:
        return Block(opcode, place=self.place(span))

    def _input(self, block: Block, name: str, node: Node, slot: Slot | None = None) -> None:
        if not (isinstance(node, Group) and node.bracket == "<" and node.empty):
            block.inputs[name] = ""
            self._unfilled.append((block, name, node, slot, self.depth + 1))

    def _marked(self, block: Block, group: Group) -> Block:
        if group.marks:
            block.shared |= "shared" in group.marks
            block.shadow |= "shadow" in group.marks
            block.comment = marked_text(group, "comment")
        return block

    def _assignment(self, assignment: Assignment) -> Block:
        opcode, variable, name, value, phrase, operator = assignment
        if category_of(self.line.body) and isinstance(value, Phrase):
            value = Group(value.start, value.end, "(", value, value, self.line.body.marks)
        elif phrase and value is not phrase and reporter_call(phrase, value, self.scope):
            value = Group(phrase.start, phrase.end, "(", phrase, value)
        block = self._block(opcode, self.line.body)
        if isinstance(variable, Group) and variable.bracket == "[" and isinstance(variable.formula, Operation):
            self._operands(block, variable.formula)
            block.fields |= {"OPERATOR": operator} if operator else {}
            self._input(block, "VALUE" if operator else "ITEM", value)
            return block
        if name is None:
            raise ParseError(
                variable,
                titled("not-a-variable", "only a variable can be set"),
                tr('Put its name before the sign, as in "score = 0".'),
            )
        if self.scope.reporter(name) in (TEXT_ARGUMENT, BOOLEAN_ARGUMENT) and not isinstance(variable, Text):
            hint = tr('It is an input of this custom block. Write "local {name} = {name}" first.', name=name)
            raise ParseError(variable, titled("read-only-input", '"{name}" cannot be changed', name=name), hint)
        self._name_variable(block, name, variable)
        self._input(block, "VALUE", value)
        return block

    def _name_variable(self, block: Block, name: str, span: Span) -> None:
        block.local = name in self.scope.locals and not self.line.body.marks.keys() & {"shared", "data"}
        if block.local and block.opcode in ("data_showvariable", "data_hidevariable"):
            title = titled("local-monitor", '"{name}" is a local, which has no monitor', name=name)
            raise ParseError(span, title, tr('Use "log ({name})", or make it a variable.', name=name))
        if self.scope.reporter(name) == CONSTANT:
            hint = tr('It is a constant. To change it, declare it with "variable" instead.')
            raise ParseError(span, titled("read-only-constant", '"{name}" cannot be changed', name=name), hint)
        block.fields["VARIABLE"] = self.scope.locals[name] if block.local else self._declared("variable", name, span)

    def _worded(self, wording: Wording, phrase: Phrase) -> Block:
        block = self._block(wording.block.opcode, phrase)
        self._language = wording.language
        block.fields.update(wording.preset)
        for name, node in zip(wording.slots, phrase.slots, strict=True):
            slot = wording.block.slots[name]
            if slot.kind is Kind.FIELD and slot.menu:
                try:
                    if slot.menu.name == "variable":
                        self._name_variable(block, self._shown(slot.menu, node), node)
                    else:
                        block.fields[name] = self._choice(slot.menu, node)
                except ParseError as error:
                    self.problems.append(error.problem)
            elif block.opcode == FOR_IN and (items := list_in(node, self.scope)):
                block.inputs[name] = self._named("data_listcontents", items.name, items)
                self._declared("list", items.name, items)
            else:
                self._input(block, name, node, slot)
        if block.opcode in (FOR, FOR_IN):
            self._check_loop(block.opcode, dict(zip(wording.slots, phrase.slots, strict=True)))
        return block

    def _check_loop(self, opcode: str, slots: dict[str, Text | Group]) -> None:
        last = slots.get("ITEMS" if opcode == FOR_IN else "STEP")
        number = read_number(last.phrase.literal or "") if isinstance(last, Group) else None
        if last and opcode == FOR_IN and number is not None:
            hint = tr('To count, write "for i = 1 to {end}".', end=self.line.text[last.start : last.end])
            title = titled("not-a-list", "a number has no items to go through")
            self.problems.append(Problem(last.start, last.end, title, hint))
        elif last and number == 0:
            title = titled("zero-step", "with a step of 0 this loop would never get to its end")
            self.problems.append(Problem(last.start, last.end, title, tr("To count down, use a step of -1.")))

    def _call(self, body: Group) -> Block:
        phrase = body.phrase
        if (code := marked_text(body, "code")) is not None:
            codes = [code]
        elif "custom" in body.marks:
            booleans = [isinstance(slot, Group) and slot.bracket == "<" for slot in phrase.slots]
            codes = self.scope.codes(phrase.labels) or [code_of(phrase.labels, booleans)]
        elif (call := call_of(phrase, self.scope)).codes:
            return self._called(call, body)
        else:
            raise hints.unknown_block(self.line, self.scope)
        return self._called(Call(codes, phrase.slots), body)

    def _called(self, call: Call, span: Span) -> Block:
        if len(call.codes) > 1:
            hint = paragraphs(tr("Spell it as one of them is spelt:"), *map(custom_example, call.codes))
            raise ParseError(span, titled("ambiguous-call", "this could be more than one custom block"), hint)
        block = self._block("procedures_call", span)
        block.signature = Signature(call.codes[0])
        for index, node in enumerate(call.arguments):
            self._input(block, str(index), node)
        return block

    def _value(self, node: Node, slot: Slot | None) -> Block | Literal:
        while isinstance(node, Group) and isinstance(node.formula, Group | Text) and not node.marks:
            node = node.formula
        if isinstance(node, Group):
            if slot and slot.menu and self._lacks_arrow(node):
                if MENU_ARROW.search(node.phrase.labels[0]):
                    return self._choice(slot.menu, node)
                raise hints.value_for_menu(node, node.phrase.labels[0])
            return self._bracketed(node)
        if isinstance(node, Text):
            return self._text(node, slot)
        return self._formula(node, None)

    def _lacks_arrow(self, group: Group) -> bool:
        """Whether it is a menu choice with no " v", as in `broadcast (go)`, and not a misspelt variable."""
        phrase = group.phrase
        if group.marks or group.empty or group.formula is not phrase or phrase.name is None:
            return False
        if phrase.literal or built_in(phrase, None) or reporter_call(phrase, phrase, self.scope):
            return False
        return not self.scope.reporter(phrase.name) and not closest(phrase.name, self.scope.names("variable"), 0.75)

    def _text(self, text: Text, slot: Slot | None) -> str:
        if slot and slot.menu:
            return self._choice(slot.menu, text)
        if text.choice != text.value:
            return text.value
        if self.scope.reporter(text.value):
            raise hints.menu_for_value(text)
        return self._choice(_INDEX, text) if slot and slot.kind is Kind.NUMBER else text.value

    def _shown(self, menu: Menu, node: Text | Group) -> str:
        if isinstance(node, Group) and isinstance(node.formula, Text):
            node = node.formula
        named = menu.name in ("variable", "list", "local")
        shown = node.name if isinstance(node, Text) else MENU_ARROW.sub("", node.phrase.labels[0])
        if isinstance(node, Group) and (node.phrase.slots or (not named and self.scope.reporter(shown))):
            raise ParseError(
                node,
                titled("block-in-menu", "this slot takes a menu, not a block"),
                hints.menu_example(menu, self._language),
            )
        return shown

    def _choice(self, menu: Menu, node: Text | Group) -> str:
        shown = self._shown(menu, node)
        if menu.name in ("variable", "list"):
            return self._declared(menu.name, shown, node)
        if menu.offers == "message":
            return self.scope.full_name(shown)
        if (value := vocabulary().menus.read(menu, shown)) is None:
            raise hints.unknown_option(node, shown, menu, self._language)
        return value

    def _declared(self, kind: str, name: str, span: Span) -> str:
        if not self.scope.has(kind, full_name := self.scope.full_name(name)):
            raise hints.unknown_name(span, kind, name, self.scope)
        return full_name

    def _bracketed(self, group: Group) -> Block | Literal:
        phrase, marks, name = group.phrase, group.marks, group.phrase.name
        if group.empty:
            return ""
        if "number" in marks or "truth" in marks:
            return typed_values([group])[0]
        category = category_of(group)
        if name is not None and category == "data":
            kind, opcode = ("list", "data_listcontents") if "list" in marks else ("variable", "data_variable")
            self._declared(kind, name, phrase)
            value: Block | Literal = self._named(opcode, name, group)
        elif name is not None and "custom" in marks:
            value = self._named(BOOLEAN_ARGUMENT if group.bracket == "<" else TEXT_ARGUMENT, name, group)
        elif phrase.literal is not None:
            value = phrase.literal
        elif name is not None and not category and (reporter := self._reporter(phrase, name)):
            value = self._named(reporter, name, group)
        elif phrase.slots and vocabulary().keywords.get((phrase.key[0], "")) == "opcode":
            value = self._generic(group)
        elif group.bracket in ("[", '"') and isinstance(group.formula, Operation):
            value = self._formula(group.formula, None)
        elif not category and (call := reporter_call(phrase, group.formula, self.scope)):
            value = self._called(call, phrase)
        elif isinstance(group.formula, Group | Text):
            raise ParseError(
                group,
                titled("misplaced-mark", "this mark is outside the brackets that it belongs in"),
                tr("Move it inside them."),
            )
        else:
            value = self._formula(group.formula, category)
        return self._marked(value, group) if isinstance(value, Block) else value

    def _reporter(self, phrase: Phrase, name: str) -> str | None:
        if (
            self.scope.hides_built_in(name)
            or not (wording := built_in(phrase, None))
            or wording.block.shape not in REPORTS
        ):
            return self.scope.reporter(name)
        return None

    def _named(self, opcode: str, name: str, span: Span) -> Block:
        scope = self.scope
        if opcode == LOCAL:
            return Block("data_variable", fields={"VARIABLE": scope.locals[name]}, local=True, place=self.place(span))
        if opcode == "data_variable" and scope.is_result(name) and not scope.has("variable", name := RESULT):
            scope.target.variables[RESULT] = 0.0
        block = self._block(opcode, span)
        block.fields[NAME_FIELDS[opcode]] = name if opcode.startswith("argument") else scope.full_name(name)
        if opcode == CONSTANT and (value := scope.constants[block.fields["NAME"]].value) is not None:
            block.inputs["VALUE"] = value
        return block

    def _operands(self, block: Block, operation: Operation) -> None:
        for (name, slot), operand in zip(BLOCKS[operation.opcode].slots.items(), operation.operands, strict=True):
            if slot.menu and isinstance(operand, Text):
                block.fields[name] = self._choice(slot.menu, operand)
            else:
                self._input(block, name, operand)

    def _formula(self, node: Phrase | Operation | Problem, category: str | None) -> Block | str:
        if isinstance(node, Problem):
            raise ParseError.of(node)
        if isinstance(node, Operation):
            self._operands(block := self._block(node.opcode, node), node)
            return block
        if node.literal is not None:
            return node.literal
        if (name_ := node.name) is not None and not category and (opcode := self._reporter(node, name_)):
            if not node.bare:
                raise hints.needs_brackets(node, name_)
            return self._named(opcode, name_, node)
        if not category and (call := reporter_call(node, node, self.scope)):
            return self._called(call, node)
        if (word := vocabulary().keywords.get(node.key)) in ("true", "false"):
            return Block(CONSTANT, {"VALUE": word == "true"}, {"NAME": word}, place=self.place(node))
        if operation := function_of(node, self.scope):
            return self._formula(operation, None)
        wording = built_in(node, category)
        if wording is None or wording.block.shape not in REPORTS:
            raise hints.unknown_reporter(node, wording, self.line, self.scope)
        match wording.block.opcode, node.slots:
            case "operator_mathop", [Group(), _]:
                raise hints.unknown_reporter(node, None, self.line, self.scope)
            case "sensing_of", [Text() as function, Group(phrase=Phrase(literal=str())) as number] if not number.marks:
                # Nobody asks for a property of a number, so this is a misspelt `[sqrt v] of (9)`.
                raise hints.unknown_option(function, function.name, FUNCTIONS, wording.language)
        return self._worded(wording, node)

    def _inline(self, node: Text | Group) -> Block:
        if not isinstance(node, Group) or not node.phrase.slots:
            raise hints.bad_generic(node)
        return self._marked(self._generic(node), node)

    def _generic(self, group: Group) -> Block:
        """`opcode [name] INPUT: (value) FIELD: [value v]`, which can spell any block at all."""
        pairs = iter(zip(group.phrase.labels, group.phrase.slots, strict=False))
        if not isinstance(opcode := next(pairs)[1], Text) or group.phrase.labels[-1]:
            raise hints.bad_generic(group)
        block = self._block(opcode.value, group)
        for label, node in pairs:
            name = label.rstrip(":： ")
            if not name:
                if not isinstance(node, Text) or not (following := next(pairs, None)):
                    raise hints.bad_generic(node)
                name, node = node.value, following[1]
            if isinstance(node, Text) and node.choice is not None:
                block.fields[name] = node.choice
            elif isinstance(node, Group) and "mouth" in node.marks:
                block.stacks[name] = []
                self._unfilled.append((block, name, node, None, self.depth + 1))
            else:
                self._input(block, name, node)
        if (code := marked_text(group, "code")) is not None:
            names = [str(name) for name in typed_values(group.marks.get("parameters", ()))]
            defaults = typed_values(group.marks.get("defaults", ()))
            block.signature = Signature(code, names, defaults, "no refresh" in group.marks)
        if (mutation := marked_text(group, "mutation")) is not None:
            try:
                block.mutation = {**json.loads(mutation)}
            except (ValueError, TypeError, RecursionError):
                raise ParseError(
                    group, titled("bad-mutation", "this mutation is not a JSON object"), tr("Import the project again.")
                ) from None
        return block
