"""Finds the tests of one file, and makes its project ready to run them."""

from pathlib import Path
from typing import NamedTuple

from blockvm.diagnostics import Place, ProjectError
from blockvm.model import Block, Script, Signature
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import Reading
from blockvm.tools.language.wording import vocabulary

STEP = "testing.step"
"""The variable that holds the number of the line which is running."""


class Test(NamedTuple):
    name: str
    message: str
    """The broadcast that starts it."""


class Suite:
    """Raises `ProjectError` if the file or its project has errors."""

    def __init__(self, path: Path, memory: Memory) -> None:
        reading = Reading(path, memory=memory)
        if reading.errors or not (document := reading.document):
            raise ProjectError(*reading.errors)
        self.path, self.project, self.target = path, reading.project, document.scope.target
        self.places: list[Place | None] = [None]
        """By the value of `STEP`."""
        self.tests: list[Test] = []
        self.target.variables[STEP] = 0.0
        for script in document.scripts:
            if script.blocks and (signature := script.blocks[0].signature):
                self._number_steps(script)
                self._add_test(signature)

    def _add_test(self, signature: Signature) -> None:
        if (name := vocabulary().after_cue("test", signature.code)) is not None and not signature.parameters:
            signature.no_refresh = True
            self.tests.append(test := Test(name.lstrip(" _:：") or signature.code, f"testing.{len(self.tests)}"))
            hat = Block("event_whenbroadcastreceived", fields={"BROADCAST_OPTION": test.message})
            self.target.scripts.append(Script([hat, Block("procedures_call", signature=Signature(signature.code))]))

    def _number_steps(self, script: Script) -> None:
        """Compiled scripts do not know their lines, so each block gets one before it that notes where it is."""
        hat, *body = script.blocks
        for block in [inner for each in body for inner in each.walk()]:
            block.stacks = {name: self._numbered(stack) for name, stack in block.stacks.items()}
        script.blocks = [hat, *self._numbered(body)]

    def _numbered(self, stack: list[Block]) -> list[Block]:
        numbered = []
        for block in stack:
            numbered += [Block("data_setvariableto", {"VALUE": float(len(self.places))}, {"VARIABLE": STEP}), block]
            self.places.append(block.place)
        return numbered
