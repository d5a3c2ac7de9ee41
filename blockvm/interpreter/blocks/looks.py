"""Looks blocks."""

from math import inf

from blockvm.arithmetic import round_half_up
from blockvm.compilable import compilable
from blockvm.interpreter.blocks.slots import Menu, field, menu, number, text
from blockvm.interpreter.blocks.table import block, obsolete
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Sleep, Steps, Thread
from blockvm.interpreter.values import Value, number_or_nan, to_text
from blockvm.stage.drawable import EFFECTS

COSTUME = menu(Menu("costume", offers="costume"), "looks_costume", "COSTUME")
BACKDROPS = Menu("backdrop", ("next backdrop", "previous backdrop", "random backdrop"), offers="backdrop")
BACKDROP = menu(BACKDROPS, "looks_backdrops", "BACKDROP")
EFFECT = field(Menu("effect", tuple(effect.upper() for effect in EFFECTS)))
NUMBER_OR_NAME = field(Menu("number or name", ("number", "name")))


@block("looks_sayforsecs", MESSAGE=text("Hello!"), SECS=number(2))
def say_for(sprite: Sprite, message: Value, seconds: float) -> Sleep:
    sprite.speak(message)
    return (yield from _show_bubble_for(sprite, seconds))


@block("looks_say", MESSAGE=text("Hello!"))
def say(sprite: Sprite, message: Value) -> None:
    sprite.speak(message)


@block("looks_thinkforsecs", MESSAGE=text("Hmm..."), SECS=number(2))
def think_for(sprite: Sprite, message: Value, seconds: float) -> Sleep:
    sprite.speak(message, thought=True)
    return (yield from _show_bubble_for(sprite, seconds))


@block("looks_think", MESSAGE=text("Hmm..."))
def think(sprite: Sprite, message: Value) -> None:
    sprite.speak(message, thought=True)


@block("looks_switchcostumeto", COSTUME=COSTUME)
@compilable
def switch_costume(sprite: Sprite, costume: Value) -> None:
    _select_costume(sprite, costume, "costume")


@block("looks_nextcostume")
@compilable
def next_costume(sprite: Sprite) -> None:
    sprite.set_costume(sprite.costume_index + 1)


@block("looks_switchbackdropto", BACKDROP=BACKDROP)
def switch_backdrop(sprite: Sprite, backdrop: Value) -> None:
    _switch_backdrop(sprite.runtime.stage, backdrop)


@block("looks_switchbackdroptoandwait", BACKDROP=BACKDROP)
def switch_backdrop_and_wait(sprite: Sprite, backdrop: Value) -> Steps:
    yield from sprite.scheduler.wait_for(_switch_backdrop(sprite.runtime.stage, backdrop))


@block("looks_nextbackdrop")
def next_backdrop(sprite: Sprite) -> None:
    stage = sprite.runtime.stage
    _switch_backdrop(stage, stage.costume_index + 2.0)


@block("looks_changesizeby", CHANGE=number(10))
@compilable
def change_size(sprite: Sprite, amount: float) -> None:
    sprite.resize(sprite.size + amount)


@block("looks_setsizeto", SIZE=number(100))
@compilable
def set_size(sprite: Sprite, percent: float) -> None:
    sprite.resize(percent)


@block("looks_changeeffectby", EFFECT=EFFECT, CHANGE=number(25))
def change_effect(sprite: Sprite, effect: str, amount: float) -> None:
    if effect.lower() in EFFECTS:
        change_numbered_effect(sprite, EFFECTS.index(effect.lower()), amount)


@compilable
def change_numbered_effect(sprite: Sprite, effect: int, amount: float) -> None:
    sprite.set_effect(effect, sprite.effects[effect] + amount)


@block("looks_seteffectto", EFFECT=EFFECT, VALUE=number(0))
def set_effect(sprite: Sprite, effect: str, amount: float) -> None:
    if effect.lower() in EFFECTS:
        set_numbered_effect(sprite, EFFECTS.index(effect.lower()), amount)


@compilable
def set_numbered_effect(sprite: Sprite, effect: int, amount: float) -> None:
    sprite.set_effect(effect, amount)


@block("looks_cleargraphiceffects")
@compilable
def clear_effects(sprite: Sprite) -> None:
    sprite.clear_effects()


@block("looks_show")
@compilable
def show(sprite: Sprite) -> None:
    sprite.set_visible(True)


@block("looks_hide")
@compilable
def hide(sprite: Sprite) -> None:
    sprite.set_visible(False)


@block("looks_gotofrontback", FRONT_BACK=field(Menu("front or back", ("front", "back"))))
@compilable
def go_to_layer(sprite: Sprite, layer: str) -> None:
    sprite.move_layers(inf if layer == "front" else -inf)


@block(
    "looks_goforwardbackwardlayers",
    FORWARD_BACKWARD=field(Menu("forward or backward", ("forward", "backward"))),
    NUM=number(1, "math_integer"),
)
@compilable
def go_layers(sprite: Sprite, way: str, layers: float) -> None:
    sprite.move_layers(layers if way == "forward" else -layers)


@block("looks_costumenumbername", NUMBER_NAME=NUMBER_OR_NAME)
@compilable
def costume(sprite: Sprite, detail: str) -> Value:
    return costume_position(sprite) if detail == "number" else sprite.costume_name


@compilable
def costume_position(sprite: Sprite) -> float:
    return sprite.costume_index + 1.0


@block("looks_backdropnumbername", NUMBER_NAME=NUMBER_OR_NAME)
@compilable
def backdrop(sprite: Sprite, detail: str) -> Value:
    return costume(sprite.runtime.stage, detail)


@block("looks_size")
@compilable
def size(sprite: Sprite) -> float:
    return round_half_up(sprite.size)


obsolete("looks_hideallsprites")
obsolete("looks_changestretchby", CHANGE=number(10))
obsolete("looks_setstretchto", STRETCH=number(100))


def _show_bubble_for(sprite: Sprite, seconds: float) -> Sleep:
    """Sleeps, and then closes the sprite's bubble unless another has replaced it."""
    thread, bubble = sprite.scheduler.current, sprite.bubble

    def time_is_up() -> None:
        if sprite.bubble is bubble:
            sprite.speak("")
        sprite.scheduler.wake(thread)

    sprite.runtime.clock.after(seconds * 1000, time_is_up)
    return sprite.scheduler.sleep()


@compilable
def _select_costume(sprite: Sprite, choice: Value, noun: str) -> None:
    """A number is a position. Text is a name, or failing that a position, or failing that a menu option."""
    if type(choice) is float:
        sprite.set_costume(choice - 1)
    elif (index := sprite.family.costume_indexes.get(to_text(choice), -1)) >= 0:
        sprite.set_costume(index)
    elif (position := number_or_nan(choice)) == position:
        sprite.set_costume(position - 1)
    elif len(option := to_text(choice)) > len(noun):
        _select_by_option(sprite, option, noun)


def _select_by_option(sprite: Sprite, option: str, noun: str) -> None:
    count = len(sprite.family.costumes)
    if option == f"next {noun}":
        sprite.set_costume(sprite.costume_index + 1)
    elif option == f"previous {noun}":
        sprite.set_costume(sprite.costume_index - 1)
    elif option == "random backdrop" and noun == "backdrop" and count > 1:
        other = int(sprite.runtime.random() * (count - 1))
        sprite.set_costume(other + (other >= sprite.costume_index))


def _switch_backdrop(stage: Sprite, choice: Value) -> list[Thread]:
    _select_costume(stage, choice, "backdrop")
    return stage.runtime.fire("event_whenbackdropswitchesto", stage.costume_name)
