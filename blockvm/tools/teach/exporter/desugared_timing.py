"""Finds where desugaring moves a script's yields.

A project runs with the timing of its desugared blocks, so an export must too. Each of those blocks has the source place
of the block that it replaces, and that is the key here.
"""

from blockvm import model
from blockvm.diagnostics import Place
from blockvm.interpreter.desugaring import desugared
from blockvm.interpreter.desugaring.loops import LOOPS


class DesugaredTiming:
    def __init__(self, written: model.Target) -> None:
        self.not_last: set[Place | None] = set()
        """The statements that are not last in a loop or custom block once desugared, even if they are as written."""
        self.depths: dict[Place | None, int] = {}
        """The number of C blocks around each call."""
        self.wrappers: dict[Place | None, int] = {}
        """The calls that go through a wrapper block, which saves the caller's locals, with that block's number."""
        self.extra_iterations: set[Place | None] = set()
        """The loops that take one more iteration, because their condition has moved into their body."""
        [stock] = desugared(model.Project(sprites=[written])).sprites
        if stock is not written:
            self._wrapper_numbers: dict[str, int] = {}
            self._counts = {
                block.place: len(model.parameter_kinds(block.signature.code))
                for block in written.blocks()
                if block.signature
            }
            for script in stock.scripts[: len(written.scripts)]:
                self._follow(script.blocks, 0, in_loop=False, is_last=True)

    def _follow(self, stack: list[model.Block], depth: int, in_loop: bool, is_last: bool) -> None:
        for block in filter(lambda block: block.place, stack):
            ends = is_last and block is stack[-1]
            if in_loop and not ends:
                self.not_last.add(block.place)
            slots = (each for slot in block.inputs.values() if isinstance(slot, model.Block) for each in slot.walk())
            for call in (each for each in (block, *slots) if each.signature and each.place in self._counts):
                self._note_call(call, depth)
            is_loop = block.opcode in LOOPS
            for inner in block.stacks.values():
                if is_loop and inner and inner[0].opcode == "control_if_else" and inner[0].place == block.place:
                    self.extra_iterations.add(block.place)
                self._follow(inner, depth + 1, in_loop or is_loop, ends or is_loop)

    def _note_call(self, call: model.Block, depth: int) -> None:
        assert call.signature
        self.depths[call.place] = depth
        if len(model.parameter_kinds(code := call.signature.code)) > self._counts[call.place]:
            self.wrappers[call.place] = self._wrapper_numbers.setdefault(code, len(self._wrapper_numbers) + 1)
            self.not_last.add(call.place)
