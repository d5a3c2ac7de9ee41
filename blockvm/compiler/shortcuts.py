"""What some blocks come down to once their slots are known to be constant, so that no call looks up a name again."""

from collections.abc import Callable

from blockvm.blocks import looks, operators, sensing
from blockvm.compiler import ir
from blockvm.runtime.devices import key_meant_by
from blockvm.runtime.runtime import Runtime
from blockvm.values import Value, looks_whole, to_text


def shortcut_for(application: ir.Apply, runtime: Runtime, user: ir.Target) -> ir.Apply | None:
    constants = [each.value for each in application.arguments if isinstance(each, ir.Constant)]
    find = _FINDERS.get(application.behaviour.function)
    return find(runtime, user, *constants) if find and len(constants) == len(application.arguments) else None


def _random(runtime: Runtime, user: ir.Target, start: Value, end: Value) -> ir.Apply:
    whole = looks_whole(start) and looks_whole(end)
    return ir.apply(operators.random_between, *map(ir.Constant, (start, end, whole)))


def _key(runtime: Runtime, user: ir.Target, key: Value) -> ir.Apply | None:
    if key == "any":
        return None
    return ir.apply(sensing.is_among, ir.Known(key_meant_by(key)), ir.Known(runtime.keyboard.held))


def _distance(runtime: Runtime, user: ir.Target, name: Value) -> ir.Apply | None:
    thing = runtime.thing_called(to_text(name))
    return ir.apply(sensing.distance_between, ir.Known(thing)) if thing else None


def _property(runtime: Runtime, user: ir.Target, name: Value, owner: Value) -> ir.Apply | None:
    other = runtime.sprites.get(to_text(owner))
    if other is None or owner == "_stage_":
        return None
    if name in sensing.SPRITE_PROPERTIES:
        read = sensing.PLAIN_PROPERTIES.get(to_text(name))
        return read and ir.apply(read, ir.Known(other))
    # Machine code may be holding the variables of its own sprite in registers.
    if name in other.variables and other.family.name != user.source.name:
        return ir.apply(sensing.value_of, ir.Known(other.variables[to_text(name)]))
    return None


def _costume(runtime: Runtime, user: ir.Target, detail: Value) -> ir.Apply | None:
    return ir.apply(looks.costume_position) if detail == "number" else None


_FINDERS: dict[object, Callable[..., ir.Apply | None]] = {
    operators.pick_random: _random,
    sensing.key_pressed: _key,
    sensing.distance_to: _distance,
    sensing.property_of: _property,
    looks.costume: _costume,
}
