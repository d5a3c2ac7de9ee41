"""Brings Scratch's files into a folder: a whole project, or one more sprite."""

import textwrap
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import yaml

from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.model import Project, Target
from blockvm.tools.formats.assets import default_backdrop
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import MANIFEST, is_script
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.folder.writer import FolderWriter, folder_files
from blockvm.tools.formats.folder.yaml_text import format_yaml
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.formats.sb3.reader import read_sprite3
from blockvm.tools.formats.sb3.records import Json
from blockvm.tools.formats.yaml_file import Settings
from blockvm.tools.language import print_target


def write_folder(project: Project, folder: Path, language: str) -> Path | None:
    """Writes a project, in place of any that the folder holds, and tells where a copy of what it replaced is.

    Files that were not that project's stay, and so do its libraries.
    """
    obsolete: set[Path] = set()
    # Of a project that cannot be read, nothing is removed.
    with suppress(ProjectError):
        obsolete = TextProject(folder / MANIFEST, lambda _: None).files.used
    libraries = [path.stem for path in folder.glob("*") if is_script(path) and path not in obsolete]
    return save_folder(folder, folder_files(project, language, FileNames(*libraries)), sorted(obsolete))


def project_of_sprite(sprite3: Path, report: Report) -> Project:
    project = Project()
    project.stage.costumes = [default_backdrop()]
    read_sprite3(sprite3, project, report)
    return project


def add_sprite(sprite3: Path, folder: Path, language: str, report: Report) -> Target:
    """Adds a sprite to the project in a folder. Its scripts stay as they are, and project.yaml only gains lines."""
    existing = TextProject(folder, report)
    project = existing.load()
    stage_before = replace(project.stage, variables=dict(project.stage.variables), lists=dict(project.stage.lists))
    sprite = read_sprite3(sprite3, project, report)

    neighbours = [*folder.glob("*"), *folder.glob("*/*")]
    taken = [path.name for path in neighbours if path.is_dir() and path.parent != folder]
    taken += [path.stem for path in neighbours if path.parent == folder and path.suffix.lower() == ".blk"]
    # Its file must not hide a library, or be taken for the script of a sprite that has none.
    taken += [target.name for target in project.targets[:-1]] + existing.libraries
    writer = FolderWriter(project, language, FileNames(*taken))
    layer = None if sprite.layer == len(project.sprites) else sprite.layer
    entry = writer.add_target(sprite, layer, _new_declarations(project, stage_before, language))

    source = existing.files.read_text(existing.files.require(MANIFEST, None))
    assert existing.manifest
    text = _with_sprite(existing.manifest.settings, {sprite.name: entry})
    writer.add_text(Path(source.file).name, text.replace("\n", "\r\n") if "\r\n" in source.text else text)
    if not existing.extras_are_damaged:
        writer.add_extras()
    save_folder(folder, writer.files.contents)
    return sprite


def _new_declarations(project: Project, stage_before: Target, language: str) -> str:
    """Declares the shared variables and lists that the sprite needs and the project lacked."""
    new = Target(
        project.stage.name,
        is_stage=True,
        variables={
            name: value for name, value in project.stage.variables.items() if name not in stage_before.variables
        },
        lists={name: items for name, items in project.stage.lists.items() if name not in stage_before.lists},
    )
    return print_target(new, replace(project, stage=new), language) + "\n" if new.variables or new.lists else ""


def _with_sprite(settings: Settings, entry: Json) -> str:
    """The text of project.yaml with one more sprite after the last, and every comment kept."""
    lines = list(settings.document.lines)
    root, sprites = settings.node, settings.get("sprites")
    for node in root, sprites:
        if isinstance(node, yaml.MappingNode) and node.flow_style:
            hint = 'Take out these braces, and give each sprite a line of its own under "sprites:".'
            raise ProjectError(Diagnostic("a sprite cannot be added in here", settings.document.place(node), hint))
    margin = root.start_mark.column if root else 0
    if sprites is not None:
        indent, after = (
            sprites.value[0][0].start_mark.column,
            sprites.end_mark.line + (sprites.end_mark.column > margin),
        )
    elif "sprites" in settings.keys:
        indent, after = margin + 2, settings.keys["sprites"].start_mark.line + 1
    else:
        entry, indent, after = {"sprites": entry}, margin, len(lines)
    # Blank lines and comments at the margin belong to what follows.
    while after > 0 and (not lines[after - 1].strip() or lines[after - 1].startswith(("#", "..."))):
        after -= 1
    lines[after:after] = textwrap.indent(format_yaml(entry), " " * indent).split("\n")[:-1]
    return "\n".join(lines).rstrip("\n") + "\n"
