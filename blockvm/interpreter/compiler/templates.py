"""Builds Python syntax trees from templates.

A template is Python that this package holds as a literal. Only finished trees, constants and names that the compiler
made up fill its holes, so nothing in a project can become code.
"""

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

Part = ast.AST | list[ast.stmt] | list[ast.expr] | str
_Builder = Callable[[dict[str, Part], int], Any]


def expression(template: str, line: int, **parts: Part) -> ast.expr:
    """Fills each name in the template from `parts`: a str renames it, a tree replaces it, and a list is spliced in."""
    tree: ast.expr = _builder_for(template, "eval")(parts, line).body
    return tree


def statements(template: str, line: int, **parts: Part) -> list[ast.stmt]:
    """As `expression`. A name that stands alone on its line can be replaced by a list of statements."""
    tree: list[ast.stmt] = _builder_for(template, "exec")(parts, line).body
    return tree


def constant(value: float | str | bool | None, line: int) -> ast.expr:
    return ast.Constant(value, lineno=line, col_offset=0)


def name(identifier: str, line: int) -> ast.expr:
    return ast.Name(identifier, _LOAD, lineno=line, col_offset=0)


_LOAD = ast.Load()


@cache
def _builder_for(template: str, mode: str) -> _Builder:
    return _builder(ast.parse(template, mode=mode))


def _builder(node: Any) -> _Builder:
    if isinstance(node, list):
        return _list_builder([_builder(item) for item in node])
    if isinstance(node, ast.Name):
        return _name_builder(node.id, node.ctx)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Name):
        hole = node.value.id
        return lambda parts, line: parts[hole]
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda parts, line: node
    make: Callable[..., ast.AST] = type(node)
    fields = [_builder(getattr(node, field, None)) for field in node._fields]
    if "lineno" not in node._attributes:
        return lambda parts, line: make(*[field(parts, line) for field in fields])
    return lambda parts, line: make(*[field(parts, line) for field in fields], lineno=line, col_offset=0)


def _name_builder(identifier: str, context: ast.expr_context) -> _Builder:
    def build(parts: dict[str, Part], line: int) -> Part:
        part = parts.get(identifier, identifier)
        return ast.Name(part, context, lineno=line, col_offset=0) if isinstance(part, str) else part

    return build


def _list_builder(items: list[_Builder]) -> _Builder:
    def build(parts: dict[str, Part], line: int) -> list[Any]:
        built = []
        for item in items:
            if type(piece := item(parts, line)) is list:
                built += piece
            else:
                built.append(piece)
        return built

    return build
