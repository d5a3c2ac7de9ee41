"""Short ways to make blocks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import slots_of
from blockvm.model import Block, Literal, Script, Signature, usual_defaults


def operation(opcode: str, *operands: Block | Literal) -> Block:
    slots = (name for name, slot in slots_of(opcode).items() if slot.kind is not Kind.FIELD)
    return Block(opcode, dict(zip(slots, operands, strict=True)))


def read(name: str, local: bool = False) -> Block:
    return Block("data_variable", fields={"VARIABLE": name}, local=local)


def assign(name: str, value: Block | Literal, local: bool = False) -> Block:
    return Block("data_setvariableto", {"VALUE": value}, {"VARIABLE": name}, local=local)


def branch(condition: Block, then: list[Block], otherwise: list[Block] | None = None) -> Block:
    stacks = {"SUBSTACK": then} | ({"SUBSTACK2": otherwise} if otherwise else {})
    return Block("control_if_else" if otherwise else "control_if", {"CONDITION": condition}, stacks=stacks)


def argument(name: str, kind: str = "s") -> Block:
    """The kind is its letter in a custom block's code."""
    return Block("argument_reporter_" + ("boolean" if kind == "b" else "string_number"), fields={"VALUE": name})


def call(code: str, arguments: Iterable[Block | Literal]) -> Block:
    inputs = {str(index): value for index, value in enumerate(arguments)}
    return Block("procedures_call", inputs, signature=Signature(code))


def definition(code: str, parameters: list[str], body: list[Block]) -> Script:
    signature = Signature(code, parameters, usual_defaults(code, len(parameters)))
    return Script([Block("procedures_definition", signature=signature), *body])


def placed(blocks: list[Block], place: Place | None) -> list[Block]:
    """Gives the place to each of them, and to each block inside, that has none."""
    pending = [block for block in blocks if not block.place]
    while pending:
        (block := pending.pop()).place = place
        inside = [*block.inputs.values(), *(inner for stack in block.stacks.values() for inner in stack)]
        pending += (inner for inner in inside if isinstance(inner, Block) and not inner.place)
    return blocks


class FreshNames:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._numbers: defaultdict[tuple[str, str], Iterator[int]] = defaultdict(lambda: count(1))

    def make(self, name: str, after: str = "") -> str:
        """With a number, if it needs one, before what comes `after` it."""
        numbered = (f"{name} {number}{after}" if number > 1 else name + after for number in self._numbers[name, after])
        self._taken.add(fresh := next(each for each in numbered if each not in self._taken))
        return fresh
