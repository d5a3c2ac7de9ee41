"""blockvm merge: the changes that were made in Scratch, into the folder that was exported."""

import argparse
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path, PurePosixPath

from blockvm.diagnostics import Diagnostic, ProjectError, harmless, harmless_lines
from blockvm.tools.commands import show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats.exports import remember_export, remember_merge
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.folder.extras import EXTRAS
from blockvm.tools.formats.saving import holds, save_folder
from blockvm.tools.formats.sb3.foreign import is_media
from blockvm.tools.merging import Merge, merge
from blockvm.tools.merging.log import Conflict
from blockvm.translation import titled, tr, tr_plural

_CONFLICTS = "conflicts"
_LINES_SHOWN = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        type=Path,
        metavar="EDITED.sb3",
        help=tr("an export of the project, saved again by Scratch or TurboWarp"),
    )
    add("folder", type=Path, metavar="DIR", help=tr("the project's folder"))
    add("--dry-run", action="store_true", help=tr("show what would change, and write nothing"))
    add(
        "--base",
        type=Path,
        metavar="FILE",
        help=tr("the project as it was before the edits, if the folder has no copy"),
    )


@collector_paused()
def main(options: argparse.Namespace) -> int:
    file = options.file
    folder = options.folder.parent if options.folder.name == MANIFEST else options.folder
    if file.is_dir() or folder.is_file():
        options.refuse(tr("Give the Scratch file first, and then the project's folder."))
    if not folder.is_dir():
        hint = tr('To make a new project from a Scratch file, use "blockvm import".')
        raise ProjectError(
            Diagnostic(titled("missing-folder", 'there is no folder called "{folder}"', folder=folder), hint=hint)
        )
    result = merge(file, folder, options.base, show)
    log = result.log
    conflict_files = _conflict_files(log.conflicts)
    conflict_folder = _folder_for(conflict_files, folder, file.stem)
    backup = None
    if not options.dry_run:
        files = result.files | {f"{conflict_folder}/{name}": data for name, data in conflict_files.items()}
        backup = save_folder(folder, files, result.obsolete)
        if result.stamp and (result.files or log.conflicts):
            if result.fresh_export:
                remember_export(folder, result.stamp, *result.fresh_export)
            remember_merge(folder, result.stamp, file.read_bytes())
    _print(*log.changes, *log.remarks)
    if options.dry_run:
        _print(*_differences(result, folder))
    for conflict in log.conflicts:
        show(_warning(conflict))
    if options.dry_run:
        changes = tr_plural("{count} change", "{count} changes", len(log.changes))
        conflicts = tr_plural("{count} conflict", "{count} conflicts", len(log.conflicts))
        _print(tr("{changes} to merge, and {conflicts}.", changes=changes, conflicts=conflicts))
        _print(tr("Nothing was written."))
    elif log.changes or log.conflicts:
        _print(
            tr_plural(
                'Merged {count} change into "{folder}".',
                'Merged {count} changes into "{folder}".',
                len(log.changes),
                folder=folder,
            )
        )
    else:
        _print(tr("There is nothing new to merge."))
    if backup:
        _print(tr('The files as they were are kept in "{backup}".', backup=backup))
    if log.conflicts and not options.dry_run:
        _print(
            tr_plural(
                '{count} conflict: the project keeps your version, and Scratch\'s is in "{folder}".',
                '{count} conflicts: the project keeps your version, and Scratch\'s is in "{folder}".',
                len(log.conflicts),
                folder=folder / conflict_folder,
            )
        )
    return int(bool(log.conflicts))


def _print(*texts: str) -> None:
    for text in texts:
        print(harmless_lines(text))


def _warning(conflict: Conflict) -> Diagnostic:
    lines = conflict.difference or conflict.theirs
    shown = lines[:_LINES_SHOWN] + ["..."] * (len(lines) > _LINES_SHOWN)
    heading = tr("The change in Scratch:") if conflict.difference else tr("Scratch has:")
    return Diagnostic(conflict.title, conflict.place, "\n  ".join([heading, *shown]) if lines else "", "warning")


def _conflict_files(conflicts: list[Conflict]) -> dict[str, bytes]:
    """The files that record Scratch's side of each conflict. They are not part of the project."""
    files, stems, paragraphs = {}, FileNames(), []
    for conflict in conflicts:
        lines = [f"// {harmless(conflict.title)}", "", *conflict.theirs]
        for name, data in conflict.files.items():
            stem, _, extension = name.rpartition(".")
            safe = f"{stems.stem(stem)}.{extension if is_media(name) else 'bin'}"
            files[safe] = data
            lines.append("// " + tr("See {file}", file=safe))
        paragraphs.append("\n".join(lines).rstrip() + "\n")
    text = "\n".join(paragraphs).encode("utf-8", "backslashreplace")
    return files | {"from Scratch.txt": text} if conflicts else {}


def _folder_for(files: dict[str, bytes], project: Path, name: str) -> str:
    """A new folder for the conflict files, unless an earlier one already holds exactly these."""
    stems = FileNames()
    while True:
        folder = project / _CONFLICTS / stems.stem(name)
        if not folder.exists() or all(holds(folder / each, data) for each, data in files.items()):
            return f"{_CONFLICTS}/{folder.name}"


def _differences(result: Merge, folder: Path) -> Iterator[str]:
    for name, data in result.files.items():
        path = folder / name
        if PurePosixPath(name).suffix.lower() in (".blk", ".yaml", ".txt") and path.is_file():
            old, new = (each.decode("utf-8-sig").splitlines() for each in (path.read_bytes(), data))
            yield from unified_diff(old, new, name, name, n=1, lineterm="")
        elif name != EXTRAS:
            yield f"+++ {name}"
    yield from (f"--- {path.relative_to(folder).as_posix()}" for path in result.obsolete)
