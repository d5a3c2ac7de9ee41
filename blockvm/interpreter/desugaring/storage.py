"""Keeps each local in a variable of its sprite.

A call that may lead back to its caller goes through a helper, whose inputs hold the caller's locals until it is over.
"""

from dataclasses import replace

from blockvm.interpreter.blocks.language import LOCAL
from blockvm.interpreter.desugaring.loops import INTERNAL, LOOPS
from blockvm.interpreter.desugaring.making import FreshNames, argument, assign, call, definition, placed, read
from blockvm.interpreter.graphs import cycles
from blockvm.model import PARAMETER, Block, Script, Target, parameter_kinds


def store_locals(target: Target, names: FreshNames, debugging: bool) -> None:
    _Storage(target, names, debugging).store()


class _Storage:
    def __init__(self, target: Target, names: FreshNames, debugging: bool) -> None:
        self._target, self._names, self._debugging = target, names, debugging
        callees = target.callees()
        self._codes, self._cycles = FreshNames(callees), cycles(callees, callees.__getitem__)
        self._helpers: dict[tuple[str, tuple[str, ...], bool], str] = {}
        self._value: str | None = None

    def store(self) -> None:
        for script in list(self._target.scripts):
            signature = script.defines
            owner = " ".join(PARAMETER.sub("", signature.code).split()) if signature else "script"
            if names := self._name_variables(script, owner):
                unset = sorted(names) if self._debugging else _read_before_set(script.blocks, names, set())
                script.blocks[1:1] = placed([assign(name, "0") for name in unset], script.blocks[0].place)
                if signature:
                    self._keep_across_calls(script, signature.code, names)

    def _name_variables(self, script: Script, owner: str) -> set[str]:
        names: dict[str, str] = {}
        for block in script.walk():
            if block.opcode == LOCAL:
                block.opcode, block.fields = "data_setvariableto", {"VARIABLE": block.fields.get("NAME", "")}
                block.inputs.setdefault("VALUE", "0")
            elif not block.local:
                continue
            if (name := block.fields["VARIABLE"]) not in names:
                names[name] = self._variable(f"{owner}: {name}", "" if name.startswith(INTERNAL) else name)
            block.fields, block.local, block.shared = {"VARIABLE": names[name]}, False, False
        return set(names.values())

    def _variable(self, name: str, local: str) -> str:
        name = self._names.make(name)
        self._target.variables[name], self._target.locals[name] = 0.0, local
        return name

    def _keep_across_calls(self, script: Script, code: str, names: set[str]) -> None:
        if not (cycle := self._cycles[code]):
            return
        statements = _statements(script.blocks)
        first_set, last_read = dict[str, int](), dict[str, int]()
        for moment, statement in enumerate(statements):
            for block in statement:
                if (name := block.fields.get("VARIABLE", "")) in names:
                    # An assignment sets its variable only once its calls are over.
                    first_set.setdefault(name, moment + (block is statement[0] and block.opcode not in LOOPS))
                    last_read |= {name: moment} if block.opcode != "data_setvariableto" else {}
        if self._debugging:
            last_read = dict.fromkeys(first_set, len(statements))
        for moment, statement in enumerate(statements):
            in_slots = {id(value) for block in statement for value in block.inputs.values()}
            calls = [each for each in statement if each.opcode == "procedures_call" and each.signature]
            for block in calls:
                assert block.signature
                kept = tuple(name for name, last in last_read.items() if first_set[name] <= moment <= last)
                if kept and (callee := block.signature.code) in cycle:
                    count = len(parameter_kinds(callee))
                    block.inputs |= {str(count + index): read(name) for index, name in enumerate(kept)}
                    placed([each for each in block.inputs.values() if isinstance(each, Block)], block.place)
                    block.signature = replace(block.signature, code=self._helper(callee, kept, id(block) in in_slots))

    def _helper(self, callee: str, kept: tuple[str, ...], reports: bool) -> str:
        if code := self._helpers.get((callee, kept, reports)):
            return code
        code = self._helpers[callee, kept, reports] = self._codes.make(f"{callee} keeping", " %s" * len(kept))
        kinds = parameter_kinds(callee)
        parameters = [str(number) for number in range(1, len(kinds) + 1)]
        called = call(callee, map(argument, parameters, kinds))
        body = [assign(name, argument(name)) for name in kept]
        if reports:
            self._value = self._value or self._variable(f"{INTERNAL}value", "")
            body = [assign(self._value, called), *body, Block("procedures_return", {"VALUE": read(self._value)})]
        self._target.scripts.append(definition(code, [*parameters, *kept], body if reports else [called, *body]))
        return code


def _statements(stack: list[Block]) -> list[list[Block]]:
    """Each with the blocks in its slots, and a loop with all that it holds, which may run again."""
    found: list[list[Block]] = []
    for block in stack:
        if block.opcode in LOOPS or not block.stacks:
            found.append(list(block.walk()))
        else:
            found.append(list(replace(block, stacks={}).walk()))
            found += (each for inner in block.stacks.values() for each in _statements(inner))
    return found


def _read_before_set(stack: list[Block], names: set[str], already_set: set[str]) -> dict[str, None]:
    """These would still have their values from an earlier call."""
    found: dict[str, None] = {}
    for block in stack:
        for each in replace(block, stacks={}).walk():
            name = each.fields.get("VARIABLE", "")
            if name in names and name not in already_set and each.opcode != "data_setvariableto":
                found[name] = None
        if block.opcode == "data_setvariableto":
            already_set.add(block.fields.get("VARIABLE", ""))
        for inner in block.stacks.values():
            found |= _read_before_set(inner, names, set(already_set))
    return found
