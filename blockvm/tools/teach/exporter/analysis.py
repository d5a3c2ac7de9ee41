"""Runs every analysis that is needed before Python can be written."""

from functools import partial
from pathlib import Path

from blockvm import model
from blockvm.diagnostics import Report
from blockvm.interpreter.blocks import BLOCKS, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.interpreter.values import to_value
from blockvm.tools.api.binding import NAMES
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import is_text_project
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.language.document import Document
from blockvm.tools.language.scope import RESULT
from blockvm.tools.teach.exporter.bounds import Bounds
from blockvm.tools.teach.exporter.comments import Comments
from blockvm.tools.teach.exporter.constants import Constants
from blockvm.tools.teach.exporter.effects import Effects
from blockvm.tools.teach.exporter.facts import Inference
from blockvm.tools.teach.exporter.idioms import Idioms
from blockvm.tools.teach.exporter.loops import counted_loops
from blockvm.tools.teach.exporter.lowering import lower_as_written
from blockvm.tools.teach.exporter.members import Members
from blockvm.tools.teach.exporter.returns import drop_unreachable_return, drop_unread_results
from blockvm.tools.teach.exporter.traversal import expressions_in
from blockvm.tools.teach.exporter.uses import Uses

_MENU_OPTIONS = {each: (block, option) for block in BLOCKS.values() for option, each in block.choices.items()}


class Analysis:
    """A `plain` export assumes that arithmetic gets only numbers, and that list positions exist."""

    def __init__(self, project: Path | model.Project, report: Report, plain: bool = False) -> None:
        self.project, documents = _read(project, report) if isinstance(project, Path) else (project, [])
        self.plain = plain
        self.comments = Comments(self.project, documents)
        targets, constants = lower_as_written(self.project, report)
        self.targets = targets
        for target in targets:
            self._drop_unused_library_blocks(target)
            _simplify(target)
        drop_unread_results(targets, partial(_shows_result, self.project, documents))
        self.constants = Constants(constants, targets)
        self.mentioned: set[ir.Variable | ir.List] = set()
        with deep_recursion():
            self.uses = Uses(targets, plain, self.constants.names)
            self.effects = Effects(targets, self.project)
            self.loops = counted_loops(self.effects, plain)
            self.bounds = Bounds(targets, self.effects, self.loops)
            self.idioms = Idioms(self.project, self.effects, self.uses, self.loops)
            self.facts = Inference(targets, self.project, self.uses, self.bounds, self.idioms.locals)
            self.shared = Members(targets[0])

    def _drop_unused_library_blocks(self, target: ir.Target) -> None:
        needed = {script.procedure for script in target.scripts}
        needed |= {each for each in target.procedures.values() if not self.comments.library_of(each.source)}
        needed.update(CallGraph().reach_of_all(needed))
        target.procedures = {code: each for code, each in target.procedures.items() if each in needed}


def _shows_result(project: model.Project, documents: list[Document], target: ir.Target) -> bool:
    """Whether a test or monitor may read `result`. A library's declaration of it does not count."""
    own = (each for each in documents if each.scope.target is target.source and not each.scope.library)
    declared = {entry.declaration.name.name for each in own for entry in each.entries if entry.declaration}
    monitored = {monitor.fields.get("VARIABLE") for monitor in project.monitors}
    return not documents or RESULT in declared | monitored


def _simplify(target: ir.Target) -> None:
    for procedure in target.procedures.values():
        drop_unreachable_return(procedure)
    for each in reversed([part for part in expressions_in(target) if isinstance(part, ir.Apply)]):
        each.arguments = list(map(_folded, each.arguments))
        # The compiler specialises some blocks by menu option, but the API has one method for all the options.
        block, option = _MENU_OPTIONS.get(each.behaviour.function, (None, ""))
        if block and block.behaviour and each.behaviour.takes_sprite and each.behaviour.function not in NAMES:
            each.behaviour, each.arguments = ir.Behaviour.of(block.behaviour), [ir.Constant(option), *each.arguments]


def _folded(argument: ir.Expression) -> ir.Expression:
    """Folds a join of constants. `join [last] []` is the usual way to type a word into a number slot."""
    if isinstance(argument, ir.Apply) and argument.behaviour.function is operators.join:
        left, right = map(ir.constant_text, argument.arguments)
        if left is not None and right is not None:
            return ir.Constant(to_value(left + right))
    return argument


def _read(path: Path, report: Report) -> tuple[model.Project, list[Document]]:
    if not is_text_project(path):
        return load_project(path, report), []
    text = TextProject(path, report)
    return text.load(), text.documents
