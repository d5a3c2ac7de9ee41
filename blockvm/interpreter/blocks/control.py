"""Control blocks."""

from blockvm.interpreter.blocks.slots import CONDITION, STACK, VARIABLE, Menu, field, menu, number
from blockvm.interpreter.blocks.table import Shape, block, declare
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import IDLE, EndOfScript, Steps

STOP_OPTIONS = Menu("stop", ("all", "this script", "other scripts in sprite", "other scripts in stage"))
ORIGINALS = Menu("original", ("_myself_",), offers="sprite")


@block("control_wait", DURATION=number(1, "math_positive_number"))
def wait(sprite: Sprite, seconds: float) -> Steps:
    clock = sprite.runtime.clock
    began = clock.now
    sprite.scheduler.redraw = True
    yield None
    while clock.now - began < 1000 * seconds:
        yield IDLE


declare("control_repeat", Shape.STACK, TIMES=number(10, "math_whole_number"), SUBSTACK=STACK)
declare("control_forever", Shape.CAP, SUBSTACK=STACK)
declare("control_if", Shape.STACK, CONDITION=CONDITION, SUBSTACK=STACK)
declare("control_if_else", Shape.STACK, CONDITION=CONDITION, SUBSTACK=STACK, SUBSTACK2=STACK)
declare("control_wait_until", Shape.STACK, CONDITION=CONDITION)
declare("control_repeat_until", Shape.STACK, CONDITION=CONDITION, SUBSTACK=STACK)
declare("control_start_as_clone", Shape.HAT)
declare("control_while", Shape.STACK, hidden=True, CONDITION=CONDITION, SUBSTACK=STACK)
declare("control_all_at_once", Shape.STACK, hidden=True, SUBSTACK=STACK)
declare(
    "control_for_each",
    Shape.STACK,
    hidden=True,
    VARIABLE=VARIABLE,
    VALUE=number(10, "math_whole_number"),
    SUBSTACK=STACK,
)


@block("control_stop", Shape.CAP, STOP_OPTION=field(STOP_OPTIONS))
def stop(sprite: Sprite, what: str) -> None:
    """`stop this script` never gets here: the compiler makes it a return."""
    if what == "all":
        sprite.runtime.stop_all()
        raise EndOfScript
    if what in ("other scripts in sprite", "other scripts in stage"):
        sprite.runtime.stop_scripts(sprite, spared=sprite.scheduler.current)


@block("control_create_clone_of", CLONE_OPTION=menu(ORIGINALS, "control_create_clone_of_menu", "CLONE_OPTION"))
def create_clone(sprite: Sprite, original: str) -> None:
    if parent := sprite if original == "_myself_" else sprite.runtime.sprites.get(original):
        sprite.runtime.add_clone(parent)


@block("control_delete_this_clone", Shape.CAP)
def delete_this_clone(sprite: Sprite) -> None:
    if sprite.is_clone:
        sprite.runtime.remove_clone(sprite)
        raise EndOfScript


@block("control_get_counter", hidden=True)
def counter(sprite: Sprite) -> float:
    return sprite.runtime.counter


@block("control_incr_counter", hidden=True)
def increment_counter(sprite: Sprite) -> None:
    sprite.runtime.counter += 1


@block("control_clear_counter", hidden=True)
def clear_counter(sprite: Sprite) -> None:
    sprite.runtime.counter = 0.0
