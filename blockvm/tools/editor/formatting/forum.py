"""Writes scripts as pure scratchblocks, which the Scratch forums draw as blocks."""

from blockvm.model import Project, Script, Target
from blockvm.tools.language.characters import spell_comment
from blockvm.tools.language.printer import ScriptPrinter, printer_for
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.spelling import Speller


def forum_post(project: Project, parts: list[tuple[Target, list[Script]]], language: str) -> str:
    """Scratchblocks has no declarations, and needs no line to say that blocks are loose."""
    paragraphs = []
    for target, scripts in parts:
        reporting = printer_for(target, project, language).speller.scope.reporting
        scope = Scope(target, project.stage, reporting=reporting)
        for code in (*Target(target.name, scripts=scripts).definitions(), *sorted(reporting)):
            scope.define(code)
        printer = ScriptPrinter(Speller(scope, language, formulas=False))
        loose = printer.keyword("loose")
        if len(parts) > 1 and scripts:
            paragraphs.append(spell_comment(target.name))
        paragraphs += [[line for line in printer.script(script) if line != loose] for script in scripts]
    body = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    return f"[scratchblocks]\n{body}\n[/scratchblocks]"
