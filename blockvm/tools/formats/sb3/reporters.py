"""Rewrites custom reporters, which only TurboWarp has, into stock blocks.

A block leaves its value in one variable of the sprite, which its caller reads before any other script can run. What a
formula has worked out before a call is kept in the inputs of a helper block. Each call of that has its own, so the
values are right in recursion and across waits. New blocks get the place of the block that they stand for.
"""

from dataclasses import replace
from itertools import count, takewhile

from blockvm.diagnostics import Diagnostic, Report
from blockvm.interpreter.blocks.table import REPORTS, Shape, shape_of, slots_of
from blockvm.interpreter.desugaring.making import FreshNames, argument, assign, branch, call, definition, placed, read
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.model import Block, Literal, Project, Script, Target, parameter_kinds
from blockvm.translation import titled, tr

_CALL, _RETURN = "procedures_call", "procedures_return"
_ARGUMENTS = {"s": "argument_reporter_string_number", "b": "argument_reporter_boolean"}
_TESTED_AGAIN = ("control_repeat_until", "control_while", "control_wait_until")
_TESTED_ONCE = {"control_if": "CONDITION", "control_if_else": "CONDITION", "control_repeat": "TIMES"}

_Slot = tuple[Block, str]
"""A block, and the name of one of its inputs."""


def first_reporter_use(project: Project) -> Block | None:
    return next((block for target in project.targets for block in target.blocks() if _reports(block)), None)


def warn_of_reporters(project: Project, report: Report) -> None:
    if found := first_reporter_use(project):
        title = titled(
            "turbowarp-only",
            "only TurboWarp can open and play this project, because it has custom blocks that return a value",
        )
        hint = tr('With "for_scratch: true" in project.yaml, export turns them into blocks that Scratch has.')
        if project.for_scratch:
            hint = tr('For Scratch, take the custom block out of this slot. A hat or a "for each" cannot have one.')
        report(Diagnostic(title, found.place, hint, "warning"))


def without_reporters(project: Project) -> Project:
    if not project.for_scratch:
        return project
    taken = {name for target in project.targets for name in target.variables}
    with deep_recursion():
        stage, *sprites = (
            _Rewriter(target, taken).rewritten() if any(map(_reports, target.blocks())) else target
            for target in project.targets
        )
    return replace(project, stage=stage, sprites=sprites)


class _Rewriter:
    def __init__(self, target: Target, taken: set[str]) -> None:
        scripts = [script.copy() for script in target.scripts]
        self._target = replace(target, scripts=scripts, variables=dict(target.variables))
        self._codes = set(target.definitions())
        slotted = (value for block in target.blocks() for value in block.inputs.values() if isinstance(value, Block))
        self._reporters = {value.signature.code for value in slotted if value.opcode == _CALL and value.signature}
        # The stage's variables are shared, and no sprite may have one of the same name.
        owner = "stage's " * target.is_stage
        self._value, self._has_left = (
            FreshNames(taken).make(owner + name) for name in ("returned value", "left the loop")
        )
        self._helpers: list[Script] = []
        self._numbers = count(1)

    def rewritten(self) -> Target:
        for script in self._target.scripts:
            signature = script.defines
            if signature and signature.code in self._reporters:
                _return_a_value_always(script)
            kinds = dict(zip(signature.parameters, parameter_kinds(signature.code), strict=False)) if signature else {}
            script.blocks = self._stack(script.blocks, kinds)
            if signature and signature.code in self._reporters:
                # The end of the definition does what the `stop` of its last `return` would.
                script.blocks.pop()
        self._target.scripts += self._helpers
        return self._target

    def _stack(self, blocks: list[Block], parameters: dict[str, str]) -> list[Block]:
        """`parameters` are those that its blocks can read, each with its letter in a custom block's code."""
        return [made for block in blocks for made in placed(self._statement(block, parameters), block.place)]

    def _statement(self, block: Block, parameters: dict[str, str]) -> list[Block]:
        block.stacks = {name: self._stack(stack, parameters) for name, stack in block.stacks.items()}
        if block.opcode == _RETURN:
            setting = replace(self._set(self._value, block.inputs.get("VALUE", "")), comment=block.comment)
            placed([setting], block.place)
            return [*self._with_calls_first(setting, parameters), _stop()]
        if not _first_call(block) or shape_of(block.opcode) is Shape.HAT:
            return [block]
        if shape_of(block.opcode) in REPORTS:
            return self._evaluated(block, parameters)
        if block.opcode in _TESTED_AGAIN:
            return self._loop(block, parameters)
        if name := _TESTED_ONCE.get(block.opcode):
            if not _needs_helper(block):
                return self._with_calls_first(block, parameters)
            value, result = _block_in(block, name), read(self._value)
            if shape_of(value.opcode) is Shape.BOOLEAN:
                result = Block("operator_equals", {"OPERAND1": result, "OPERAND2": "true"})
            [block.inputs[name]] = placed([result], value.place)
            return [*self._evaluated(value, parameters), block]
        if block.opcode == "data_changevariableby":
            # The variable is read before the call, which may change it.
            before = Block("data_variable", fields=dict(block.fields), shared=block.shared)
            block.opcode = "data_setvariableto"
            block.inputs["VALUE"] = Block("operator_add", {"NUM1": before, "NUM2": block.inputs["VALUE"]})
        return (
            [block] if block.stacks or block.opcode == "control_for_each" else self._with_calls_first(block, parameters)
        )

    def _evaluated(self, value: Block, parameters: dict[str, str]) -> list[Block]:
        return self._with_calls_first(replace(self._set(self._value, value), place=value.place), parameters)

    def _with_calls_first(self, block: Block, parameters: dict[str, str]) -> list[Block]:
        """A block with mouths must not need a helper, since a `stop` in them would mean something else there."""
        calls: list[Block] = []
        while path := _first_call(block):
            if earlier := _changing_before(path):
                return [*calls, *placed([self._keeping(earlier, block, parameters)], block.place)]
            holder, name = path[-1]
            first = _block_in(holder, name)
            is_defined = first.signature is not None and first.signature.code in self._codes
            holder.inputs[name] = replace(read(self._value), place=first.place) if is_defined else ""
            calls += [first] * is_defined
        is_idle = block == self._set(self._value, read(self._value))
        return calls if is_idle else [*calls, block]

    def _keeping(self, earlier: list[_Slot], block: Block, parameters: dict[str, str]) -> Block:
        """The call of a helper that gets what is in these slots, and does the rest of the block."""
        parameters, kept = dict(parameters), {}
        for holder, slot in earlier:
            kept[name := FreshNames(parameters).make("kept")] = value = _block_in(holder, slot)
            parameters[name] = "b" if shape_of(value.opcode) is Shape.BOOLEAN else "s"
            holder.inputs[slot] = replace(argument(name, parameters[name]), place=value.place)
        return self._helper("formula", self._with_calls_first(block, parameters), parameters, kept)

    def _loop(self, loop: Block, parameters: dict[str, str]) -> list[Block]:
        """The condition must be worked out after each refresh, and only a `stop` can leave a loop from there."""
        body = Block("", stacks={"": loop.stacks.get("SUBSTACK", [])})
        stacks = [stack for block in body.walk() for stack in block.stacks.values() if any(map(_is_stop, stack))]
        for stack in stacks:
            index = list(map(_is_stop, stack)).index(True)
            stack[index:index] = placed([self._set(self._has_left, "1")], stack[index].place)
        is_over = _block_in(loop, "CONDITION")
        if loop.opcode == "control_while":
            is_over = Block("operator_not", {"OPERAND": is_over}, place=loop.place)
        ending = branch(is_over, [*([self._set(self._has_left, "0")] if stacks else []), _stop()])
        rounds = [*self._stack(placed([ending], loop.place), parameters), *body.stacks[""]]
        forever = placed([Block("control_forever", stacks={"SUBSTACK": rounds})], loop.place)
        looping = self._helper("loop", forever, parameters, {})
        has_left = Block("operator_equals", {"OPERAND1": read(self._has_left), "OPERAND2": "1"})
        return [replace(looping, comment=loop.comment), *([branch(has_left, [_stop()])] if stacks else [])]

    def _helper(self, word: str, body: list[Block], parameters: dict[str, str], kept: dict[str, Block]) -> Block:
        """Defines a custom block that takes the parameters which its body reads, and gives the call of it."""
        read = {each.fields.get("VALUE") for top in body for each in top.walk() if each.opcode in _ARGUMENTS.values()}
        names = [name for name in parameters if name in read or name in kept]
        slots = "".join(" %b" if parameters[name] == "b" else " %s" for name in names)
        code = next(code for number in self._numbers if (code := f"{word} {number}{slots}") not in self._codes)
        self._helpers.append(definition(code, names, body))
        return call(code, (kept.get(name) or argument(name, parameters[name]) for name in names))

    def _set(self, name: str, value: Block | Literal) -> Block:
        self._target.variables[name] = ""
        return assign(name, value)


def _reports(block: Block) -> bool:
    """Whether it is a `return`, or has a call in one of its slots."""
    calls = (isinstance(value, Block) and value.opcode == _CALL for value in block.inputs.values())
    return block.opcode == _RETURN or any(calls)


def _return_a_value_always(script: Script) -> None:
    for block in Block("", stacks={"": script.blocks}).walk():
        if _is_stop(block):
            block.opcode, block.fields = _RETURN, {}
    if script.blocks[-1].opcode != _RETURN:
        script.blocks.append(Block(_RETURN, place=script.blocks[0].place))


def _filled_slots(block: Block) -> list[str]:
    """Those that hold blocks, in the order in which they are worked out."""
    order = sorted(filter(str.isdigit, block.inputs), key=int) if block.signature else slots_of(block.opcode)
    return [name for name in dict.fromkeys([*order, *block.inputs]) if isinstance(block.inputs.get(name), Block)]


def _first_call(block: Block) -> list[_Slot]:
    """The slots that lead down to the call which is made first, if any is."""
    for name in _filled_slots(block):
        inner = _block_in(block, name)
        if (path := _first_call(inner)) or inner.opcode == _CALL:
            return [(block, name), *path]
    return []


def _changing_before(path: list[_Slot]) -> list[_Slot]:
    """The slots that are evaluated before the call at the end of `path`, and whose values it could change."""
    earlier = ((holder, name) for holder, last in path for name in takewhile(last.__ne__, _filled_slots(holder)))
    return [slot for slot in earlier if not all(map(_is_pure, _block_in(*slot).walk()))]


def _needs_helper(block: Block) -> bool:
    """Whether a value from one of its slots has to survive a call in another."""
    block = replace(block, stacks={}).copy()
    while (path := _first_call(block)) and not _changing_before(path):
        holder, name = path[-1]
        holder.inputs[name] = read("")
    return bool(path)


def _is_pure(block: Block) -> bool:
    return block.shadow or (block.opcode.startswith(("operator_", "argument_")) and block.opcode != "operator_random")


def _is_stop(block: Block) -> bool:
    return block.opcode == "control_stop" and block.fields.get("STOP_OPTION") == "this script"


def _block_in(holder: Block, name: str) -> Block:
    value = holder.inputs[name]
    assert isinstance(value, Block)
    return value


def _stop() -> Block:
    return Block("control_stop", fields={"STOP_OPTION": "this script"})
