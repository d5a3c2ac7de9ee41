"""Finds where the rewriting of locals and loops as Scratch's blocks moves a refresh of the screen.

A run has the timing of those blocks, so it is read off them. Each has the place of the block that it stands for.
"""

from blockvm import model
from blockvm.diagnostics import Place
from blockvm.interpreter.desugaring import desugared
from blockvm.interpreter.desugaring.loops import LOOPS


class Rewriting:
    def __init__(self, written: model.Target) -> None:
        self.followed: set[Place | None] = set()
        """The statements that end no round of a loop and no custom block, even where they seem to."""
        self.depths: dict[Place | None, int] = {}
        """How many C blocks are round each call."""
        self.detours: dict[Place | None, int] = {}
        """The calls that go through a further block, which keeps the caller's locals, with a number for that block."""
        self.extra_rounds: set[Place | None] = set()
        """The loops that take one more round to find that their condition has ended them."""
        [stock] = desugared(model.Project(sprites=[written])).sprites
        if stock is not written:
            self._detours: dict[str, int] = {}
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
                self.followed.add(block.place)
            slots = (each for slot in block.inputs.values() if isinstance(slot, model.Block) for each in slot.walk())
            for call in (each for each in (block, *slots) if each.signature and each.place in self._counts):
                self._note_call(call, depth)
            is_loop = block.opcode in LOOPS
            for inner in block.stacks.values():
                if is_loop and inner and inner[0].opcode == "control_if_else" and inner[0].place == block.place:
                    self.extra_rounds.add(block.place)
                self._follow(inner, depth + 1, in_loop or is_loop, ends or is_loop)

    def _note_call(self, call: model.Block, depth: int) -> None:
        assert call.signature
        self.depths[call.place] = depth
        if len(model.parameter_kinds(code := call.signature.code)) > self._counts[call.place]:
            self.detours[call.place] = self._detours.setdefault(code, len(self._detours) + 1)
            self.followed.add(call.place)
