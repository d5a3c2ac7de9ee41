"""`blockvm check`: every error and warning of some projects, without running them."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from blockvm.diagnostics import Diagnostic, Place, harmless
from blockvm.tools.commands import show
from blockvm.tools.commands.finding import find_projects
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.editor.checking import check
from blockvm.translation import tr, tr_plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        default=["."],
        metavar="PATH",
        help=tr("projects, or folders of them (default: this folder)"),
    )
    add("--json", action="store_true", help=tr("print the problems as JSON"))
    add("--strict", action="store_true", help=tr("fail on warnings too"))


def main(options: argparse.Namespace) -> int:
    results: dict[Path, list[Diagnostic]] = {}
    for path in find_projects(options.paths):
        with collector_paused():
            results[path] = check(path)
        for problem in () if options.json else results[path]:
            show(problem)
    everything = [problem for problems in results.values() for problem in problems]
    if options.json:
        data = [_as_data(path, problems) for path, problems in results.items()]
        print(json.dumps(data, indent=2))
    else:
        for path, problems in results.items() if len(results) > 1 else ():
            print(f"{harmless(str(path))}: {_tally(problems)}")
        tally = _tally(everything).capitalize()
        print(tr_plural("{tally} in {count} project.", "{tally} in {count} projects.", len(results), tally=tally))
    return int(any(options.strict or problem.severity == "error" for problem in everything))


def _tally(problems: Iterable[Diagnostic]) -> str:
    counts = Counter(problem.severity for problem in problems)
    errors = tr_plural("{count:,} error", "{count:,} errors", counts["error"])
    warnings = tr_plural("{count:,} warning", "{count:,} warnings", counts["warning"])
    if len(counts) > 1:
        return tr("{errors} and {warnings}", errors=errors, warnings=warnings)
    return errors if counts["error"] else warnings if counts else tr("no problems")


def _as_data(path: Path, problems: list[Diagnostic]) -> dict[str, Any]:
    entries = []
    for problem in problems:
        place = problem.place or Place(str(path))
        entry = {"severity": problem.severity, "code": problem.code, "message": problem.title, "hint": problem.hint}
        position = {"line": place.line, "column": place.column, "width": place.width}
        entries.append(entry | {"file": place.file} | (position if place.line else dict.fromkeys(position)))
    return {"project": str(path), "problems": entries}
