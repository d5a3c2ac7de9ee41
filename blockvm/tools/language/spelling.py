"""Spells one block, with all that is in its slots, as one line."""

import json
import re
from typing import NamedTuple

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import CHANGE_ITEM, CONSTANT, FOR, FOR_IN, LOCAL, PREFIX
from blockvm.interpreter.blocks.slots import Kind, Slot
from blockvm.interpreter.blocks.table import REPORTS, Shape, shape_of
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal, Signature, usual_defaults
from blockvm.tools.language.calls import reporter_call
from blockvm.tools.language.characters import (
    NUMBER,
    TYPED_VALUE,
    plain,
    spell_menu,
    spell_name,
    spell_text,
    spell_words,
)
from blockvm.tools.language.declarations import spell_value
from blockvm.tools.language.functions import CHOICES
from blockvm.tools.language.nodes import Group
from blockvm.tools.language.scope import BOOLEAN_ARGUMENT, NAME_FIELDS, RESULT, TEXT_ARGUMENT, Scope
from blockvm.tools.language.signatures import booleans_of, code_of, interleave, key_of, labels_of
from blockvm.tools.language.syntax import parse_line
from blockvm.tools.language.wording import OPPOSITES, PRECEDENCE, RETURN, Precedence, Wording, vocabulary

_NAME_MARKS = {
    "data_variable": "data",
    "data_listcontents": "list",
    TEXT_ARGUMENT: "custom",
    BOOLEAN_ARGUMENT: "custom",
}
_SIMPLE_CHOICE = re.compile(r"\w(?:[\w .-]*\w)?|[←→↑↓]")


class _Spelt(NamedTuple):
    """A reporter, before its brackets are decided on."""

    text: str
    precedence: int
    """0 if it always needs its brackets."""
    angled: bool = False


class Speller:
    def __init__(self, scope: Scope, language: str, formulas: bool = True) -> None:
        self.scope, self.formulas = scope, formulas
        self.words = vocabulary()
        self.language = self.words.languages[language]
        self._spelt: dict[int, _Spelt] = {}
        self._misread_calls: dict[str, bool] = {}
        self._conditions: dict[str, bool] = {}

    def statement(self, block: Block, first: bool = False) -> str:
        """The line of a block in a stack, without its comment or what is in its mouths."""
        self._spell_inputs(block)
        marks = self._marks(block, comment=False)
        if self.is_call(block):
            return self._call(block, marks)
        if block.opcode == CHANGE_ITEM and (changing := self._item_change(block)):
            return _with_marks(changing, marks)
        if not self.is_statement(block, first):
            if first and self.starts_script(block):
                marks.append(self.mark("hat"))
            marks += [self.mark("mouth", spell_text(name)) for name in list(block.stacks)[:1]]
            return self._generic(block, marks)
        if not marks and (assignment := self._assignment(block)):
            return assignment
        if block.opcode in (LOCAL, FOR, FOR_IN):
            return _with_marks(self._unbracketed(block), marks)
        return self._worded(block, marks)

    def reporter(self, block: Block) -> str:
        self._spell_inputs(block)
        self._spelt[id(block)] = self._reporter(block)
        return self._slot(block, None)

    def condition(self, block: Block) -> str:
        self._spell_inputs(block)
        return self._slot(block.inputs.get("CONDITION"), None)

    def definition(self, signature: Signature, duplicate: bool = False) -> str:
        labels, booleans = labels_of(signature.code), booleans_of(signature.code)
        marks = [self.mark("no refresh")] * signature.no_refresh + [self.mark("duplicate")] * duplicate
        count = len(signature.parameters)
        if count != len(booleans) or not signature.code or code_of(labels, booleans) != signature.code:
            marks.append(self.mark("code", spell_text(signature.code)))
            labels, booleans = (*labels, *[""] * count)[: count + 1], (booleans + [False] * count)[:count]
        if repr(signature.defaults) != repr(usual_defaults(signature.code, count)):
            marks.append(self._values_mark("defaults", signature.defaults))
        slots = [
            _bracket(spell_name(name), angled) for name, angled in zip(signature.parameters, booleans, strict=True)
        ]
        words = interleave([spell_name(labels[0]), *map(spell_words, labels[1:])], slots)
        return _with_marks(self.language.keyword("define") + " " * bool(words) + words, marks)

    def mark(self, name: str, *values: str) -> str:
        return " ".join([self.language.marks[name][0], *values])

    def is_statement(self, block: Block, first: bool = False) -> bool:
        """Whether it is one of Scratch's blocks, as the table gives it, and its shape lets it stand here."""
        if not self._has_wording(block):
            return False
        shape = BLOCKS[block.opcode].shape
        return first if shape is Shape.HAT else shape not in REPORTS

    def is_reporter(self, block: Block) -> bool:
        return self._is_name(block) or (self._has_wording(block) and BLOCKS[block.opcode].shape in REPORTS)

    def is_call(self, block: Block) -> bool:
        if block.opcode != "procedures_call" or not block.signature or block.fields or block.stacks or _is_odd(block):
            return False
        slots = map(str, range(len(booleans_of(block.signature.code))))
        return block.signature == Signature(block.signature.code) and block.inputs.keys() <= set(slots)

    def is_return(self, block: Block) -> bool:
        return block.opcode == RETURN and self._has_wording(block)

    def starts_script(self, block: Block) -> bool:
        if block.opcode in BLOCKS:
            return BLOCKS[block.opcode].shape is Shape.HAT and block.opcode != "procedures_definition"
        return "when" in block.opcode.lower()

    def _has_wording(self, block: Block) -> bool:
        if block.opcode not in self.language.blocks or block.signature or _is_odd(block):
            return False
        if block.opcode.startswith((RETURN, PREFIX)) and self.scope.codes(self._wording(block).labels):
            return False
        slots = BLOCKS[block.opcode].slots
        found = 0
        for name, slot in slots.items():
            if slot.kind is Kind.FIELD:
                if name not in block.fields or not (block.local or self._is_declared(slot, block.fields[name])):
                    return False
                found += 1
            else:
                found += name in (block.stacks if slot.kind is Kind.STACK else block.inputs)
        return found == len(block.inputs) + len(block.fields) + len(block.stacks)

    def _is_declared(self, slot: Slot, name: str) -> bool:
        return not slot.menu or slot.menu.name not in ("variable", "list") or self.scope.has(slot.menu.name, name)

    def _is_name(self, block: Block) -> bool:
        if list(block.fields) != [field := NAME_FIELDS.get(block.opcode)] or not field:
            return False
        declared = block.local or field in ("VALUE", "NAME") or self.scope.has(field.lower(), block.fields[field])
        return declared and not (block.inputs or block.stacks or block.signature or _is_odd(block))

    def _spell_inputs(self, block: Block) -> None:
        """Spells the innermost first, so that depth costs no recursion."""
        self._spelt.clear()
        inner = [each for value in block.inputs.values() if isinstance(value, Block) for each in value.walk()]
        stacked = {id(child) for each in inner for stack in each.stacks.values() for child in stack}
        for each in reversed(inner):
            self._spelt[id(each)] = self._inline(each) if id(each) in stacked else self._reporter(each)

    def _inline(self, block: Block) -> _Spelt:
        return _Spelt(self._generic(block, self._marks(block), inline=True), 0)

    def _reporter(self, block: Block) -> _Spelt:
        marks = self._marks(block)
        if block.opcode == CONSTANT and not isinstance(value := block.inputs.get("VALUE", ""), Block):
            return self._constant(block.fields.get("NAME", ""), value)
        if self._is_name(block) and block.opcode != CONSTANT:
            return self._name(block, marks)
        if word := next((word for word, opcode in CHOICES.items() if opcode == block.opcode), None):
            sides = (self._operand(block.inputs.get(side), Precedence.OR) for side in ("NUM1", "NUM2"))
            text = f"{self.language.keyword(word).strip()}({', '.join(sides)})"
            return _Spelt(_with_marks(text, marks), 0 if marks else Precedence.BLOCK)
        if not self.is_reporter(block):
            return (self.is_call(block) and self._custom_reporter(block, marks)) or self._inline(block)
        angled = BLOCKS[block.opcode].shape is Shape.BOOLEAN
        if self.formulas and not marks and (formula := self._formula(block)):
            text, precedence = formula
            if not self.scope.reporter(text):
                return _Spelt(text, precedence, angled)
        text = self._worded(block, marks)
        is_operator = self._wording(block).operator_position is not None
        return _Spelt(text, 0 if marks or angled or is_operator else Precedence.BLOCK, angled)

    def _constant(self, name: str, value: Literal) -> _Spelt:
        """By its name where that is declared, as it is in a file that is being translated."""
        if self.scope.reporter(name) == CONSTANT:
            return _Spelt(spell_name(name), Precedence.BLOCK * self._can_stand_bare(name))
        if isinstance(value, bool):
            return _Spelt(self.language.keyword(str(value).lower()), Precedence.BLOCK, angled=True)
        text = to_text(value)
        return _Spelt(text if NUMBER.fullmatch(text) else spell_text(text), Precedence.BLOCK)

    def _item_change(self, block: Block) -> str | None:
        name, operator = block.fields.get("LIST", ""), self.language.blocks.get(block.fields.get("OPERATOR", ""))
        if not (operator and self._can_stand_bare(name)):
            return None
        index, value = (self._operand(block.inputs.get(slot), Precedence.SUM) for slot in ("INDEX", "VALUE"))
        return f"{name}[{index}] {operator[0].key[1]}= {value}"

    def _unbracketed(self, block: Block) -> str:
        wording, name = self._wording(block), block.fields["NAME"]
        values = [self._operand(block.inputs.get(slot), Precedence.SUM) for slot in wording.slots[1:]]
        return wording.fill([name if self._can_stand_bare(name) else f"({spell_name(name)})", *values])

    def _custom_reporter(self, block: Block, marks: list[str]) -> _Spelt | None:
        """None if its words would be read as something else."""
        assert block.signature
        code = block.signature.code
        labels = [spell_words(label) for label in labels_of(code)]
        slots = [self._slot(block.inputs.get(str(index)), None) for index in range(len(labels) - 1)]
        is_named = self._can_stand_bare(labels[0]) and labels[1:] in ([], [""])
        if is_named and (self.formulas or not slots) and self._calls(f"{labels[0]}({'1' * len(slots)})", code):
            argument = slots[0] if slots else "()"
            text = labels[0] + " " * (argument[0] != "(") + argument
            return _Spelt(_with_marks(text, marks), 0 if marks else Precedence.BLOCK, self._is_condition(code))
        if not self._calls(words := interleave(labels, ["(1)"] * len(slots)), code):
            return None
        # Beside an operator's word or sign, an angle bracket could be taken to compare.
        is_simple = self.words.operators.keys().isdisjoint(re.findall(r"\w+|\S", plain(words).lower()))
        return _Spelt(_with_marks(interleave(labels, slots), marks), 0, is_simple and self._is_condition(code))

    def _calls(self, words: str, code: str) -> bool:
        """Whether these words, in a slot, are read as a call of this custom block."""
        if code not in self.scope.reporting:
            return False
        match parse_line(f"({words})").body.phrase.slots:
            case [Group() as group] if not group.empty and group.phrase.key[0] not in self.words.generic:
                call = reporter_call(group.phrase, group.formula, self.scope)
                return call is not None and call.codes == [code]
        return False

    def _is_condition(self, code: str) -> bool:
        """Whether all that the custom block returns is true or false."""
        if not self._conditions:
            for each, script in self.scope.target.definitions().items():
                blocks = (block for top in script.blocks for block in top.walk())
                values = (block.inputs.get("VALUE") for block in blocks if block.opcode == RETURN)
                self._conditions[each] = all(
                    isinstance(v, Block) and shape_of(v.opcode) is Shape.BOOLEAN for v in values
                )
        return self._conditions.get(code, False)

    def _is_taken(self, wording: Wording) -> bool:
        """Whether a custom reporter has the words of this one of Scratch's."""
        codes = [*self.scope.codes(wording.labels), *self._called_as(wording.labels)] if self.scope.reporting else []
        return not self.scope.reporting.isdisjoint(codes)

    def _called_as(self, labels: tuple[str, ...]) -> list[str]:
        """With nothing in its slot, `round ()` is also how a block called `round` is called."""
        return self.scope.codes(labels[:1]) if len(labels) == 2 and not labels[1] else []

    def _name(self, block: Block, marks: list[str]) -> _Spelt:
        (name,) = block.fields.values()
        if (
            not (block.local or self.scope.reporter(name) == block.opcode)
            or not name
            or TYPED_VALUE.fullmatch(plain(name))
        ):
            marks.insert(0, self.mark(_NAME_MARKS[block.opcode]))
        bare = not marks and self._can_stand_bare(name)
        return _Spelt(_with_marks(spell_name(name), marks), Precedence.BLOCK * bare, block.opcode == BOOLEAN_ARGUMENT)

    def _can_stand_bare(self, name: str) -> bool:
        reserved = name.lower() in self.words.operators or name.lower() in self.words.after_operand
        return name.isidentifier() and plain(name) == name and not reserved

    def _formula(self, block: Block) -> tuple[str, int] | None:
        wording = self._wording(block)
        values = [block.inputs.get(name) for name in wording.slots]
        if block.opcode == "operator_mathop":
            for call in self.language.blocks[block.opcode]:
                if call.preset == block.fields and call.labels[0].isidentifier() and not self._is_taken(call):
                    argument = self._slot(block.inputs.get("NUM"), None)
                    return call.labels[0] + " " * argument.startswith("<") + argument, Precedence.BLOCK
        if (position := wording.operator_position) is None:
            return None
        word, precedence = "".join(wording.labels).strip(), PRECEDENCE[block.opcode]
        if subtracted := self._subtracted(block):
            return f"-{self._operand(subtracted, Precedence.BLOCK)}", Precedence.SIGN
        if position == "infix":
            return self._infix(block, word), precedence
        if isinstance(inner := values[0], Block) and inner.opcode in OPPOSITES and self._spelt[id(inner)].precedence:
            return self._infix(inner, OPPOSITES[inner.opcode][0]), Precedence.COMPARISON
        return wording.fill([self._operand(inner, Precedence.BLOCK)]), precedence

    def _subtracted(self, block: Block) -> Block | None:
        """The x of `0 - x`."""
        right = block.inputs.get("NUM2")
        is_sign = block.opcode == "operator_subtract" and block.inputs.get("NUM1") == "0"
        return right if is_sign and isinstance(right, Block) else None

    def _infix(self, block: Block, word: str) -> str:
        precedence = PRECEDENCE[block.opcode]
        left, right = (block.inputs.get(name) for name in BLOCKS[block.opcode].slots)
        # Comparisons do not chain, and every other operator groups to the left.
        left_text = self._operand(left, precedence + (precedence == Precedence.COMPARISON))
        return f"{left_text} {word} {self._operand(right, precedence + 1)}"

    def _operand(self, value: Block | Literal | None, least: int) -> str:
        if isinstance(value, Block) and self._spelt[id(value)].precedence >= least:
            return self._spelt[id(value)].text
        return value if isinstance(value, str) and NUMBER.fullmatch(value) else self._slot(value, None)

    def _slot(self, value: Block | Literal | None, slot: Slot | None) -> str:
        if isinstance(value, Block):
            spelt = self._spelt[id(value)]
            return _bracket(spelt.text, spelt.angled)
        if value is None:
            return "<>"
        if isinstance(value, bool):
            return f"<{spell_value(value)[1:-1]} :: {self.mark('truth')}>"
        if not isinstance(value, str):
            return f"({spell_value(value)} :: {self.mark('number')})"
        if slot and slot.menu:
            shown = self.words.menus.show(slot.menu, value, self.language.menus)
            simple = slot.kind is Kind.MENU and _SIMPLE_CHOICE.fullmatch(shown) and plain(shown) == shown
            is_formula = " " in shown and shown.rpartition(" ")[2] in self.words.infix_words
            return f"({shown} v)" if simple and not is_formula else spell_menu(shown)
        is_round = slot is not None and slot.kind is Kind.NUMBER
        if (NUMBER.fullmatch(value) and (is_round or self.formulas or slot is None)) or (is_round and not value):
            return f"({value})"
        return spell_text(value)

    def _assignment(self, block: Block) -> str | None:
        sign = {"data_setvariableto": "=", "data_changevariableby": "+="}.get(block.opcode)
        if not sign or not self.formulas:
            return None
        name, value = block.fields["VARIABLE"], block.inputs.get("VALUE")
        if not self._can_stand_bare(name) or (name in self.scope.parameters and not block.local):
            return None
        if value == "" and self.scope.has("list", name):
            # `x = []` would look like a way to empty the list of that name.
            return f"{name} {sign} ()"
        if sign == "+=" and isinstance(value, str) and value.startswith("-") and NUMBER.fullmatch(value):
            sign, value = "-=", value[1:]
        elif sign == "+=" and isinstance(value, Block) and self._spelt[id(value)].precedence == Precedence.SIGN:
            sign, value = "-=", self._subtracted(value)
        return f"{name} {sign} {self._operand(value, Precedence.SUM)}"

    def _wording(self, block: Block) -> Wording:
        wordings = self.language.blocks[block.opcode]
        if block.opcode in (LOCAL, FOR):
            return next((each for each in wordings if len(each.slots) == 1 + len(block.inputs)), wordings[0])
        return wordings[0]

    def _worded(self, block: Block, marks: list[str]) -> str:
        """The block in Scratch's words. Its category is added to `marks` if the words alone would mean another."""
        wording = self._wording(block)
        slots = wording.block.slots
        values = [block.fields.get(name, block.inputs.get(name)) for name in wording.slots]
        text = wording.fill([self._slot(value, slots[name]) for name, value in zip(wording.slots, values, strict=True)])
        choices = [
            self.words.menus.show(menu, value, self.language.menus)
            if (menu := slots[name].menu) and isinstance(value, str)
            else None
            for name, value in zip(wording.slots, values, strict=True)
        ]
        reports = wording.block.shape in REPORTS
        read = self.words.choose(wording.key, choices, None, reports) or wording
        hidden = (self.scope.reporter(text) or self._is_taken(wording)) if reports else self.scope.codes(wording.labels)
        if hidden or (read.block is not wording.block and block.opcode != "control_if_else"):
            marks.insert(0, self.mark(wording.block.category))
        return _with_marks(text, marks)

    def _call(self, block: Block, marks: list[str]) -> str:
        assert block.signature
        code = block.signature.code
        labels = labels_of(code)
        slots = [self._slot(block.inputs.get(str(index)), None) for index in range(len(labels) - 1)]
        codes = self.scope.codes(labels)
        if (codes or [code_of(labels, [slot.startswith("<") for slot in slots])]) != [code]:
            marks.insert(0, self.mark("code", spell_text(code)))
        would_set_result = code in self.scope.reporting and self.scope.has("variable", RESULT)
        if codes != [code] or would_set_result or self._is_misread(code):
            marks.insert(0, self.mark("custom"))
        return _with_marks(interleave(list(map(spell_words, labels)), slots), marks)

    def _is_misread(self, code: str) -> bool:
        """Whether a call with no mark would look like one of Scratch's blocks, or like no block at all."""
        if code not in self._misread_calls:
            labels = labels_of(code)
            line = parse_line(interleave(list(map(spell_words, labels)), ["[]"] * (len(labels) - 1)))
            self._misread_calls[code] = line.kind != "block" or not any(labels) or key_of(code) in self.words.blocks
        return self._misread_calls[code]

    def _generic(self, block: Block, marks: list[str], inline: bool = False) -> str:
        slots = [(name, self._slot(value, None)) for name, value in block.inputs.items()]
        slots += [(name, spell_menu(value)) for name, value in block.fields.items()]
        for name, stack in block.stacks.items() if inline else ():
            inside = " ".join(self._slot(each, None) for each in stack)
            slots.append((name, f"({_with_marks(inside, [self.mark('mouth')])})"))
        if signature := block.signature:
            marks.append(self.mark("code", spell_text(signature.code)))
            marks += [self._values_mark("parameters", list(signature.parameters))] * bool(signature.parameters)
            marks += [self._values_mark("defaults", signature.defaults)] * bool(signature.defaults)
            marks += [self.mark("no refresh")] * signature.no_refresh
        if block.mutation is not None:
            marks.append(self.mark("mutation", spell_text(json.dumps(block.mutation, ensure_ascii=False))))
        named = [f"{name if self._can_stand_bare(name) else spell_text(name)}: {slot}" for name, slot in slots]
        return _with_marks(" ".join([self.language.keyword("opcode", spell_text(block.opcode)), *named]), marks)

    def _values_mark(self, name: str, values: list[Literal]) -> str:
        spelt = map(spell_value, values)
        return self.mark(name, *(value if value[0] in "[<" else f"({value})" for value in spelt))

    def _marks(self, block: Block, comment: bool = True) -> list[str]:
        marks = [self.mark("shared")] * block.shared + [self.mark("shadow")] * block.shadow
        if comment and block.comment is not None:
            marks.append(self.mark("comment", spell_text(block.comment)))
        return marks


def _is_odd(block: Block) -> bool:
    return block.shadow or block.mutation is not None


def _bracket(text: str, angled: bool) -> str:
    return f"<{text}>" if angled else f"({text})"


def _with_marks(text: str, marks: list[str]) -> str:
    return f"{text}{' ' * bool(text)}:: {', '.join(marks)}" if marks else text
