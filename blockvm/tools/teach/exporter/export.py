"""One project on its way to Python."""

from pathlib import Path

from blockvm import limits, model
from blockvm.diagnostics import Report
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.interpreter.compiler.lowering import lower
from blockvm.interpreter.runtime.recursion import recursion_limit
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import is_text_project
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.language.document import Document
from blockvm.tools.teach.exporter.classes import ClassWriter
from blockvm.tools.teach.exporter.facts import Inference
from blockvm.tools.teach.exporter.members import Members
from blockvm.tools.teach.exporter.remarks import Remarks
from blockvm.tools.teach.exporter.uses import Uses


class Export:
    def __init__(self, project: Path | model.Project, report: Report) -> None:
        self.project, documents = _read(project, report) if isinstance(project, Path) else (project, [])
        self.remarks = Remarks(self.project, documents)
        targets = lower(self.project, report)
        for target in targets:
            self._drop_idle_library_blocks(target)
        self.mentioned: set[ir.Variable | ir.List] = set()
        self.shared = Members(targets[0])
        with recursion_limit(limits.CALL_DEPTH):
            self.uses = Uses(targets)
            self.facts = Inference(targets, self.project, self.uses)
            self.classes = [ClassWriter(self, target) for target in targets]
            """The stage's, and then the sprites'."""

    def _drop_idle_library_blocks(self, target: ir.Target) -> None:
        needed = {script.procedure for script in target.scripts}
        needed |= {each for each in target.procedures.values() if not self.remarks.library_of(each.source)}
        needed.update(CallGraph().reach_of_all(needed))
        target.procedures = {code: each for code, each in target.procedures.items() if each in needed}


def _read(path: Path, report: Report) -> tuple[model.Project, list[Document]]:
    if not is_text_project(path):
        return load_project(path, report), []
    text = TextProject(path, report)
    return text.load(), text.documents
