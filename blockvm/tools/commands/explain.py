"""blockvm explain: a project to a page that shows its blocks beside their Python."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.saving import save_file
from blockvm.tools.language import LANGUAGES
from blockvm.tools.language.languages import language_of_project
from blockvm.tools.teach.explain.page import is_page, page_of
from blockvm.tools.teach.exporter import Export
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    arguments.add_project(parser)
    add(
        "file",
        type=Path,
        nargs="?",
        metavar="OUT.html",
        help=tr("the page to write (default: the project's name, here)"),
    )
    add("--language", choices=LANGUAGES, help=tr("the language of the page and of messages (default: the project's)"))
    add("--force", action="store_true", help=tr("replace a file that this command did not write"))


@collector_paused()
def main(options: argparse.Namespace) -> int:
    path = find_project(options.project)
    named = (path.parent if path.name == MANIFEST else path).resolve()
    file = options.file or Path(f"{named.name if named.is_dir() else named.stem}.html")
    if file.suffix.lower() not in (".html", ".htm") or file.is_dir():
        options.refuse(tr('"{file}" should be the name of a file that ends in .html.', file=file))
    if file.exists() and not options.force and not is_page(file.read_bytes()):
        options.refuse(tr('"{file}" exists. Choose a new name, or add --force to replace it.', file=file))
    export = Export(path, show)
    save_file(file, page_of(export, options.language or language_of_project(export.project)).encode())
    print(harmless(tr("Open {file} in a browser.", file=file)))
    return 0
