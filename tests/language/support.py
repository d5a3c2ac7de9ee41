"""Short ways to read and print scripts."""

from textwrap import dedent

import pytest

from blockvm.diagnostics import ProjectError
from blockvm.model import Block, Project, Target
from blockvm.tools.language import Source, parse_project, print_target


def read(*texts, stage="", **libraries):
    """A project with a sprite for each text: A, B and so on."""
    project = Project(sprites=[Target(name) for name, _ in zip("ABC", texts, strict=False)])
    pairs = zip(project.targets, [stage, *texts], strict=True)
    sources = [(target, Source(f"{target.name}.blk", dedent(text))) for target, text in pairs]
    parse_project(
        project, sources, lambda name: Source(f"{name}.blk", dedent(libraries[name])) if name in libraries else None
    )
    return project


def errors(*texts, **others):
    with pytest.raises(ProjectError) as raised:
        read(*texts, **others)
    return raised.value.diagnostics


def blocks(lines, before=""):
    """The blocks of one script, without its hat."""
    return read(f"{before}\nwhen flag clicked\n{dedent(lines)}").sprites[0].scripts[-1].blocks[1:]


def shape(value):
    """A block as a short string: `add(a, 1)`."""
    if not isinstance(value, Block):
        return repr(value)
    if value.opcode == "data_variable":
        return value.fields["VARIABLE"]
    name = value.signature.code if value.signature else value.opcode.partition("_")[2]
    return f"{name}({', '.join([*value.fields.values(), *map(shape, value.inputs.values())])})"


def reread(project, language="en", formulas=True):
    """The project after printing it and reading that."""
    copy = Project(sprites=[Target(sprite.name) for sprite in project.sprites])
    texts = [print_target(target, project, language, formulas) for target in project.targets]
    parse_project(copy, [(target, Source(target.name, text)) for target, text in zip(copy.targets, texts, strict=True)])
    return copy
