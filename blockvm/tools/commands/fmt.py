"""`blockvm fmt`: tidies or translates scripts."""

import argparse
import codecs
from collections.abc import Iterator
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, harmless
from blockvm.tools.commands import show
from blockvm.tools.commands.finding import find_projects
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.editor.formatting import formatted
from blockvm.tools.editor.formatting.forum import forum_post
from blockvm.tools.editor.reading import Reading, files_in
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import is_text_project
from blockvm.tools.formats.saving import save_file
from blockvm.tools.language import LANGUAGES
from blockvm.tools.language.languages import language_of, language_of_project
from blockvm.tools.language.wording import USUAL_LANGUAGE
from blockvm.translation import titled, tr, tr_plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help=tr("files or folders (default: this one)")
    )
    meaning = tr("translate the blocks, and give messages in that language; names and text stay")
    parser.add_argument("--language", choices=LANGUAGES, help=meaning)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help=tr("change nothing, and fail if a file is not tidy"))
    add("--scratchblocks", action="store_true", help=tr("change nothing, and print the scripts for a forum post"))


def main(options: argparse.Namespace) -> int:
    if options.scratchblocks:
        for path in find_projects(options.paths):
            print(_for_forum(path, options.language))
        return 0
    for name in options.paths:
        if not (path := Path(name)).exists():
            raise ProjectError(
                Diagnostic(titled("missing-file", 'there is no file or folder called "{path}"', path=name))
            )
        if not is_text_project(path):
            options.refuse(
                tr(
                    '"{name}" is not a .blk file or a folder. "blockvm import" turns a Scratch file into text.',
                    name=name,
                )
            )
    errors: dict[Diagnostic, None] = {}
    changes: dict[Path, bool] = {}
    for path in find_projects(options.paths):
        with collector_paused():
            for reading, files in _readings(path):
                errors |= dict.fromkeys(reading.errors)
                for file, text in formatted(reading, filter(reading.is_sound, files), options.language).items():
                    changes[file] = _save(file, text, options.check)
    for error in errors:
        show(error)
    changed = sum(changes.values())
    tidy = len(changes) - changed
    if options.check:
        print(
            tr_plural(
                "{count} file to tidy, {tidy} already tidy.",
                "{count} files to tidy, {tidy} already tidy.",
                changed,
                tidy=tidy,
            )
        )
    else:
        print(
            tr_plural(
                "{count} file tidied, {tidy} already tidy.",
                "{count} files tidied, {tidy} already tidy.",
                changed,
                tidy=tidy,
            )
        )
    return int(bool(errors or (options.check and changed)))


def _readings(path: Path) -> Iterator[tuple[Reading, list[Path]]]:
    """Yields the project with its own files, and then each other script in its folder, read within the project."""
    if is_text_project(path):
        reading = Reading(path)
        files = list(files_in(path, ".blk"))
        others = [file for file in files if not reading.documents_of(file)]
        yield reading, [file for file in files if file not in others]
        for file in others if reading.documents else ():
            yield reading.of(file), [file]


def _save(file: Path, text: str, only_check: bool) -> bool:
    """Returns whether the text differs. The file keeps its line endings and byte order mark."""
    old = file.read_bytes()
    new = codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8) + text.encode()
    if b"\r\n" in old:
        new = new.replace(b"\n", b"\r\n")
    if new != old:
        if not only_check:
            save_file(file, new)
        print(harmless(tr("not tidy: {file}", file=file) if only_check else tr("tidied: {file}", file=file)))
    return new != old


def _for_forum(path: Path, language: str | None) -> str:
    if not is_text_project(path):
        project = load_project(path, show)
        return forum_post(
            project, [(target, target.scripts) for target in project.targets], language or language_of_project(project)
        )
    reading = Reading(path)
    if reading.errors:
        raise ProjectError(*reading.errors)
    documents = (
        [each for each in reading.documents if not each.scope.library]
        if path.is_dir()
        else reading.documents_of(path)[:1]
    )
    parts = [(document.scope.target, document.scripts) for document in documents]
    return forum_post(reading.project, parts, language or next(map(language_of, reversed(documents)), USUAL_LANGUAGE))
