"""A warning, before it is given a place in a file."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from blockvm.diagnostics import closest
from blockvm.model import Block, Script, Target
from blockvm.translation import Title, tr

_MOST_COMPARED = 200
"""Keeps the work in step with the size of a project that has thousands of names and of warnings."""


class Site(NamedTuple):
    """A block, and where it is."""

    target: Target
    script: Script
    block: Block

    @property
    def hat(self) -> Block:
        return self.script.blocks[0]


class Finding(NamedTuple):
    site: Site
    title: Title
    hint: str


def did_you_mean(typed: str, names: Iterable[str], otherwise: str) -> str:
    meant = closest(typed, islice(names, _MOST_COMPARED), cutoff=0.7)
    return tr('Did you mean "{meant}"?', meant=meant) if meant is not None else otherwise
