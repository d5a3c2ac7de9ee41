"""Adapts argparse and the standard streams to the user's language."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from typing import Any

from blockvm.diagnostics import columns
from blockvm.translation import catalogue, language, languages, tr, tr_noop

ARGPARSE_MESSAGES = (
    tr_noop("usage: "),
    tr_noop("positional arguments"),
    tr_noop("options"),
    tr_noop("show this help message and exit"),
    tr_noop("%(heading)s:"),
    tr_noop("%(prog)s: error: %(message)s\n"),
    tr_noop("argument %(argument_name)s: %(message)s"),
    tr_noop("ambiguous option: %(option)s could match %(matches)s"),
    tr_noop("expected one argument"),
    tr_noop("ignored explicit argument %r"),
    tr_noop("invalid %(type)s value: %(value)r"),
    tr_noop("invalid choice: %(value)r (choose from %(choices)s)"),
    tr_noop("not allowed with argument %s"),
    tr_noop("the following arguments are required: %s"),
    tr_noop("unrecognized arguments: %s"),
)
"""Python comes with no translation of these."""


class Parser(argparse.ArgumentParser):
    """A translated parser with --language. A command in which that also chooses the blocks' words redefines it."""

    def __init__(self, **settings: Any) -> None:
        # argparse would ask for compiled catalogues in the system's folder.
        vars(argparse)["_"] = lambda message: catalogue(language()).gettext(message)
        super().__init__(formatter_class=_Formatter, conflict_handler="resolve", **settings)
        self.add_argument(
            "--language", choices=languages(), help=tr("the language of messages (default: the system's)")
        )


class _Formatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """A Chinese character takes two columns, and a line can break after any that no punctuation follows."""
        if text.isascii():
            return super()._split_lines(text, width)
        lines = [""]
        for word in re.findall(r"[（“]?(?:[!-~]+|.)[，。；：、）”]* *", text):
            if columns(lines[-1] + word.rstrip()) > width:
                lines.append("")
            lines[-1] += word
        return [line.rstrip() for line in lines]


def language_in(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The value of --language and the other arguments. The real parser needs it to translate its help."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--language", nargs="?")
    options, others = parser.parse_known_args(arguments)
    return options.language if options.language in languages() else None, others


def prepare_streams() -> None:
    """Output that goes to a file or a pipe has the system's encoding, which on Windows may have no Chinese."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_chinese = bool("中".encode(stream.encoding, "ignore"))
            # Any other letter that the encoding lacks must not end the command.
            stream.reconfigure(encoding=None if has_chinese else "utf-8", errors="backslashreplace")
