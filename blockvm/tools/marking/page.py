"""Writes the marks as one page, with each project's picture and failures. It has no script and needs no network."""

import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from blockvm.diagnostics import harmless_lines
from blockvm.tools.marking.submissions import Row, without_error_label
from blockvm.translation import language, sentences, tr, tr_plural

GENERATOR = '<meta name="generator" content="blockvm mark">'
_CARETS = re.compile(r"\n *\| *\^+")


def checksum_tag(sheet: bytes) -> str:
    """The sheet's checksum, kept in the page so that a later run can tell whether the teacher has edited it."""
    return f'<meta name="sheet" content="{sha256(sheet).hexdigest()}">'


def page_of(title: str, rows: list[Row], checks: list[str], sheet: bytes) -> bytes:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    table = [row.passed(len(checks)) for row in rows]
    heads = "".join(f"<th>{_safe(check)}</th>" for check in checks)
    totals = "".join(f"<td>{sum(column)}</td>" for column in zip(*table, strict=True))
    project, total, passed = tr("Project"), tr("Total"), tr("Passed")
    return f"""<!DOCTYPE html>
<html lang="{language()}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
{GENERATOR}
{checksum_tag(sheet)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_safe(title)}</title>
<style>{style}</style>
</head>
<body>
<h1>{_safe(title)}</h1>
<p>{summary_of(rows, checks)}</p>
<table>
<thead><tr><th>{project}</th>{heads}<th>{total}</th></tr></thead>
<tbody>
{"".join(_line(number, row, len(checks)) for number, row in enumerate(rows))}</tbody>
<tfoot><tr><th>{passed}</th>{totals}<td></td></tr></tfoot>
</table>
{"".join(_card(number, row, checks) for number, row in enumerate(rows))}</body>
</html>
""".encode()


def summary_of(rows: list[Row], checks: list[str]) -> str:
    perfect, unfinished = sum(all(row.passed(len(checks))) for row in rows), sum(bool(row.problem) for row in rows)
    projects = tr_plural("{count} project", "{count} projects", len(rows))
    tests = tr_plural("{count} check", "{count} checks", len(checks))
    summary = tr(
        "{projects}, {checks}. {perfect} passed every check.", projects=projects, checks=tests, perfect=perfect
    )
    return sentences(summary, tr("{count} could not be marked in full.", count=unfinished) if unfinished else "")


def _safe(text: str) -> str:
    """All of a project's text must enter the page through this."""
    return escape(harmless_lines(text))


def _outcomes(row: Row, checks: int) -> list[tuple[str, str]]:
    """The style and the sign of each check."""
    ran = [("failed", "✗") if messages else ("passed", "✓") for messages in row.failures]
    return ran + [("skipped", "–")] * (checks - len(ran))


def _line(number: int, row: Row, checks: int) -> str:
    cells = "".join(f'<td class="{style}">{sign}</td>' for style, sign in _outcomes(row, checks))
    return f'<tr><th><a href="#p{number}">{_safe(row.name)}</a></th>{cells}<td>{sum(row.passed(checks))}</td></tr>\n'


def _card(number: int, row: Row, checks: list[str]) -> str:
    source = f"data:image/jpeg;base64,{b64encode(row.picture).decode()}"
    stage, blank = tr("The stage"), tr("No picture")
    picture = f'<img src="{source}" alt="{stage}">' if row.picture else f'<div class="blank">{blank}</div>'
    items = [
        f'<li><span class="{style}">{sign}</span> {_safe(check)}{_messages(messages)}</li>'
        for check, (style, sign), messages in zip(checks, _outcomes(row, len(checks)), row.failures, strict=False)
    ]
    heading = tr_plural("{count} message from the project", "{count} messages from the project", len(row.notes))
    notes = f"<details><summary>{heading}</summary>"
    score = tr("{passed} of {total}", passed=sum(row.passed(len(checks))), total=len(checks))
    return (
        f'<section id="p{number}">{picture}<div>'
        f"<h2>{_safe(row.name)} <small>{score}</small></h2>"
        f"<ul>{''.join(items)}</ul>{_messages([row.problem] if row.problem else [])}"
        f"{notes + _messages(row.notes) + '</details>' if row.notes else ''}</div></section>\n"
    )


def _messages(messages: list[str]) -> str:
    """Leaves out the carets, which would not stay aligned under a wrapped line."""
    texts = (_CARETS.sub("", without_error_label(message)) for message in messages)
    return "".join(f"<pre>{_safe(text)}</pre>" for text in texts)
