"""Where scripts and comments lie in Scratch's editor. Heights are as measured there, and widths generous."""

from collections.abc import Iterator

from blockvm.interpreter.blocks.table import mouths_of
from blockvm.model import Block, CommentBox, Script, Target
from blockvm.tools.formats.conventions import extension_of

Point = tuple[float, float]

_ROW = 48
_EXTENSION_ROW = 56
_DEFINITION_ROW = 64
_REPORTER = 40
_REPORTER_MARGIN = 8
_EMPTY_MOUTH = 24
_ARM = 32
# A hat bulges above its script's position.
_GAP = 72
_INDENT = 16
_LETTER = 16
_WORDING = 260
_COMMENT_WIDTH = 280
_COMMENT_LINE = 20
# Two scripts are in one column if they start within a few strips of each other.
_STRIP = 50
_STRIPS_COVERED = 3


def resolve_overlaps(scripts: list[Script], pinned: set[int] | None) -> Iterator[tuple[Script, Point]]:
    """The placed scripts that lie on one above them, each with the place where it would be clear.

    Those whose `id` is in `pinned` stay, because they were saved that way. With None, no script makes way for another.
    """
    floors: dict[int, float] = {}
    placed = [(script.position, script) for script in scripts if script.position]
    for (x, y), script in sorted(placed, key=lambda pair: pair[0][1]):
        strips = range(int(x // _STRIP), int(x // _STRIP) + _STRIPS_COVERED)
        floor = max(floors.get(strip, y) for strip in strips)
        if floor > y and id(script) not in (pinned or ()):
            yield script, (x, floor + _GAP)
            y = y if pinned is None else floor + _GAP
        bottom = y + _height(script)
        floors |= {strip: max(bottom, floors.get(strip, bottom)) for strip in strips}


class AutoLayout:
    """Hands out places for what has none, to the right of what has: comments, and then scripts beside them."""

    def __init__(self, target: Target) -> None:
        rights = [script.position[0] + _width(script) for script in target.scripts if script.position]
        boxes = [note.box for note in target.notes] + [block.comment_box for block in target.blocks()]
        rights += [box.x + box.width for box in boxes if box]
        self._comment_x = max(rights) + _GAP if rights else 0.0
        has_comments = bool(target.notes) or any(block.comment is not None for block in target.blocks())
        self._script_x = self._comment_x + (_COMMENT_WIDTH + _GAP if has_comments else 0)
        self._script_y = self._comment_y = 0.0

    def place_script(self, script: Script) -> Point:
        position = self._script_x, self._script_y
        self._script_y += _height(script) + _GAP
        return position

    def place_comment(self, text: str, beside: float = 0.0) -> CommentBox:
        lines = sum(len(line) // 28 + 1 for line in text.split("\n"))
        box = CommentBox(self._comment_x, max(beside, self._comment_y), _COMMENT_WIDTH, 64 + lines * _COMMENT_LINE)
        self._comment_y = box.y + box.height + _INDENT
        return box


def rows(script: Script) -> Iterator[tuple[Block, int, int]]:
    """Each block of a script's stacks, with its distance from the top and its depth."""
    top = 0
    pending: list[tuple[Block | int, int]] = [(block, 0) for block in reversed(script.blocks)]
    while pending:
        step, depth = pending.pop()
        if isinstance(step, int):
            top += step
            continue
        yield step, top, depth
        top += _row_height(step)
        for name in reversed(_mouths(step)):
            inside = step.stacks.get(name, [])
            pending.append((_ARM if inside else _EMPTY_MOUTH + _ARM, depth))
            pending += [(inner, depth + 1) for inner in reversed(inside)]


def _height(script: Script) -> int:
    end = Block("")
    return max(top for _, top, _ in rows(Script([*script.blocks, end])))


def _row_height(row: Block) -> int:
    least = (
        _DEFINITION_ROW
        if row.opcode == "procedures_definition"
        else _EXTENSION_ROW
        if extension_of(row.opcode)
        else _ROW
    )
    return max(least, _REPORTER + _REPORTER_MARGIN * max(level for _, level in _reporters(row)))


def _width(script: Script) -> int:
    return max((depth * _INDENT + _row_width(block) for block, _, depth in rows(script)), default=0)


def _row_width(row: Block) -> int:
    width = 0
    for block, _ in _reporters(row):
        texts = [str(value) for value in block.inputs.values() if not isinstance(value, Block)]
        texts += block.fields.values()
        texts += [block.signature.code, *block.signature.parameters] if block.signature else []
        # The editor cuts a long text short.
        width += _WORDING + sum(_LETTER * min(len(text), 50) for text in texts)
    return width


def _reporters(row: Block) -> Iterator[tuple[Block, int]]:
    """A block and the reporters in its slots, each with how deep it is nested."""
    pending = [(row, 0)]
    while pending:
        block, level = pending.pop()
        yield block, level
        pending += [(inner, level + 1) for inner in block.inputs.values() if isinstance(inner, Block)]


def _mouths(block: Block) -> list[str]:
    return sorted({*mouths_of(block.opcode), *block.stacks})
