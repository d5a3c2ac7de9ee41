"""The state that the methods of one class share while they are written."""

from blockvm.interpreter.compiler import ir
from blockvm.tools.api.menus import Menus
from blockvm.tools.teach.exporter.analysis import Analysis
from blockvm.tools.teach.exporter.layout import Line
from blockvm.tools.teach.exporter.members import Members


class ClassScope:
    def __init__(self, export: Analysis, target: ir.Target) -> None:
        self.export, self.target = export, target
        self.members = export.shared if target.source.is_stage else Members(target)
        self.yields = export.effects.yields[target]
        self.menus = Menus(export.project, target.source, (), lambda problem: None)
        self.constants = {each: export.constants.names[each] for each in export.constants.used_by(target)}
        self.uses_math = False
        self.imports: set[str] = set()
        self.helpers: list[Line] = []

    def path_to(self, holder: ir.Variable | ir.List) -> str:
        self.export.mentioned.add(holder)
        if holder.shared and not self.target.source.is_stage:
            return f"self.stage.{self.export.shared.of[holder]}"
        return f"self.{self.members.of[holder]}"
