"""blockvm export: a project to a file that Scratch opens."""

import argparse
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, suggestion
from blockvm.model import Project
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats import load_project
from blockvm.tools.formats.exports import remember_export
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.folder.snapshots import snapshot
from blockvm.tools.formats.saving import save_file
from blockvm.tools.formats.sb3.writer import Export, export_project, pack_sprite3
from blockvm.translation import paragraphs, sentences, titled, tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_project(parser)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help=tr("the .sb3 file to write, or a .sprite3 for one sprite")
    )
    parser.add_argument("--sprite", metavar="NAME", help=tr("the sprite for a .sprite3 (default: the file's name)"))
    parser.add_argument("--force", action="store_true", help=tr("replace the file if it exists"))


@collector_paused()
def main(options: argparse.Namespace) -> int:
    file, suffix = options.file, options.file.suffix.lower()
    if suffix not in (".sb3", ".sprite3") or file.is_dir():
        problem = tr('"{file}" should be the name of a file that ends in .sb3 or .sprite3.', file=file)
        options.refuse(sentences(problem, tr("Give the project first, and then that.")))
    if options.sprite is not None and suffix != ".sprite3":
        options.refuse(tr("--sprite needs the name of a file that ends in .sprite3."))
    if file.exists() and not options.force:
        options.refuse(tr('"{file}" exists. Choose a new name, or add --force to replace it.', file=file))
    path = find_project(options.project)
    if file.exists() and file.samefile(path):
        options.refuse(tr('"{file}" is the project itself. Choose a new name.', file=file))
    is_bundled = path != Path(options.project)
    text = TextProject(path, show) if (path.is_dir() or path.name == MANIFEST) and path.exists() else None
    project = text.load() if text else load_project(path, show)
    if suffix == ".sprite3":
        save_file(file, pack_sprite3(project, _sprite_name(project, options)))
        return 0
    export = export_project(project, show)
    if text and not is_bundled:
        _remember(text, export)
    save_file(file, export.data)
    return 0


def _sprite_name(project: Project, options: argparse.Namespace) -> str:
    names = [sprite.name for sprite in project.sprites]
    if options.sprite is None and len(names) == 1:
        return names[0]
    name: str = options.file.stem if options.sprite is None else options.sprite
    if name not in names:
        hint = paragraphs(suggestion(name, names), tr("Name the file after the sprite, or add --sprite NAME."))
        raise ProjectError(
            Diagnostic(titled("unknown-sprite", 'there is no sprite called "{name}"', name=name), hint=hint)
        )
    return name


def _remember(text: TextProject, export: Export) -> None:
    folder = text.files.root
    try:
        remember_export(folder, export.stamp, export.data, snapshot(text, export.is_desugared))
    except (OSError, ProjectError):
        title = titled("export-not-kept", 'no copy of this export could be kept in "{folder}"', folder=folder)
        hint = tr('Keep the file as it is now. To bring changes back later, give it to "blockvm merge" with --base.')
        show(Diagnostic(title, hint=hint, severity="warning"))
