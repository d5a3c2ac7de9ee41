"""Variables and lists blocks. A list is a plain Python list, which stays the same object for its whole life."""

from math import isfinite

from blockvm import limits
from blockvm.arithmetic import floor
from blockvm.compilable import compilable
from blockvm.interpreter.blocks.operators import check_length
from blockvm.interpreter.blocks.slots import LIST, VARIABLE, number, text
from blockvm.interpreter.blocks.table import Shape, block, declare
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import (
    Value,
    compare,
    equals_word,
    is_text,
    number_or_nan,
    parse_number,
    to_number,
    to_text,
)

INDEX = number(1, "math_integer")
ITEM = text("thing")

declare("data_variable", Shape.REPORTER, VARIABLE=VARIABLE)
declare("data_setvariableto", Shape.STACK, VARIABLE=VARIABLE, VALUE=text("0"))
declare("data_changevariableby", Shape.STACK, VARIABLE=VARIABLE, VALUE=number(1))


@block("data_showvariable", VARIABLE=VARIABLE)
def show_variable(sprite: Sprite, name: str) -> None:
    sprite.runtime.monitor_of_variable(sprite, name).visible = True


@block("data_hidevariable", VARIABLE=VARIABLE)
def hide_variable(sprite: Sprite, name: str) -> None:
    sprite.runtime.monitor_of_variable(sprite, name).visible = False


@block("data_listcontents", LIST=LIST)
@compilable
def contents(items: list[Value]) -> str:
    for item in items:
        if not is_text(item) or len(to_text(item)) != 1:
            return join_all(items, " ")
    return join_all(items, "")


def join_all(items: list[Value], separator: str) -> str:
    texts = [to_text(item) for item in items]
    check_length(sum(map(len, texts)) + len(separator) * (len(texts) - 1))
    return separator.join(texts)


@block("data_addtolist", ITEM=ITEM, LIST=LIST)
@compilable
def add_to(item: Value, items: list[Value]) -> None:
    if len(items) < limits.LIST_ITEMS:
        items.append(item)


@block("data_deleteoflist", INDEX=INDEX, LIST=LIST)
@compilable
def delete_of(sprite: Sprite, index: Value, items: list[Value]) -> None:
    if index == "all":
        items.clear()
    elif position := position_in(sprite, index, len(items)):
        del items[position - 1]


@block("data_deletealloflist", LIST=LIST)
@compilable
def delete_all_of(items: list[Value]) -> None:
    items.clear()


@block("data_insertatlist", ITEM=ITEM, INDEX=INDEX, LIST=LIST)
@compilable
def insert_at(sprite: Sprite, item: Value, index: Value, items: list[Value]) -> None:
    if 0 < (position := position_in(sprite, index, len(items) + 1)) <= limits.LIST_ITEMS:
        items.insert(position - 1, item)
        if len(items) > limits.LIST_ITEMS:
            del items[len(items) - 1]


@block("data_replaceitemoflist", INDEX=INDEX, LIST=LIST, ITEM=ITEM)
@compilable
def replace_item(sprite: Sprite, index: Value, items: list[Value], item: Value) -> None:
    if position := position_in(sprite, index, len(items)):
        items[position - 1] = item


@block("data_itemoflist", INDEX=INDEX, LIST=LIST)
@compilable
def item_of(sprite: Sprite, index: Value, items: list[Value]) -> Value:
    position = position_in(sprite, index, len(items))
    return items[position - 1] if position else ""


@block("data_itemnumoflist", ITEM=ITEM, LIST=LIST)
@compilable
def item_number(item: Value, items: list[Value]) -> float:
    number = number_or_nan(item)
    # The first two loops are fast paths of `compare`, for numbers and for words.
    if isfinite(number) and type(item) is not bool:
        for position, candidate in enumerate(items, 1):
            if (parse_number(candidate) if type(candidate) is str else float(candidate)) == number:
                return float(position)
    elif number != number:
        word = to_text(item).lower()
        for position, candidate in enumerate(items, 1):
            if candidate.lower() == word if type(candidate) is str else equals_word(candidate, word):
                return float(position)
    else:
        for position, candidate in enumerate(items, 1):
            if compare(candidate, item) == 0:
                return float(position)
    return 0.0


@block("data_lengthoflist", LIST=LIST)
@compilable
def length_of_list(items: list[Value]) -> float:
    return float(len(items))


@block("data_listcontainsitem", LIST=LIST, ITEM=ITEM)
@compilable
def list_contains(items: list[Value], item: Value) -> bool:
    return item_number(item, items) > 0


@block("data_showlist", LIST=LIST)
def show_list(sprite: Sprite, name: str) -> None:
    sprite.runtime.monitor_of_list(sprite, name).visible = True


@block("data_hidelist", LIST=LIST)
def hide_list(sprite: Sprite, name: str) -> None:
    sprite.runtime.monitor_of_list(sprite, name).visible = False


@compilable
def position_in(sprite: Sprite, index: Value, length: int) -> int:
    """The 1-based position that an index means in a list of this length, or 0 if it is invalid."""
    if type(index) is str:
        if index == "last":
            return length
        if index in ("random", "any"):
            return int(random_position(sprite, length))
    number = to_number(index)
    return int(number) if 1 <= number < length + 1 else 0


@compilable
def random_position(sprite: Sprite, length: float) -> float:
    return 1 + floor(sprite.runtime.random() * length) if length > 0 else 0.0
