"""Drops the distinctions in a Scratch file that change nothing, and that the text would need marks or quotes for."""

from blockvm.interpreter.blocks.table import slots_of
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Project
from blockvm.tools.language.characters import NUMBER


def simplify(project: Project) -> None:
    """A number and its text differ only where they choose a costume, a sound or a key."""
    blocks = [block for target in project.targets for block in target.blocks()]
    asset_names = {asset.name for target in project.targets for asset in target.assets()}
    computes_keys = any(isinstance(block.inputs.get("KEY_OPTION"), Block) for block in blocks)
    for block in blocks:
        slots = slots_of(block.opcode)
        for name, value in block.inputs.items():
            is_plain_slot = block.opcode == "procedures_call" or (name in slots and not slots[name].menu)
            if isinstance(value, float) and is_plain_slot and NUMBER.fullmatch(text := to_text(value)):
                is_safe = block.opcode in ("operator_equals", "operator_lt", "operator_gt") or not (
                    computes_keys or text in asset_names
                )
                # The text of -0 is "0", and `pick random` looks for a point in the text of 1.5e+21.
                if is_safe and "e" not in text and repr(value) != "-0.0":
                    block.inputs[name] = text
        # Scratch ignores the letter case of an effect's name.
        if "EFFECT" in slots and (menu := slots["EFFECT"].menu) and (effect := block.fields.get("EFFECT", "").upper()):
            block.fields |= {"EFFECT": effect} if effect in menu.options else {}
