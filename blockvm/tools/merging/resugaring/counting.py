"""Works out the bounds of a `for` from the numbers in the `repeat` and the counter that it was exported as."""

from blockvm.arithmetic import floor
from blockvm.interpreter.blocks.language import CONSTANT
from blockvm.interpreter.desugaring.loops import TOLERANCE
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal
from blockvm.tools.language.characters import read_number
from blockvm.tools.merging.resugaring.provenance import Traced


class CountedLoop:
    """A `for` whose start, end and step are all numbers."""

    def __init__(self, loop: Block, start: float, end: float, step: float, own_counter: str | None) -> None:
        self._loop, self._own_counter = loop, own_counter
        self._written = {"FROM": start, "TO": end, "STEP": step}
        self._step, self._rounds = step, floor((end - start) / step + 1 + TOLERANCE)
        # A variable that does its own counting is set to one step before the start.
        self._initial = start - step * bool(own_counter)

    @staticmethod
    def of(loop: Block, exported: list[Block], locals: dict[str, str]) -> "CountedLoop | None":
        """`exported` are the loop's statements in the export, and `locals` the written names of their variables."""
        start, end, step = (_number(loop.inputs.get(slot, "1")) for slot in ("FROM", "TO", "STEP"))
        if start is None or end is None or not step:
            return None
        counters = (each.fields["VARIABLE"] for each in exported if each.opcode == "data_changevariableby")
        return CountedLoop(loop, start, end, step, next((name for name in counters if locals.get(name)), None))

    def change(self, block: Block, slot: str, new: Block | Literal | None) -> bool:
        """Takes a new value in one of the exported blocks, and tells whether it could."""
        old, number = block.inputs.get(slot), _number(new)
        if number is None or isinstance(old, Block):
            return False
        source = old.slot if isinstance(old, Traced) else None
        if source == "STEP" or block.opcode == "data_changevariableby":
            self._step = number
        elif source == "FROM" or block.fields.get("VARIABLE", "") == self._own_counter:
            self._initial = number
        else:
            # With a `break`, a flag counts up to 1 in place of the `repeat`.
            self._rounds = number if block.opcode == "control_repeat" else 1 - number
        start = self._initial + self._step * bool(self._own_counter)
        for name, value in ("FROM", start), ("TO", start + (self._rounds - 1) * self._step), ("STEP", self._step):
            if (value := round(value, 12)) != self._written[name]:
                self._written[name], self._loop.inputs[name] = value, to_text(float(value))
        return True


def _number(value: Block | Literal | None) -> float | None:
    if isinstance(value, Block) and value.opcode == CONSTANT:
        value = value.inputs.get("VALUE")
    return None if value is None or isinstance(value, Block) else read_number(to_text(value))
