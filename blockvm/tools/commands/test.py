"""`blockvm test`: runs test scripts on the fixed clock."""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent

from blockvm.diagnostics import Diagnostic, ProjectError, columns, harmless
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import run_flags
from blockvm.tools.commands.finding import expanded
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import TESTS, files_in, is_test
from blockvm.tools.formats.folder import is_script
from blockvm.tools.testing.checks import Subject, checks_of, is_python
from blockvm.tools.testing.runner import RunOptions
from blockvm.translation import comma_list, paragraphs, titled, tr, tr_noop

_OUTCOMES = {
    "passed": tr_noop("{count} passed"),
    "failed": tr_noop("{count} failed"),
    "unreadable": tr_noop("{count} unreadable"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    paths = tr("test files or folders to search (default: this one), after the .py program if they are for one")
    add("paths", nargs="*", default=["."], metavar="PATH", help=paths)
    add("-k", "--only", default="", metavar="TEXT", help=tr("run only the tests with this in their name"))
    add("--seed", type=int, default=1, metavar="S", help=tr("for random choices (default: 1)"))
    add("--frames", type=run_flags.at_least(1, int), default=18_000, metavar="N", help=tr("fail a test after N frames"))
    add(
        "--timeout",
        type=run_flags.at_least(0.001, float),
        default=10,
        metavar="S",
        help=tr("fail a frame after S seconds"),
    )
    run_flags.add_engine_argument(parser)


def main(options: argparse.Namespace) -> int:
    run_flags.check_engine(options)
    began = time.perf_counter()
    outcomes: Counter[str] = Counter()
    memory = Memory()
    shown: set[Diagnostic] = set()
    for file, subject in _test_files(list(map(find_project, expanded(options.paths)))):
        outcomes += _run_file(file, subject, options, memory, shown)
    if not outcomes:
        title = (
            titled("no-tests", 'no test has "{text}" in its name', text=options.only)
            if options.only
            else titled("no-tests", "there are no tests here")
        )
        hint = tr(
            'A test is a block such as "define test the cat jumps", in a .blk file in the folder "{tests}".',
            tests=TESTS,
        )
        hint = paragraphs(
            hint, tr('In Python it is a function such as "def test_jumping(game):", in a file that you name.')
        )
        raise ProjectError(Diagnostic(title, hint=hint))
    counts = comma_list(tr(message, count=outcomes[each]) for each, message in _OUTCOMES.items() if outcomes[each])
    print("\n" + tr("{counts} in {seconds:.2f} s", counts=counts, seconds=time.perf_counter() - began))
    return int(outcomes.total() > outcomes["passed"])


def _test_files(paths: list[Path]) -> Iterator[tuple[Path, Subject | None]]:
    """Each test file with the program that it tests, or None for its own project. A .py file must be named."""
    program = None
    for path in paths:
        if is_python(path) and Subject.is_program(path):
            program = Subject(path)
            yield path, program
            if len(paths) == 1:
                yield from ((file, program) for file in files_in(path.parent / TESTS, ".blk") if file.is_file())
        elif is_python(path) or is_script(path):
            yield path, program
        else:
            yield from ((file, program) for file in files_in(path, ".blk") if is_test(file))


def _run_file(
    file: Path, subject: Subject | None, options: argparse.Namespace, memory: Memory, shown: set[Diagnostic]
) -> Counter[str]:
    """An error in a project is `shown` only for the first of its test files."""
    try:
        run_options = RunOptions(options.seed, options.engine, options.frames, options.timeout)
        checks = checks_of(file, subject, run_options, memory)
    except ProjectError as error:
        print(tr("{file} cannot run until the errors are mended", file=harmless(str(file))))
        _explain(problem for problem in error.diagnostics if problem not in shown)
        shown.update(error.diagnostics)
        return Counter(unreadable=1)
    outcomes: Counter[str] = Counter()
    for check in checks:
        if options.only.casefold() in check.name.casefold():
            if not outcomes:
                print(harmless(str(file)))
            problems = check.run()
            verdict = tr("FAIL") if problems else tr("ok")
            print(f"  {verdict}{' ' * (4 - columns(verdict))}  {harmless(check.name)}", flush=True)
            _explain(problems)
            outcomes["failed" if problems else "passed"] += 1
    return outcomes


def _explain(problems: Iterable[Diagnostic]) -> None:
    for problem in problems:
        print(indent(problem.render(), " " * 8))
