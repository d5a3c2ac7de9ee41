"""Finds which things in the three versions of a project are the same thing, and which version wins."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import Generic, TypeVar

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)

Pairs = dict[int, int]
"""For an index in the older list, the index in the newer."""

_MOST_COMPARISONS = 4_000_000
"""Past this, items that differ count as removed and added. The result is still correct, with a larger diff."""


@dataclass(eq=False)
class Versions(Generic[T]):
    """One thing as it was exported, as it is here, and as it is in Scratch. None where it does not exist."""

    base: T | None
    ours: T | None
    theirs: T | None


class Winner(Enum):
    OURS = auto()
    THEIRS = auto()
    NEITHER = auto()


def winner(base: object, ours: object, theirs: object) -> Winner:
    if theirs in (base, ours):
        return Winner.OURS
    return Winner.THEIRS if ours == base else Winner.NEITHER


def winner_by(versions: Versions[T], key: Callable[[T], object]) -> Winner:
    return winner(*(None if each is None else key(each) for each in (versions.base, versions.ours, versions.theirs)))


class Pairing(Generic[T]):
    """Pairs the items of two lists in steps. Each step sees only what the earlier ones left."""

    def __init__(self, old: Sequence[T], new: Sequence[T]) -> None:
        self.pairs: Pairs = {}
        self._old, self._new = dict(enumerate(old)), dict(enumerate(new))

    def by(self, key: Callable[[T], Hashable | None]) -> "Pairing[T]":
        """Items with equal keys, in order. A key of None matches nothing."""
        waiting: dict[Hashable, deque[int]] = {}
        for index, item in self._new.items() if self._old else ():
            waiting.setdefault(key(item), deque()).append(index)
        waiting.pop(None, None)
        for index, item in list(self._old.items()) if waiting else ():
            if partners := waiting.get(key(item)):
                self._pair(index, partners.popleft())
        return self

    def by_similarity(self, features: Callable[[T], set[Hashable]], least: float) -> "Pairing[T]":
        """Items that have at least that share of their features in common, the most alike first."""
        if not 0 < len(self._old) * len(self._new) <= _MOST_COMPARISONS:
            return self
        old, new = ({index: features(item) for index, item in side.items()} for side in (self._old, self._new))
        scores = ((2 * len(a & b) / (len(a) + len(b) or 1), i, j) for i, a in old.items() for j, b in new.items())
        for _, i, j in sorted((-score, i, j) for score, i, j in scores if score >= least):
            if i in self._old and j in self._new:
                self._pair(i, j)
        return self

    def _pair(self, old: int, new: int) -> None:
        self.pairs[old] = new
        del self._old[old], self._new[new]


def versions_of(
    base: Sequence[T],
    ours: Sequence[T],
    theirs: Sequence[T],
    identity: Callable[[T], Hashable | None],
    pair: Callable[[Pairing[T]], Pairing[T]] | None = None,
) -> list[Versions[T]]:
    """Those that are here come first, in their order.

    `pair` follows each thing from the export to each side, and by default goes by `identity`. Things that both sides
    added are one thing only if they have the same `identity`.
    """
    to_ours, to_theirs = (
        (pair(Pairing(base, side)) if pair else Pairing(base, side).by(identity)).pairs for side in (ours, theirs)
    )
    found = [Versions(None, item, None) for item in ours]
    for index, item in enumerate(base):
        if index not in to_ours:
            found.append(Versions(None, None, None))
        versions = found[to_ours.get(index, -1)]
        versions.base, versions.theirs = item, theirs[to_theirs[index]] if index in to_theirs else None
    added_here = [versions for versions in found if versions.base is None]
    added_there = [theirs[index] for index in sorted(set(range(len(theirs))) - set(to_theirs.values()))]
    duplicates = Pairing(added_there, [each.ours for each in added_here if each.ours is not None]).by(identity).pairs
    for index, item in enumerate(added_there):
        if index in duplicates:
            added_here[duplicates[index]].theirs = item
        else:
            found.append(Versions(None, None, item))
    return found


def merged_order(base: list[Key], ours: list[Key], theirs: list[Key]) -> tuple[list[Key], Winner]:
    """The items of both sides, in the order of the side that reordered. One that it lacks follows its old neighbour."""
    common = set(base) & set(ours) & set(theirs)
    order = winner(*([item for item in side if item in common] for side in (base, ours, theirs)))
    leading, other = (theirs, ours) if order is Winner.THEIRS else (ours, theirs)
    known = set(leading)
    followers: dict[Key | None, list[Key]] = {}
    neighbour = None
    for item in other:
        if item in known:
            neighbour = item
        else:
            followers.setdefault(neighbour, []).append(item)
    merged = followers.get(None, []) + [each for item in leading for each in (item, *followers.get(item, ()))]
    return merged, order


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """Each stretch of `old` that is not in `new`, with the stretch that stands there instead."""
    start, shortest = 0, min(len(old), len(new))
    while start < shortest and old[start] == new[start]:
        start += 1
    end = 0
    while end < shortest - start and old[-1 - end] == new[-1 - end]:
        end += 1
    a, b = old[start : len(old) - end], new[start : len(new) - end]
    is_large = len(a) * len(b) > _MOST_COMPARISONS
    if is_large and len(a) == len(b):
        yield from ((range(at, at + 1),) * 2 for at in range(start, start + len(a)) if old[at] != new[at])
    elif len(a) * len(b) > 25 * _MOST_COMPARISONS:
        yield range(start, start + len(a)), range(start, start + len(b))
    else:
        for tag, i, j, k, m in SequenceMatcher(None, a, b, autojunk=is_large).get_opcodes():
            if tag != "equal":
                yield range(start + i, start + j), range(start + k, start + m)


def aligned(old: Sequence[Hashable], new: Sequence[Hashable]) -> Pairs:
    """The items that are equal and in the same order."""
    changes = list(differences(old, new))
    gone, added = ({index for change in changes for index in change[side]} for side in (0, 1))
    kept = (index for index in range(len(old)) if index not in gone)
    return dict(zip(kept, (index for index in range(len(new)) if index not in added), strict=True))
