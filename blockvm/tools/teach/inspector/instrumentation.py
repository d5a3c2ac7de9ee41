"""Prepares a project's blocks for the debugger.

Each statement gets a probe in front of it: `if <flag> then breakpoint`, with a hidden variable for each line. This is
done before desugaring, so a script stops only at statements that its author wrote, and runs at nearly its usual speed.
"""

from dataclasses import dataclass, field, replace

from blockvm.interpreter.blocks.language import BREAKPOINT, FOR, FOR_IN, LOCAL
from blockvm.interpreter.desugaring import desugared
from blockvm.interpreter.desugaring.loops import exposed_in
from blockvm.interpreter.desugaring.making import branch, placed, read
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.model import PARAMETER, Block, Project, Script, Signature, Target
from blockvm.tools.editor.blocks import can_run
from blockvm.tools.teach.inspector.sources import Location, SourceFile, with_source


@dataclass
class DebugInfo:
    files: dict[str, SourceFile] = field(default_factory=dict)
    flags: dict[Location, str] = field(default_factory=dict)
    """The name of the stage's variable that switches each line's probe on."""
    titles: dict[Location, str] = field(default_factory=dict)
    """Each custom block's words and inputs, by the line of its definition."""
    locals_at: dict[Location, tuple[str, ...]] = field(default_factory=dict)
    """The locals that are in scope when a statement begins."""
    locals_inside: dict[Location, tuple[str, ...]] = field(default_factory=dict)
    """Those in scope at the end of a C block's body. A loop waits there, on its own line, for the screen to refresh."""


class Instrumenter:
    def __init__(self) -> None:
        self.info = DebugInfo()
        """That of the project that was instrumented last."""

    def instrument(self, project: Project) -> Project:
        project, files = with_source(project)
        self.info = DebugInfo(files)
        with deep_recursion():
            stage, *sprites = map(self._target, project.targets)
        project = desugared(replace(project, stage=stage, sprites=sprites), debugging=True)
        stage, flags = project.stage, self.info.flags.values()
        variables, hidden = stage.variables | dict.fromkeys(flags, False), stage.locals | dict.fromkeys(flags, "")
        return replace(project, stage=replace(stage, variables=variables, locals=hidden))

    def _target(self, target: Target) -> Target:
        return replace(target, scripts=[self._script(script) for script in target.scripts])

    def _script(self, script: Script) -> Script:
        if not can_run(script):
            return script
        hat, *body = script.copy().blocks
        if hat.place and hat.signature:
            self.info.titles[Location(hat.place.file, hat.place.line)] = _title(hat.signature)
        return Script([hat, *self._stack(body, [], exposed_in(body, frozenset()))])

    def _stack(self, stack: list[Block], in_scope: list[str], exposed: set[str | None]) -> list[Block]:
        """Adds to `in_scope` the locals that the stack declares. A loop's variable stays only if it is `exposed`."""
        probed = []
        for block in stack:
            if not block.place:
                probed.append(block)
                continue
            location, name = Location(block.place.file, block.place.line), block.fields.get("NAME", "")
            self.info.files[location.file].statements.add(location.line)
            self.info.locals_at.setdefault(location, tuple(in_scope))
            if declares := block.opcode in (LOCAL, FOR, FOR_IN) and name not in in_scope:
                in_scope.append(name)
            if block.stacks:
                block.stacks = {slot: self._stack(inner, in_scope, exposed) for slot, inner in block.stacks.items()}
                self.info.locals_inside.setdefault(location, tuple(in_scope))
            if declares and name not in exposed:
                in_scope.remove(name)
            if block.opcode != BREAKPOINT:
                flag = self.info.flags.setdefault(location, f"\0probe {len(self.info.flags)}")
                probed += placed([branch(read(flag), [Block(BREAKPOINT)])], block.place)
            probed.append(block)
        return probed


def _title(signature: Signature) -> str:
    names = iter(signature.parameters)
    return PARAMETER.sub(lambda slot: ("<{}>" if slot[1] == "b" else "({})").format(next(names, "")), signature.code)
