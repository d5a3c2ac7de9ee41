"""The source text that the inspector shows."""

import ast
import linecache
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from blockvm.model import Project
from blockvm.tools.language import Source, parse_project, print_target, standard_library
from blockvm.tools.language.languages import language_of_project
from blockvm.tools.language.syntax import split_lines


class Location(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}:{self.line}"


@dataclass
class SourceFile:
    lines: list[str]
    statements: set[int] = field(default_factory=set)
    """The numbers of the lines at which a script can stop."""

    def text_at(self, line: int) -> str:
        return "".join(self.lines[line - 1 : line]).strip()


def read_blk(file: str) -> SourceFile:
    """`file` is the name in a block's place: a path, or that of a standard library."""
    path = Path(file)
    if path.is_file():
        return SourceFile(split_lines(path.read_bytes().decode(errors="replace").rstrip()))
    library = standard_library(path.stem)
    return SourceFile(split_lines(library.text.rstrip()) if library else [])


def read_python(file: str) -> SourceFile:
    lines = linecache.getlines(file)
    functions = (node for node in ast.walk(ast.parse("".join(lines))) if isinstance(node, ast.FunctionDef))
    nodes = (node for function in functions for top in function.body for node in ast.walk(top))
    statements = {node.lineno for node in nodes if isinstance(node, ast.stmt) and not _is_docstring(node)}
    return SourceFile([line.rstrip() for line in lines], statements)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def with_source(project: Project) -> tuple[Project, dict[str, SourceFile]]:
    """A project whose blocks all have places, and its files. One from Scratch is printed as text and parsed again."""
    hats = [block for target in project.targets for script in target.scripts for block in script.blocks[:1]]
    if files := dict.fromkeys(hat.place.file for hat in hats if hat.place):
        return project, {file: read_blk(file) for file in files}
    if not hats:
        return project, {}
    stage, *sprites = (replace(target, lists={name: [] for name in target.lists}) for target in project.targets)
    printed = replace(project, stage=stage, sprites=sprites)
    language = language_of_project(project)
    sources = [
        # The folder keeps apart the stage and a sprite of the same name.
        Source(f"{number}/{target.name.replace('/', '∕')}.blk", print_target(target, printed, language))
        for number, target in enumerate(printed.targets)
    ]
    stage, *sprites = (
        replace(target, scripts=[], notes=[], variables=dict(target.variables), lists=dict(target.lists))
        for target in project.targets
    )
    parsed = replace(project, stage=stage, sprites=sprites)
    parse_project(parsed, zip(parsed.targets, sources, strict=True))
    used = (source for source, target in zip(sources, parsed.targets, strict=True) if target.scripts)
    return parsed, {source.file: SourceFile(split_lines(source.text.rstrip())) for source in used}
