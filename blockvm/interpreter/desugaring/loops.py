"""`for`, `break`, `continue` and `xs[i] += 1` become Scratch's blocks, with more locals to count and to flag."""

from blockvm.arithmetic import floor
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import BREAK, CHANGE_ITEM, CONTINUE, FOR, FOR_IN, LOCAL
from blockvm.interpreter.desugaring.making import FreshNames, assign, branch, operation, placed, read
from blockvm.interpreter.values import to_number, to_text, to_value
from blockvm.model import Block, Literal, Script

LOOPS = ("control_repeat", "control_forever", "control_repeat_until", "control_while", "control_for_each", FOR, FOR_IN)
INTERNAL = "#"
"""What the names of the locals that are made here start with."""
TOLERANCE = 1e-9
"""In steps. It lets `0 to 0.3 step 0.1` reach its end, although 0.3 / 0.1 is a little under 3."""
MOST_MOVED = 8
"""How often the rest of a stack moves into an `else`. After that a flag guards it, which nests no deeper."""

Slot = Block | Literal


def replace_loops(script: Script) -> None:
    script.blocks = _Loops(script).stack(script.blocks)


class _Loops:
    def __init__(self, script: Script) -> None:
        self._names = FreshNames(filter(None, map(_local_in, script.walk())))
        self._exposed = exposed_in(script.blocks, frozenset())

    def stack(self, blocks: list[Block]) -> list[Block]:
        return [made for block in blocks for made in placed(self._statement(block), block.place)]

    def _statement(self, block: Block) -> list[Block]:
        if block.opcode == CHANGE_ITEM:
            return self._change_item(block)
        block.stacks = {name: self.stack(stack) for name, stack in block.stacks.items()}
        if block.opcode not in LOOPS:
            return [block]
        before, first, last = list[Block](), list[Block](), list[Block]()
        if block.opcode == FOR:
            before, first, last = self._count(block)
        elif block.opcode == FOR_IN:
            before, first = self._go_through(block)
        body = block.stacks.get("SUBSTACK", [])
        jumps = _jumps_in(body)
        flag = self._new("done") if any(jump.opcode == BREAK for jump in jumps) else None
        if jumps:
            body = _Guards(self._new("skip"), flag).round(body)
        block.stacks["SUBSTACK"] = placed(first + body + last, block.place)
        return before + (self._breakable(block, flag) if flag else [block])

    def _new(self, word: str) -> str:
        return self._names.make(INTERNAL + word)

    def _change_item(self, block: Block) -> list[Block]:
        before, index, items = list[Block](), block.inputs.get("INDEX", ""), {"LIST": block.fields.get("LIST", "")}
        if isinstance(index, Block) and has_effects(index):
            index = self._kept(index, before)
        old = Block("data_itemoflist", {"INDEX": _again(index)}, items, shared=block.shared)
        new = Block(block.fields.get("OPERATOR", ""), {"NUM1": old, "NUM2": block.inputs.get("VALUE", "")})
        inputs = {"INDEX": index, "ITEM": new}
        return [*before, Block("data_replaceitemoflist", inputs, items, shared=block.shared, comment=block.comment)]

    def _count(self, loop: Block) -> tuple[list[Block], list[Block], list[Block]]:
        """Makes it a `repeat`, and gives what goes before it, and at the start and the end of each round."""
        name = loop.fields.get("NAME", "")
        start, end, step = (loop.inputs.get(slot, "1") for slot in ("FROM", "TO", "STEP"))
        known_start, known_step, is_own = _whole(start), _whole(step), name not in self._exposed
        if known_step and is_own and known_start is not None:
            _make_repeat(loop, _rounds(start, end, step))
            return [_set(name, _sum(start, to_text(-known_step)))], [_change(name, step)], []
        if known_step:
            counter = name if is_own else self._new("next")
            _make_repeat(loop, _rounds(_get(counter) if known_start is None else start, end, step))
            starting, stepping = [_set(counter, operation("operator_add", start, "0"))], [_change(counter, step)]
            return (starting, [], stepping) if is_own else (starting, [_set(name, _get(counter)), *stepping], [])
        before: list[Block] = []
        start, end, step = (self._kept(each, before) for each in (start, end, step))
        _make_repeat(loop, _rounds(_again(start), end, _again(step)))
        done = self._new("round")
        so_far = operation("operator_multiply", _get(done), step)
        return (
            [*before, _set(done, "0")],
            [_set(name, operation("operator_add", start, so_far)), _change(done, "1")],
            [],
        )

    def _go_through(self, loop: Block) -> tuple[list[Block], list[Block]]:
        name, items, position = loop.fields.get("NAME", ""), loop.inputs.get("ITEMS", ""), self._new("position")
        before = [_set(position, "0")]
        if isinstance(items, Block) and items.opcode == "data_listcontents":
            count = Block("data_lengthoflist", fields=dict(items.fields), shared=items.shared)
            item = Block("data_itemoflist", {"INDEX": _get(position)}, dict(items.fields), shared=items.shared)
        else:
            items = self._kept(items, before)
            count = operation("operator_length", items)
            item = operation("operator_letter_of", _get(position), _again(items))
        _make_repeat(loop, count)
        return before, [_change(position, "1"), _set(name, item)]

    def _kept(self, value: Slot, before: list[Block]) -> Slot:
        """Works it out once, before the loop."""
        if not isinstance(value, Block):
            return value
        before.append(_set(name := self._new("kept"), value))
        return _get(name)

    def _breakable(self, loop: Block, flag: str) -> list[Block]:
        """Makes it a `repeat until` the flag, which counts up to 1 where the loop has a count."""
        before, body, inputs = [_set(flag, "0")], loop.stacks["SUBSTACK"], loop.inputs
        is_over = operation("operator_gt", _get(flag), "0")
        if loop.opcode == "control_repeat":
            rounds = inputs.get("TIMES", "")
            rounds = rounds if _whole(rounds) is not None else operation("operator_round", rounds)
            before = [_set(flag, _difference("1", rounds))]
            body = [_change(flag, "1"), *body]
        elif loop.opcode != "control_forever":
            condition = inputs.get("CONDITION", False)
            if loop.opcode == "control_for_each":
                before.append(_set(done := self._new("round"), "0"))
                condition = operation("operator_lt", _get(done), _sum(inputs.get("VALUE", ""), "0"))
                setting = Block("data_setvariableto", {"VALUE": _get(done)}, loop.fields, shared=loop.shared)
                setting.local, body = loop.local, [_change(done, "1"), setting, *body]
            has_ended = condition if loop.opcode == "control_repeat_until" else operation("operator_not", condition)
            if isinstance(has_ended, Block) and has_effects(has_ended):
                # `or` would work it out once more after a `break`.
                body = [branch(has_ended, [_set(flag, "1")], body)]
            else:
                is_over = operation("operator_or", is_over, has_ended)
        made = Block("control_repeat_until", {"CONDITION": is_over}, stacks={"SUBSTACK": body}, comment=loop.comment)
        return [*before, made]


class _Guards:
    """Keeps the rest of a round from running after a `break` or `continue`."""

    def __init__(self, skip: str, done: str | None) -> None:
        self._skip, self._done = skip, done
        self._needs_flag = False

    def round(self, body: list[Block]) -> list[Block]:
        body = self._guarded(body, MOST_MOVED)
        start = [_set(self._skip, "0")] * self._needs_flag
        return start + self._flagged(body)

    def _guarded(self, stack: list[Block], moves: int) -> list[Block]:
        made: list[Block] = []
        current = made
        for index, block in enumerate(stack):
            current.append(block)
            if block.opcode in (BREAK, CONTINUE):
                break
            if not _jumps_in([block]):
                continue
            rest = stack[index + 1 :]
            if rest and moves and (arm := _arm_that_goes_on(block)):
                block.stacks[arm] = block.stacks.get(arm, []) + rest
                block.opcode, rest, moves = "control_if_else", [], moves - 1
            block.stacks = {name: self._guarded(inner, moves) for name, inner in block.stacks.items()}
            if not rest:
                break
            self._needs_flag, current = True, []
            made += placed([branch(operation("operator_equals", _get(self._skip), "0"), current)], block.place)
        return made

    def _flagged(self, stack: list[Block]) -> list[Block]:
        made = []
        for block in stack:
            if block.opcode in (BREAK, CONTINUE):
                flags = [self._skip] * self._needs_flag + [self._done or ""] * (block.opcode == BREAK)
                made += placed([_set(flag, "1") for flag in flags], block.place)
                continue
            if block.opcode not in LOOPS:
                block.stacks = {name: self._flagged(inner) for name, inner in block.stacks.items()}
            made.append(block)
        return made


def _jumps_in(stack: list[Block]) -> list[Block]:
    """Those that belong to the loop round it."""
    blocks = list(stack)
    for block in blocks:
        blocks += (inner for each in block.stacks.values() for inner in each if block.opcode not in LOOPS)
    return [block for block in blocks if block.opcode in (BREAK, CONTINUE)]


def _arm_that_goes_on(block: Block) -> str | None:
    """Of an `if` whose other arm ends in a jump."""
    if block.opcode in ("control_if", "control_if_else"):
        for ending, other in ("SUBSTACK", "SUBSTACK2"), ("SUBSTACK2", "SUBSTACK"):
            if any(last.opcode in (BREAK, CONTINUE) for last in block.stacks.get(ending, [])):
                return other
    return None


def _local_in(block: Block) -> str | None:
    if block.opcode in (LOCAL, FOR, FOR_IN):
        return block.fields.get("NAME", "")
    return block.fields.get("VARIABLE") if block.local else None


def exposed_in(stack: list[Block], counting: frozenset[str | None]) -> set[str | None]:
    """The locals that are changed, or are read outside their loops. Any other can do its loop's counting."""
    exposed: set[str | None] = set()
    for block in stack:
        slots = (each for value in block.inputs.values() if isinstance(value, Block) for each in value.walk())
        exposed |= set(map(_local_in, slots)) - counting
        if block.opcode != FOR or _local_in(block) in counting:
            exposed.add(_local_in(block))
        for inner in block.stacks.values():
            exposed |= exposed_in(inner, counting | {_local_in(block)} if block.opcode == FOR else counting)
    return exposed


def has_effects(condition: Block) -> bool:
    """An item of a list can be a random one."""
    return any(each.opcode in ("procedures_call", "operator_random") or _is_any_item(each) for each in condition.walk())


def _is_any_item(block: Block) -> bool:
    return block.opcode == "data_itemoflist" and block.inputs.get("INDEX") in ("random", "any")


def _make_repeat(loop: Block, rounds: Slot) -> None:
    loop.opcode, loop.inputs, loop.fields = "control_repeat", {"TIMES": rounds}, {}
    placed([rounds] if isinstance(rounds, Block) else [], loop.place)


def _rounds(start: Slot, end: Slot, step: Slot) -> Slot:
    if _whole(step) == 1 and _whole(start) is not None:
        return _sum(_floor(end), _difference("1", start))
    distance = _difference(start, end) if _whole(step) == -1 else _difference(end, start)
    if _whole(step) not in (1, -1):
        distance = _worked_out("operator_divide", distance, step)
    return _floor(_sum(distance, to_text(1 + TOLERANCE * (not _whole(step)))))


def _number(value: Slot) -> float:
    assert not isinstance(value, Block)
    return to_number(to_value(value))


def _whole(value: Slot) -> float | None:
    is_whole = not isinstance(value, Block) and _number(value).is_integer() and abs(_number(value)) < 2**40
    return _number(value) if is_whole else None


def _sum(left: Slot, right: Slot) -> Slot:
    return left if right == "0" and _is_number(left) else _worked_out("operator_add", left, right)


def _difference(left: Slot, right: Slot) -> Slot:
    return _worked_out("operator_subtract", left, right)


def _worked_out(opcode: str, left: Slot, right: Slot) -> Slot:
    """At once, if both sides are known."""
    function = BLOCKS[opcode].behaviour
    if isinstance(left, Block) or isinstance(right, Block) or not function:
        return operation(opcode, left, right)
    return to_text(function(_number(left), _number(right)))


def _floor(value: Slot) -> Slot:
    if not isinstance(value, Block):
        return to_text(floor(_number(value)))
    if value.opcode in ("data_lengthoflist", "operator_length"):
        return value
    return Block("operator_mathop", {"NUM": value}, {"OPERATOR": "floor"})


def _is_number(value: Slot) -> bool:
    return isinstance(value, Block) and value.opcode in ("operator_mathop", "data_lengthoflist", "operator_length")


def _again(value: Slot) -> Slot:
    return value.copy() if isinstance(value, Block) else value


def _get(name: str) -> Block:
    return read(name, local=True)


def _set(name: str, value: Slot) -> Block:
    return assign(name, value, local=True)


def _change(name: str, amount: Slot) -> Block:
    return Block("data_changevariableby", {"VALUE": amount}, {"VARIABLE": name}, local=True)
