"""Writes the marks as CSV for a spreadsheet."""

import csv
import io
import re

from blockvm.diagnostics import harmless
from blockvm.tools.marking.submissions import Row, without_error_label
from blockvm.translation import tr

# Where Excel splits lines at semicolons, what follows one starts a cell too.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def sheet_of(rows: list[Row], checks: list[str]) -> bytes:
    """Excel reads it as UTF-8 only if it starts with a byte order mark."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(_cell, [tr("Project"), *checks, tr("Total"), tr("Problem")]))
    for row in rows:
        passed = row.passed(len(checks))
        problem = without_error_label(row.problem.partition("\n")[0])
        writer.writerow([_cell(row.name), *map(int, passed), sum(passed), _cell(problem)])
    return text.getvalue().encode("utf-8-sig")


def _cell(text: str) -> str:
    return _FORMULA.sub(r"\1'", harmless(text))
