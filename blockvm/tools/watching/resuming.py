"""Decides where a sprite's scripts resume after an edit.

A running script starts again at the outermost block that it was in, such as its `forever`. Blocks above that are left
out, unless they were edited. A green flag script that is not running starts again if it was edited.
"""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from types import GeneratorType

from blockvm.interpreter.blocks.language import LOCAL
from blockvm.interpreter.graphs import reach
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import DONE, Thread
from blockvm.model import Block, Script, Target
from blockvm.tools.editor.blocks import can_run, fingerprint

_RECEIVE = "event_whenbroadcastreceived"
_PREFIX = "\0watch "
_Fingerprint = tuple[str, ...]


def message_hat(name: str) -> Block:
    return Block(_RECEIVE, fields={"BROADCAST_OPTION": _PREFIX + name})


class _Version:
    """One version of a script.

    `own` fingerprints each top-level block. `fingerprints` also covers the custom blocks that it calls.
    """

    def __init__(self, script: Script, definitions: "_Definitions") -> None:
        self.hat, *self.body = script.blocks
        self.own = [tuple(map(fingerprint, block.walk())) for block in self.body]
        self.fingerprints = [
            own + definitions.fingerprints_of_callees(block) for own, block in zip(self.own, self.body, strict=True)
        ]

    def position_of(self, thread: Thread) -> int:
        """The index of the top-level block that a thread is in, found from its generator's line number."""
        frame = thread.steps.gi_frame if isinstance(thread.steps, GeneratorType) else None
        lines = [block.place.line for block in self.body if block.place]
        return max(sum(line <= frame.f_lineno for line in lines) - 1, 0) if frame else 0


class _Definitions:
    """The custom blocks of one version of a sprite."""

    def __init__(self, target: Target) -> None:
        inside = {
            code: [each for top in script.blocks for each in top.walk()]
            for code, script in target.definitions().items()
        }
        self._fingerprints = {code: "".join(map(fingerprint, blocks)) for code, blocks in inside.items()}
        self._calls = {code: _codes(blocks) for code, blocks in inside.items()}

    def fingerprints_of_callees(self, block: Block) -> _Fingerprint:
        used = reach(_codes(block.walk()), lambda code: self._calls.get(code, ()))
        return tuple(self._fingerprints.get(code, "") for code in sorted(used))


def _codes(blocks: Iterable[Block]) -> set[str]:
    return {block.signature.code for block in blocks if block.signature}


class Resumer:
    """Plans the resuming. It must be made before the new player, which has to compile its `scripts`."""

    def __init__(self, old: Target, new: Target, members: list[Sprite]) -> None:
        self.scripts: list[Script] = []
        self._messages: dict[tuple[int, int], str] = {}
        self._starts: list[tuple[Sprite | None, str, Block]] = []
        """For each script to resume: its old sprite, the message that starts it, and its real hat."""
        running = defaultdict(list)
        for sprite in members:
            for handler, thread in sprite.threads.items():
                # Without a place, as in an .sb3, a running script cannot be told from the others.
                if thread.listed and thread.paused is not DONE and handler.place:
                    running[id(handler.place)].append((sprite, thread))
        for before, after in _paired(_versions(old), _versions(new)):
            threads = running[id(before.hat.place)] if before else []
            for sprite, thread in threads:
                assert before
                self._plan(sprite, after, before, before.position_of(thread))
            is_edited = before is None or before.fingerprints != after.fingerprints or not after.hat.place
            if after.hat.opcode == "event_whenflagclicked" and is_edited and not threads:
                self._plan(None, after, after, 0)

    def _plan(self, sprite: Sprite | None, after: _Version, before: _Version, position: int) -> None:
        if (key := (id(after.hat), position)) not in self._messages:
            matches = SequenceMatcher(
                None, before.fingerprints, after.fingerprints, autojunk=False
            ).get_matching_blocks()
            done = {new + step for old, new, size in matches for step in range(size) if old + step < position}
            # A local lasts only as long as its run of the script.
            done = {index for index in done if after.body[index].opcode != LOCAL}
            hat = message_hat(str(len(self.scripts)))
            hat.place = after.hat.place and after.hat.place._replace()
            self.scripts.append(Script([hat, *(block for index, block in enumerate(after.body) if index not in done)]))
            self._messages[key] = hat.fields["BROADCAST_OPTION"]
        self._starts.append((sprite, self._messages[key], after.hat))

    def resume(self, original: Sprite, successors: dict[Sprite, Sprite]) -> None:
        handlers = {id(handler.place): handler for group in original.family.handlers.values() for handler in group}
        for old, message, hat in self._starts:
            sprite = successors[old] if old else original
            (thread,) = original.runtime.fire(_RECEIVE, message, only=sprite)
            if hat.place:
                # File the thread under the real hat, so that the hat's event restarts it instead of adding a second
                # one.
                del sprite.threads[thread.handler]
                thread.handler = handlers[id(hat.place)]
                sprite.threads[thread.handler] = thread


def _versions(target: Target) -> list[_Version]:
    definitions = _Definitions(target)
    return [
        _Version(script, definitions) for script in target.scripts if can_run(script) and not script.blocks[0].signature
    ]


def _paired(old: list[_Version], new: list[_Version]) -> list[tuple[_Version | None, _Version]]:
    """Pairs each new script with the most similar old one that has the same hat, if there is any."""
    by_hat = defaultdict(list)
    for version in old:
        by_hat[fingerprint(version.hat)].append(version)
    candidates = [(before, after) for after in new for before in by_hat[fingerprint(after.hat)]]
    pieces = {version: {piece for own in version.own for piece in own} for version in old + new}

    def similarity(pair: tuple[_Version, _Version]) -> tuple[bool, float]:
        first, second = pieces[pair[0]], pieces[pair[1]]
        return pair[0].own == pair[1].own, len(first & second) / (len(first | second) or 1)

    partners: dict[_Version, _Version] = {}
    for before, after in sorted(candidates, key=similarity, reverse=True):
        if before not in partners and after not in partners:
            partners |= {before: after, after: before}
    return [(partners.get(after), after) for after in new]
