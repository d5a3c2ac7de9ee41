"""`blockvm mark`: runs a file of tests on each pupil's project in a folder."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from blockvm.diagnostics import Diagnostic, Place, ProjectError, harmless
from blockvm.model import Project
from blockvm.tools.commands import run_flags, show
from blockvm.tools.editor.memory import Memory
from blockvm.tools.formats.folder import is_script
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.marking.page import GENERATOR, checksum_tag, page_of, summary_of
from blockvm.tools.marking.pool import Job, mark_all
from blockvm.tools.marking.sheet import sheet_of
from blockvm.tools.marking.submissions import Row, find_submissions
from blockvm.tools.testing.checks import is_python
from blockvm.tools.testing.functions import test_functions
from blockvm.tools.testing.runner import RunOptions
from blockvm.tools.testing.suite import suite_added_to
from blockvm.translation import titled, tr

SHEET, PAGE = "marks.csv", "index.html"
FRAME_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("checks", type=Path, metavar="CHECKS", help=tr("a .blk or .py file of tests"))
    add("folder", type=Path, metavar="FOLDER", help=tr("the pupils' projects"))
    add(
        "--out",
        type=Path,
        default=Path("marks"),
        metavar="DIR",
        help=tr("for {sheet} and {page} (default: marks)", sheet=SHEET, page=PAGE),
    )
    add("--python", action="store_true", help=tr("also run pupils' .py files, each in a process of its own"))
    add(
        "--force",
        action="store_true",
        help=tr("replace a {sheet} that has been edited, or another {page}", sheet=SHEET, page=PAGE),
    )
    add("--seed", type=int, default=1, metavar="S", help=tr("for random choices (default: 1)"))
    add(
        "--frames", type=run_flags.at_least(30, int), default=3_600, metavar="N", help=tr("fail a check after N frames")
    )
    add(
        "--timeout", type=run_flags.at_least(1, float), default=30, metavar="S", help=tr("the seconds for each project")
    )
    add(
        "--jobs", type=run_flags.at_least(1, int), default=os.cpu_count() or 1, metavar="N", help=tr("the cores to use")
    )


def main(options: argparse.Namespace) -> int:
    _check_paths(options)
    checks = _names_of_checks(options.checks)
    own_files = [options.checks, options.out, options.out / SHEET, options.out / PAGE]
    rows, others = find_submissions(options.folder, own_files)
    if not rows:
        hint = tr("A project is an .sb3, .sb2, .blk or .py file, or a folder with a project.yaml or a main.py.")
        raise ProjectError(
            Diagnostic(
                titled("no-project", 'there is no project in the folder "{folder}"', folder=options.folder), hint=hint
            )
        )
    for path in others:
        show(
            Diagnostic(
                titled("not-a-project", "this is not a project, so it has no row"), Place(str(path)), severity="warning"
            )
        )
    advice = tr(
        "A Python program can do anything that you can on this computer. If you trust these pupils, add --python."
    )
    skipped = [] if options.python else [row for row in rows if is_python(row.path)]
    for row in skipped:
        row.problem = Diagnostic(titled("python-not-run", "this is Python, so it was not run"), hint=advice).render()
    run_options = RunOptions(options.seed, "auto", options.frames, min(FRAME_SECONDS, options.timeout), strict=False)
    to_mark = [row for row in rows if not row.problem]
    _show_progress(mark_all(to_mark, Job(options.checks, run_options, options.timeout), options.jobs), len(to_mark))
    sheet = sheet_of(rows, checks)
    save_folder(options.out, {SHEET: sheet, PAGE: page_of(options.folder.resolve().name, rows, checks, sheet)})
    _warn_of_suspect_checks(rows, checks)
    if skipped:
        title = titled("python-not-run", "Python files not run: {count}", count=len(skipped))
        show(Diagnostic(title, hint=advice, severity="warning"))
    print(summary_of(rows, checks))
    print(
        harmless(
            tr(
                "Open {page} in a browser, or {sheet} in a spreadsheet.",
                page=options.out / PAGE,
                sheet=options.out / SHEET,
            )
        )
    )
    return 0


def _check_paths(options: argparse.Namespace) -> None:
    if not (options.checks.is_file() and (is_python(options.checks) or is_script(options.checks))):
        options.refuse(
            tr(
                '"{checks}" is not a .blk or .py file. Give the tests first, and then the folder.',
                checks=options.checks,
            )
        )
    if not options.folder.is_dir():
        options.refuse(tr('there is no folder called "{folder}".', folder=options.folder))
    if options.out.exists() and not options.out.is_dir():
        options.refuse(tr('"{out}" is a file. Give a folder to --out.', out=options.out))
    sheet, page = options.out / SHEET, options.out / PAGE
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    for path, tag in ((page, GENERATOR), (sheet, checksum_tag(sheet.read_bytes()) if sheet.is_file() else "")):
        if path.exists() and tag not in text and not options.force:
            options.refuse(
                tr('"{path}" is not as this command left it. Choose a new folder, or add --force.', path=path)
            )


def _names_of_checks(file: Path) -> list[str]:
    if is_python(file):
        names = [name for name, _ in test_functions(file)]
    else:
        suite = suite_added_to(file, Project(), Memory())
        names = [test.name for test in suite.tests]
        if suite.errors and not names:
            raise ProjectError(*suite.errors)
    if not names:
        hint = tr(
            'A test is a block such as "define test the cat moves", or a function such as "def test_moving(game):".'
        )
        raise ProjectError(Diagnostic(titled("no-tests", "this file has no tests"), Place(str(file)), hint))
    return names


def _show_progress(finished: Iterable[Row], total: int) -> None:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        for _ in track(finished, tr("Marking"), total, console=Console(stderr=True), transient=True):
            pass
    else:
        for count, row in enumerate(finished, 1):
            print(harmless(f"{count}/{total} {row.name}"), file=sys.stderr, flush=True)


def _warn_of_suspect_checks(rows: list[Row], checks: list[str]) -> None:
    """When every pupil fails in the same way, the mistake is likely to be the check's."""
    for index, check in enumerate(checks):
        outcomes = [row.failures[index][-1:] for row in rows if index < len(row.failures)]
        if len(outcomes) > 1 and outcomes[0] and outcomes.count(outcomes[0]) == len(outcomes):
            title = titled(
                "hopeless-check",
                'every project fails "{check}" in the same way, so look at the check itself',
                check=check,
            )
            show(Diagnostic(title, hint=outcomes[0][0], severity="warning"))
