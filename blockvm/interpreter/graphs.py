"""Searches of a graph, such as which custom blocks call which. A graph is a function that gives a node's successors."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node")


def reach(starts: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """The starts and all that they lead to, as an ordered set."""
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

    The caller adds each one's members to `done`.
    """
    unfinished, lowest, path = [start], {start: 0}, [(start, 0, iter(successors(start)))]
    while path and start not in done:
        node, place, rest = path[-1]
        if (new := next((each for each in rest if each not in done and each not in lowest), None)) is not None:
            lowest[new] = len(unfinished)
            path.append((new, len(unfinished), iter(successors(new))))
            unfinished.append(new)
            continue
        path.pop()
        lowest[node] = min([place, *(lowest[each] for each in successors(node) if each not in done)])
        if lowest[node] == place:
            members, unfinished[place:] = unfinished[place:], []
            yield members, len(members) > 1 or node in successors(node)


def cycles(nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, frozenset[Node]]:
    """For each that the nodes reach, those that it leads to and that lead to it."""
    found: dict[Node, frozenset[Node]] = {}
    for node in nodes:
        for members, is_cycle in components(node, successors, found):
            found |= dict.fromkeys(members, frozenset(members if is_cycle else ()))
    return found
