"""Searches of a graph, such as which custom blocks call which. A graph is a function that gives a node's successors."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node")


def reach(starts: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """The nodes that are reachable from `starts`, including those, as an ordered set."""
    found = dict.fromkeys(starts)
    pending = list(found)
    while pending:
        new = [each for each in successors(pending.pop()) if each not in found]
        found.update(dict.fromkeys(new))
        pending += new
    return found


def components(
    start: Node, successors: Callable[[Node], Iterable[Node]], done: Container[Node]
) -> Iterator[tuple[list[Node], bool]]:
    """Tarjan's strongly connected components, successors first, each with whether it is a cycle.

    The caller must add each component's members to `done` before it asks for the next.
    """
    stack, lowlink, path = [start], {start: 0}, [(start, 0, iter(successors(start)))]
    while path and start not in done:
        node, index, rest = path[-1]
        if (new := next((each for each in rest if each not in done and each not in lowlink), None)) is not None:
            lowlink[new] = len(stack)
            path.append((new, len(stack), iter(successors(new))))
            stack.append(new)
            continue
        path.pop()
        lowlink[node] = min([index, *(lowlink[each] for each in successors(node) if each not in done)])
        if lowlink[node] == index:
            members, stack[index:] = stack[index:], []
            yield members, len(members) > 1 or node in successors(node)


def cycles(nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, frozenset[Node]]:
    """Maps each reachable node to its strongly connected component, or to an empty set if it is on no cycle."""
    found: dict[Node, frozenset[Node]] = {}
    for node in nodes:
        for members, is_cycle in components(node, successors, found):
            found |= dict.fromkeys(members, frozenset(members if is_cycle else ()))
    return found
