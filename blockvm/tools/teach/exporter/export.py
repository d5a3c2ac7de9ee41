"""Analyses a project and writes a class for each of its targets."""

from pathlib import Path

from blockvm import model
from blockvm.diagnostics import Report
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.tools.teach.exporter.analysis import Analysis
from blockvm.tools.teach.exporter.classes import ClassWriter


class Export(Analysis):
    def __init__(self, project: Path | model.Project, report: Report, plain: bool = False) -> None:
        super().__init__(project, report, plain)
        with deep_recursion():
            self.classes = [ClassWriter(self, target) for target in self.targets]
            """The stage first, and then the sprites."""
