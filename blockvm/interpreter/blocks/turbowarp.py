"""TurboWarp's own blocks, and its pointer lock extension."""

from blockvm.compilable import compilable
from blockvm.interpreter.blocks.slots import Menu, menu
from blockvm.interpreter.blocks.table import block
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, to_value

BUTTONS = Menu("mouse button", ("0", "1", "2"))
SWITCH = Menu("switch", ("true", "false"))


@block("tw_getLastKeyPressed")
def last_key_pressed(sprite: Sprite) -> Value:
    return to_value(sprite.runtime.keyboard.last_pressed)


@block("tw_getButtonIsDown", MOUSE_BUTTON=menu(BUTTONS, "tw_menu_mouseButton", "mouseButton"))
def mouse_button_down(sprite: Sprite, button: float) -> bool:
    return button in sprite.runtime.mouse.buttons


@block("pointerlock_setLocked", enabled=menu(SWITCH, "pointerlock_menu_enabled", "enabled"))
def set_pointer_lock(sprite: Sprite, enabled: str) -> None:
    sprite.runtime.mouse.want_lock(enabled.lower() == "true")


@block("pointerlock_isLocked")
@compilable
def pointer_locked(sprite: Sprite) -> bool:
    return sprite.runtime.mouse.is_locked
