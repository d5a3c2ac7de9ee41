"""Specialises blocks whose slots hold constants, so that names and options are looked up once."""

from collections.abc import Callable

from blockvm.interpreter.blocks import data, looks, motion, operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.runtime.devices import key_meant_by
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.values import looks_whole, to_text
from blockvm.stage.drawable import EFFECTS

POSITION_VARIANTS: dict[object, Callable[..., object]] = {
    motion.go_to: motion.go_to_position,
    motion.point_towards: motion.point_at,
    sensing.distance_to: sensing.distance_between,
}
"""For each block that takes the name of a sprite or the mouse, a variant that takes the object itself."""


def specialised(application: ir.Apply, runtime: Runtime, caller: ir.Target) -> ir.Apply:
    function = application.behaviour.function
    match function, application.arguments:
        case operators.pick_random, [ir.Constant(start), ir.Constant(end)] as ends:
            return ir.apply(operators.random_between, *ends, ir.Constant(looks_whole(start) and looks_whole(end)))
        case data.item_of | data.delete_of | data.replace_item, [ir.Constant("last"), items, *item]:
            if not any(map(ir.makes_call, item)):
                return ir.apply(function, ir.apply(data.length_of_list, items), items, *item)
        case data.item_of | data.delete_of, [ir.Constant("random" | "any"), items]:
            return ir.apply(function, ir.apply(data.random_position, ir.apply(data.length_of_list, items)), items)
        case looks.costume, [ir.Constant("number")]:
            return ir.apply(looks.costume_position)
        case looks.set_effect | looks.change_effect, [ir.Constant(str(name)), amount] if name.lower() in EFFECTS:
            numbered = looks.set_numbered_effect if function is looks.set_effect else looks.change_numbered_effect
            return ir.apply(numbered, ir.Resolved(EFFECTS.index(name.lower())), amount)
        case sensing.touching, [ir.Constant("_mouse_")]:
            return ir.apply(sensing.touching_mouse)
        case sensing.touching, [ir.Constant(name)] if to_text(name) in runtime.sprites:
            return ir.apply(sensing.touching_family, ir.Resolved(runtime.sprites[to_text(name)]))
        case sensing.key_pressed, [ir.Constant(key)] if key != "any":
            return ir.apply(sensing.is_key_held, ir.Resolved(key_meant_by(key)), ir.Resolved(runtime.keyboard.held))
        case _, [ir.Constant(name)] if function in POSITION_VARIANTS and name != "_random_":
            if position := runtime.position_called(to_text(name)):
                return ir.apply(POSITION_VARIANTS[function], ir.Resolved(position))
        case sensing.property_of, [ir.Constant(str(name)), ir.Constant(str(owner))] if owner != "_stage_":
            other = runtime.sprites.get(owner)
            if other and name in sensing.PLAIN_PROPERTIES:
                return ir.apply(sensing.PLAIN_PROPERTIES[name], ir.Resolved(other))
            # Machine code may be holding the variables of its own sprite in registers.
            variables = other.variables if other and other.family.name != caller.source.name else {}
            if name in variables and name not in sensing.SPRITE_PROPERTIES:
                return ir.apply(sensing.value_of, ir.Resolved(variables[name]))
    return application
