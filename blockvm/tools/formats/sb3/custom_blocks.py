"""Custom blocks, which Scratch describes in mutations and whose arguments it matches by id.

A call that was copied from another sprite can hold ids that the definition lacks. The editor shows such an argument,
but the definition never gets it. The model keeps it as the input "unused0", "unused1" and so on.
"""

import json
from typing import Any

from blockvm.interpreter.values import to_text
from blockvm.model import Block, Script, Signature, Target, parameter_kinds, usual_defaults
from blockvm.tools.formats.sb3.archive import parse_json
from blockvm.tools.formats.sb3.records import Json, MalformedError, Record, expect, expect_literal, json_value
from blockvm.translation import tr

_UNUSED = "unused"


def mutation_of(saved: Record) -> Record:
    return Record(saved.values.get("mutation"), f"{saved.what}/mutation")


def argument_ids(mutation: Record) -> list[str]:
    return _texts(mutation, "argumentids")


def read_signature(mutation: Record) -> Signature:
    code, parameters = mutation.require("proccode", str), _texts(mutation, "argumentnames")
    defaults = usual_defaults(code, len(parameters))
    for index, default in enumerate(_embedded_list(mutation, "argumentdefaults")[: len(parameters)]):
        if isinstance(default, str | float | bool):
            defaults[index] = default
    return Signature(code, parameters, defaults, mutation.values.get("warp") in (True, "true"))


def read_arguments(call: Record, defined_ids: list[str] | None) -> Json:
    """The inputs of a call, by the model's names."""
    inputs: Json = call.get("inputs", dict, {})
    if defined_ids is None:
        defined_ids = argument_ids(mutation_of(call))
    arguments = {str(index): inputs[id] for index, id in enumerate(defined_ids) if id in inputs}
    if strays := inputs.keys() - defined_ids:
        own_ids = argument_ids(mutation_of(call))
        arguments |= {f"{_UNUSED}{index}": inputs[id] for index, id in enumerate(own_ids) if id in strays}
    return arguments


def mend_harmless_arguments(target: Target, calls: list[Block]) -> None:
    """Passes an unused argument after all if its definition never reads it, as a block that is only a remark does."""
    defined = target.definitions()
    unread: dict[str, list[int]] = {}
    for call in calls:
        if call.signature and call.signature.code in defined and not all(map(str.isdigit, call.inputs)):
            if (code := call.signature.code) not in unread:
                unread[code] = _unread_parameters(defined[code])
            for index in unread[code]:
                if f"{_UNUSED}{index}" in call.inputs and str(index) not in call.inputs:
                    call.inputs[str(index)] = call.inputs.pop(f"{_UNUSED}{index}")


def _unread_parameters(script: Script) -> list[int]:
    assert script.defines
    read = {inner.fields.get("VALUE") for block in script.blocks for inner in block.walk()}
    return [index for index, name in enumerate(script.defines.parameters) if name not in read]


def argument_id(input_name: str) -> str:
    return f"argument{input_name}" if input_name.isdigit() else input_name


def call_mutation(call: Block, code: str, definition: Signature | None) -> Json:
    count = max(len(parameter_kinds(code)), len(definition.parameters) if definition else len(call.inputs))
    names = [f"{_UNUSED}{index}" if f"{_UNUSED}{index}" in call.inputs else str(index) for index in range(count)]
    return _mutation(code, names, definition is not None and definition.no_refresh)


def prototype_mutation(signature: Signature) -> Json:
    count = len(signature.parameters)
    defaults = signature.defaults or usual_defaults(signature.code, count)
    return _mutation(signature.code, list(map(str, range(count))), signature.no_refresh) | {
        "argumentnames": json.dumps(signature.parameters),
        "argumentdefaults": json.dumps(list(map(json_value, defaults))),
    }


def _mutation(code: str, input_names: list[str], no_refresh: bool) -> Json:
    ids = json.dumps(list(map(argument_id, input_names)))
    return {"tagName": "mutation", "children": [], "proccode": code, "argumentids": ids, "warp": json.dumps(no_refresh)}


def _embedded_list(mutation: Record, key: str) -> list[Any]:
    """A mutation holds its lists as JSON inside text."""
    what = f"{mutation.what}/{key}"
    try:
        return expect(parse_json(mutation.get(key, str, "[]")), list, what)
    except ValueError as error:
        raise MalformedError(tr("{what} is not valid JSON: {error}", what=what, error=error)) from None


def _texts(mutation: Record, key: str) -> list[str]:
    return [to_text(expect_literal(value, f"{mutation.what}/{key}")) for value in _embedded_list(mutation, key)]
