"""Finds the tests of one .blk file, and makes its project ready to run them."""

from bisect import bisect
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.interpreter.desugaring.making import call
from blockvm.interpreter.graphs import reach
from blockvm.model import Block, Project, Script, Signature, called_in
from blockvm.tools.editor.blocks import Guest
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import TESTS, Reading
from blockvm.tools.formats.assets import default_costume
from blockvm.tools.formats.files import Files
from blockvm.tools.language import Source, standard_library
from blockvm.tools.language.document import Document
from blockvm.tools.language.project import errors_of, read_documents
from blockvm.tools.language.wording import vocabulary

STEP = "testing.step"
"""The variable that holds the running block's index in `Suite.places`."""


class Test(NamedTuple):
    name: str
    message: str
    """The broadcast that starts it."""
    errors: list[Diagnostic]
    """What keeps it from running, such as a variable that this project lacks."""


def suite_in_own_project(path: Path, memory: Memory) -> "Suite":
    """Reads the file within its own project. Raises `ProjectError` if either has errors."""
    reading = Reading(path, memory=memory)
    if reading.errors or not reading.document:
        raise ProjectError(*reading.errors)
    return Suite(path, reading.project, reading.document, [])


def suite_added_to(path: Path, project: Project, memory: Memory) -> "Suite":
    """Adds the file to another project. A line that has errors there fails only the tests that run it."""
    files = Files(path.parent)

    def find_library(name: str) -> Source | None:
        beside = files.find(f"{name}.blk")
        return files.read_text(beside) if beside and beside != path else standard_library(name)

    project.sprites.append(guest := Guest(f"{TESTS}/{path.stem}", costumes=[default_costume()], visible=False))
    documents = read_documents(project, [(guest, files.read_text(path))], find_library, memory.lines)
    return Suite(path, project, documents[0], errors_of(documents))


class Suite:
    def __init__(self, path: Path, project: Project, document: Document, errors: list[Diagnostic]) -> None:
        self.path, self.project, self.target = path, project, document.scope.target
        self.places: list[Place | None] = [None]
        """The place of each block, indexed by the value of `STEP`."""
        self.tests: list[Test] = []
        self.errors = errors
        self._starters: dict[str, Script] = {}
        self.target.variables[STEP] = 0.0
        scripts = [script for script in document.scripts if script.defines]
        self._definitions = {script.defines.code: script for script in scripts if script.defines}
        self._errors = _errors_by_block(scripts, errors, document.source.file)
        for script in scripts:
            assert script.defines
            self._add_test(script.defines)
        for script in scripts:
            assert script.defines
            script.blocks = script.blocks[:1] if script.defines.code in self._errors else script.blocks
            self._number_steps(script)

    def _add_test(self, signature: Signature) -> None:
        if (name := vocabulary().after_cue("test", signature.code)) is not None and not signature.parameters:
            signature.no_refresh = True
            used = reach([signature.code], self._callees)
            errors = [error for code in (None, *used) for error in self._errors.get(code, ())]
            test = Test(name.lstrip(" _:：") or signature.code, f"testing.{len(self.tests)}", errors)
            self.tests.append(test)
            hat = Block("event_whenbroadcastreceived", fields={"BROADCAST_OPTION": test.message})
            self._starters[test.message] = Script([hat, call(signature.code, [])])

    def project_for(self, test: Test) -> Project:
        target = replace(self.target, scripts=[*self.target.scripts, self._starters[test.message]])
        stage, *sprites = (target if each is self.target else each for each in self.project.targets)
        return replace(self.project, stage=stage, sprites=sprites)

    def _callees(self, code: str) -> list[str]:
        """The custom blocks of this file that a block calls directly."""
        return sorted(called_in(self._definitions[code].blocks) & self._definitions.keys())

    def _number_steps(self, script: Script) -> None:
        """Inserts an assignment to `STEP` before each block, so that a failure can be traced to its line."""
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


def _errors_by_block(scripts: list[Script], errors: list[Diagnostic], file: str) -> dict[str | None, list[Diagnostic]]:
    """Groups errors by the code of the custom block that holds them, or under None."""
    starts = [(script.blocks[0].place or Place(file)).line for script in scripts]
    codes = [None, *(script.defines.code if script.defines else None for script in scripts)]
    found: dict[str | None, list[Diagnostic]] = {}
    for error in errors:
        line = error.place.line if error.place and error.place.file == file else 0
        found.setdefault(codes[bisect(starts, line)], []).append(error)
    return found
