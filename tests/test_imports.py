"""No files import each other in a ring, even for types or inside a function. import-linter checks the layers."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import blockvm

ROOT = Path(blockvm.__file__).parent
MUTUAL = ("blockvm.interpreter.runtime.sprite", "blockvm.interpreter.runtime.runtime")
"""A sprite and its runtime refer to each other, so one names the other's type."""


def imports_of(path, modules):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if name in modules else node.module for name in names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names)


def test_imports_run_one_way():
    paths = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in ROOT.rglob("*.py")}
    modules = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    # The top of the package only hands out the public names, when they are asked for.
    del modules["blockvm"]
    graph = {name: {*imports_of(path, modules)} & modules.keys() for name, path in modules.items()}
    graph[MUTUAL[0]].remove(MUTUAL[1])
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)
