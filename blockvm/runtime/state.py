"""A running project's state as plain data, with every value as the text that Scratch would show."""

from typing import Any

from blockvm.runtime.runtime import Runtime
from blockvm.runtime.sprite import Sprite
from blockvm.values import from_units, to_text


def state_of(runtime: Runtime) -> dict[str, Any]:
    return {"frame": runtime.clock.frame, "targets": [_sprite_state(sprite) for sprite in runtime.layers]}


def _sprite_state(sprite: Sprite) -> dict[str, Any]:
    state: dict[str, Any] = {"name": sprite.family.name, "costume": sprite.costume_index + 1}
    if not sprite.is_stage:
        state |= {"clone": sprite.is_clone, "x": sprite.x, "y": sprite.y}
        state |= {"direction": sprite.direction, "size": sprite.size, "visible": sprite.visible}
    state["variables"] = {name: from_units(to_text(variable.value)) for name, variable in sprite.variables.items()}
    state["lists"] = {name: [from_units(to_text(item)) for item in items] for name, items in sprite.lists.items()}
    return state
