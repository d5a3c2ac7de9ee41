"""Assembles the page. It needs no network, and its content security policy allows only its own script."""

import keyword
import re
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.tools.editor.reference import phrase
from blockvm.tools.teach.explain.blocks import BlockDrawer, safe
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.classes import ClassWriter
from blockvm.tools.teach.exporter.layout import Line, Row, rows_of

COLUMN_WIDTH = 76
GENERATOR = '<meta name="generator" content="blockvm explain">'
_TOKEN = re.compile(
    r'(?P<string>f?"(?:[^"\\]|\\.)*")|(?P<comment>#.*)|(?P<decorator>@\w+)|(?P<number>\b\d[\d.]*(?:e[+-]\d+)?)'
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)|(?P<self>\bself\.)"
    r'|\w+|[^\w"#@]+|.'
)


def is_page(contents: bytes) -> bool:
    return GENERATOR.encode() in contents


def page_of(export: Export, language: str) -> str:
    drawer = BlockDrawer(language)
    stage, library, advice = (phrase(name, language) for name in ("stage", "library", "advice"))
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    writers = [writer for writer in export.classes if writer.methods]
    names = [safe(stage if each.target.source.is_stage else each.target.source.name) for each in writers]
    with deep_recursion():
        sections = [
            f'<section id="s{number}"><h2>{name}</h2>\n{_scripts(writer, drawer, library)}</section>\n'
            for number, (name, writer) in enumerate(zip(names, writers, strict=True))
        ]
    links = "".join(f'<a href="#s{number}">{name}</a>' for number, name in enumerate(names))
    return f"""<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
{GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{safe(export.project.name)}</title>
<style>{style}</style>
</head>
<body>
<header><h1>{safe(export.project.name)}</h1><p>{advice}</p></header>
<nav>{links}</nav>
<main>
{"".join(sections)}</main>
<script>{script}</script>
</body>
</html>
"""


def _scripts(writer: ClassWriter, drawer: BlockDrawer, library_word: str) -> str:
    scripts = {id(script.blocks[0]): script for script in writer.target.source.scripts if script.blocks}
    articles, library = [], None
    if constants := list(writer.constant_lines.values()):
        articles.append(_article("".join(drawer.constant(line.blocks[0]) for line in constants), constants, drawer))
    for method in writer.methods:
        hat = method.procedure.source
        if (file := writer.export.comments.library_of(hat)) and file != library:
            articles.append(f"<h3>{library_word}: {safe(Path(file).name)}</h3>")
        library = file
        articles.append(_article(drawer.stack(scripts[id(hat)].blocks), method.lines, drawer))
    return "".join(articles)


def _article(blocks: str, lines: list[Line], drawer: BlockDrawer) -> str:
    python = "".join(_line(row, drawer) for row in rows_of(lines, COLUMN_WIDTH))
    return f'<article><div class="blocks">{blocks}</div><div class="python">{python}</div></article>\n'


def _line(row: Row, drawer: BlockDrawer) -> str:
    numbers = " ".join(str(drawer.number_of(block)) for block in row.blocks)
    if row.is_prose:
        return f'<div class="comment">{safe(row.text)}</div>'
    tokens = (_token(found[0], found.lastgroup) for found in _TOKEN.finditer(row.text))
    return f'<div data-blocks="{numbers}">{"".join(tokens)}</div>'


@lru_cache(maxsize=4096)
def _token(text: str, kind: str | None) -> str:
    return f'<span class="{kind}">{safe(text)}</span>' if kind else safe(text)
