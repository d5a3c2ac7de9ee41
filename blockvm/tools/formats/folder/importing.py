"""Brings Scratch's files into a folder: a whole project, or one more sprite."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from blockvm.diagnostics import ProjectError, Report
from blockvm.model import Project, Target
from blockvm.tools.formats.assets import default_backdrop
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import MANIFEST, is_script
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.folder.writer import FolderWriter, folder_files
from blockvm.tools.formats.folder.yaml_editing import Patch, edited_yaml
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.formats.sb3.reader import read_sprite3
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

    writer = FolderWriter(project, language, free_stems(existing, project.targets[:-1]))
    layer = None if sprite.layer == len(project.sprites) else sprite.layer
    entry = writer.add_target(sprite, layer, _new_declarations(project, stage_before, language))

    source = existing.files.read_text(existing.files.require(MANIFEST, None))
    assert existing.manifest
    patch = Patch({"sprites": Patch({sprite.name: entry}, has_names=True)})
    writer.add_text(Path(source.file).name, edited_yaml(existing.manifest.document, source.text, patch))
    if not existing.extras_are_damaged:
        writer.add_extras()
    save_folder(folder, writer.files.contents)
    return sprite


def free_stems(existing: TextProject, targets: list[Target]) -> FileNames:
    """Names for the script and the folders of a sprite that joins a project, which has been loaded."""
    folder = existing.files.root
    taken = [path.name for path in folder.glob("*/*") if path.is_dir()]
    taken += [path.stem for path in folder.glob("*") if is_script(path)]
    # Its file must not hide a library, or be taken for the script of a sprite that has none.
    return FileNames(*taken, *(target.name for target in targets), *existing.libraries)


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
