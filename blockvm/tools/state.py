"""A running project's state as plain data, with every value as the text that Scratch would show."""

import json
from math import isfinite
from typing import Any

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, from_units, to_text
from blockvm.translation import titled


def state_file(runtime: Runtime, said: list[tuple[str, str]]) -> bytes:
    # A list can hold one long text many times at no cost, until it is written out.
    lists = [items for sprite in runtime.layers for items in sprite.lists.values()]
    lists += [[variable.value for variable in sprite.variables.values()] for sprite in runtime.layers]
    lists.append([text for _, text in said])
    if sum(map(_letters_in, lists)) > limits.STATE_LETTERS:
        raise ProjectError(
            Diagnostic(
                titled(
                    "state-too-large",
                    "the state has more than {limit:,} letters, which is the limit",
                    limit=limits.STATE_LETTERS,
                )
            )
        )
    return json.dumps(state_of(runtime) | {"said": said}).encode()


def state_of(runtime: Runtime) -> dict[str, Any]:
    return {"frame": runtime.clock.frame, "targets": [_sprite_state(sprite) for sprite in runtime.layers]}


def _letters_in(items: list[Value]) -> int:
    return sum(len(item) if type(item) is str else 1 for item in items) if str in map(type, items) else len(items)


def _texts_of(items: list[Value], runtime: Runtime) -> list[str]:
    texts = map(runtime.scene.kernels.fastest(to_text), items)
    return [*map(from_units, texts)] if str in map(type, items) else [*texts]


def _sprite_state(sprite: Sprite) -> dict[str, Any]:
    state: dict[str, Any] = {"name": sprite.family.name, "costume": sprite.costume_index + 1}
    if not sprite.is_stage:
        pose = {"x": sprite.x, "y": sprite.y, "direction": sprite.direction, "size": sprite.size}
        # JSON has no number for Infinity.
        pose_in_json = {name: number if isfinite(number) else None for name, number in pose.items()}
        state |= {"clone": sprite.is_clone, **pose_in_json, "visible": sprite.visible}
    state["variables"] = {name: from_units(to_text(sprite.variables[name].value)) for name in sprite.variable_names()}
    state["lists"] = {name: _texts_of(items, sprite.runtime) for name, items in sprite.lists.items()}
    return state
