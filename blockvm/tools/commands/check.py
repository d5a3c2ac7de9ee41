"""`blockvm check`: every error and warning of some projects, without running them."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from blockvm.diagnostics import Diagnostic, Place, counted, harmless
from blockvm.tools.commands import show
from blockvm.tools.commands.finding import find_projects
from blockvm.tools.editor.checking import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", default=["."], metavar="PATH", help="projects, or folders of them (default: this folder)")
    add("--json", action="store_true", help="print the problems as JSON")
    add("--strict", action="store_true", help="fail on warnings too")


def main(options: argparse.Namespace) -> int:
    results: dict[Path, list[Diagnostic]] = {}
    for path in find_projects(options.paths):
        results[path] = check(path)
        for problem in () if options.json else results[path]:
            show(problem)
    everything = [problem for problems in results.values() for problem in problems]
    if options.json:
        print(json.dumps([_as_data(path, problems) for path, problems in results.items()], indent=2))
    else:
        for path, problems in results.items() if len(results) > 1 else ():
            print(f"{harmless(str(path))}: {_tally(problems)}")
        print(f"{_tally(everything).capitalize()} in {counted(len(results), 'project')}.")
    return int(any(options.strict or problem.severity == "error" for problem in everything))


def _tally(problems: Iterable[Diagnostic]) -> str:
    counts = Counter(problem.severity for problem in problems)
    return " and ".join(counted(counts[severity], severity) for severity in sorted(counts)) or "no problems"


def _as_data(path: Path, problems: list[Diagnostic]) -> dict[str, Any]:
    entries = []
    for problem in problems:
        place = problem.place or Place(str(path))
        entry = {"severity": problem.severity, "message": problem.title, "hint": problem.hint, "file": place.file}
        position = {"line": place.line, "column": place.column, "width": place.width}
        entries.append(entry | (position if place.line else dict.fromkeys(position)))
    return {"project": str(path), "problems": entries}
