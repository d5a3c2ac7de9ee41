"""Writes YAML as a person would."""

import sys
from typing import Any

import yaml

from blockvm.tools.formats.conventions import plain_number


class Row(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        # Only double quotes keep every kind of line break, and keep it on one line.
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')

    def represent_number(self, number: float) -> yaml.Node:
        plain = plain_number(number)
        return self.represent_int(plain) if isinstance(plain, int) else self.represent_float(plain)

    def represent_row(self, row: Row) -> yaml.Node:
        return self.represent_mapping("tag:yaml.org,2002:map", row, flow_style=True)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(float, _Dumper.represent_number)
_Dumper.add_representer(Row, _Dumper.represent_row)


def format_yaml(settings: dict[str, Any] | list[Any]) -> str:
    return yaml.dump(settings, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)


def format_inline(value: object) -> str:
    """A value as it can stand anywhere on one line."""
    return format_yaml(Row(v=value)).removeprefix("{v: ").removesuffix("}\n")
