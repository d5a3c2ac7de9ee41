"""The blocks that the .blk language adds to Scratch's. `desugaring/` turns most of them into Scratch's own."""

from blockvm.interpreter.blocks.slots import LIST, STACK, Menu, field, number, text
from blockvm.interpreter.blocks.table import Shape, block, declare
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import from_units

PREFIX = "blk_"
LOCAL, FOR, FOR_IN, BREAK, CONTINUE = "blk_local", "blk_for", "blk_for_in", "blk_break", "blk_continue"
CONSTANT, MIN, MAX, LOG, BREAKPOINT = "blk_constant", "blk_min", "blk_max", "blk_log", "blk_breakpoint"
CHANGE_ITEM = "blk_change_item"
NEW_NAME = field(Menu("local"))

declare(LOCAL, Shape.STACK, NAME=NEW_NAME, VALUE=text("0"))
declare(FOR, Shape.STACK, NAME=NEW_NAME, FROM=number(1), TO=number(10), STEP=number(1), SUBSTACK=STACK)
declare(FOR_IN, Shape.STACK, NAME=NEW_NAME, ITEMS=text(), SUBSTACK=STACK)
declare(BREAK, Shape.CAP)
declare(CONTINUE, Shape.CAP)
declare(CHANGE_ITEM, Shape.STACK, LIST=LIST, INDEX=number(1), OPERATOR=field(Menu("operator")), VALUE=number(1))
declare(CONSTANT, Shape.REPORTER, NAME=field(Menu("constant")), VALUE=text())
declare(MIN, Shape.REPORTER, NUM1=number(), NUM2=number())
declare(MAX, Shape.REPORTER, NUM1=number(), NUM2=number())


@block(LOG, MESSAGE=text("Hello!"))
def write_log(sprite: Sprite, message: str) -> None:
    if sprite.runtime.on_log:
        sprite.runtime.on_log(sprite.family.name, from_units(message))


@block(BREAKPOINT)
def debug_break(sprite: Sprite) -> None:
    if sprite.runtime.on_breakpoint:
        sprite.runtime.on_breakpoint()
