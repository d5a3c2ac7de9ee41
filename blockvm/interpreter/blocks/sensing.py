"""Sensing blocks."""

from datetime import UTC, datetime
from math import sqrt
from string import ascii_lowercase, digits

from blockvm.compilable import compilable
from blockvm.interpreter.blocks.looks import costume_position
from blockvm.interpreter.blocks.slots import Menu, color, field, menu, text
from blockvm.interpreter.blocks.table import Shape, block, declare
from blockvm.interpreter.runtime.devices import TURBOWARP_KEYS, key_meant_by
from blockvm.interpreter.runtime.sprite import Sprite, Variable
from blockvm.interpreter.runtime.thread import Sleep
from blockvm.interpreter.values import Color, Value
from blockvm.stage.drawable import Position
from blockvm.stage.pen.colors import color_bits

ARROWS = ("up arrow", "down arrow", "right arrow", "left arrow")
KEYS = Menu("key", ("space", *ARROWS, "any", *ascii_lowercase, *digits, *TURBOWARP_KEYS))
TOUCHABLES = Menu("touchable", ("_mouse_", "_edge_"), offers="sprite")
DISTANCE_TARGETS = Menu("landmark", ("_mouse_",), offers="sprite")
OWNERS = Menu("owner", ("_stage_",), offers="sprite")
SPRITE_PROPERTIES = ("x position", "y position", "direction", "costume #", "costume name", "size", "volume")
STAGE_PROPERTIES = ("backdrop #", "background #", "backdrop name", "volume")
PROPERTIES = Menu("property", (*SPRITE_PROPERTIES, "backdrop #", "backdrop name"), offers="variable")
DATE_PARTS = Menu("date part", ("YEAR", "MONTH", "DATE", "DAYOFWEEK", "HOUR", "MINUTE", "SECOND"))
YEAR_2000 = 1000 * datetime(2000, 1, 1, tzinfo=UTC).timestamp()
MISSING_DISTANCE = 10000.0
"""What Scratch reports as the distance to a sprite that does not exist."""


@compilable
def touching_edge(sprite: Sprite) -> bool:
    return sprite.overhang() > 0 and (
        not sprite.visible or sprite.fence.overhang(*sprite.runtime.scene.senses.bounds(sprite)) > 0
    )


@compilable
def touching_mouse(sprite: Sprite) -> bool:
    return sprite.runtime.scene.senses.touching_point(sprite, sprite.runtime.mouse.x, sprite.runtime.mouse.y)


@compilable
def touching_family(sprite: Sprite, other: Sprite) -> bool:
    """Whether the sprite touches the other or one of its clones."""
    return sprite.visible and sprite.runtime.scene.senses.touching_any(sprite, other.family.members)


@block(
    "sensing_touchingobject",
    choices={"_edge_": touching_edge},
    TOUCHINGOBJECTMENU=menu(TOUCHABLES, "sensing_touchingobjectmenu", "TOUCHINGOBJECTMENU"),
)
@compilable
def touching(sprite: Sprite, thing: str) -> bool:
    if thing == "_mouse_":
        return touching_mouse(sprite)
    if thing == "_edge_":
        return touching_edge(sprite)
    other = sprite.runtime.sprites.get(thing)
    return other is not None and touching_family(sprite, other)


@block("sensing_touchingcolor", COLOR=color())
@compilable
def touching_color(sprite: Sprite, color: Color) -> bool:
    return sprite.runtime.scene.senses.touching_color(sprite, color_bits(color) & 0xFFFFFF, -1)


@block("sensing_coloristouchingcolor", COLOR=color(), COLOR2=color("#0000ff"))
@compilable
def color_is_touching(sprite: Sprite, own: Color, other: Color) -> bool:
    return sprite.runtime.scene.senses.touching_color(sprite, color_bits(other) & 0xFFFFFF, color_bits(own) & 0xFFFFFF)


@block("sensing_distanceto", DISTANCETOMENU=menu(DISTANCE_TARGETS, "sensing_distancetomenu", "DISTANCETOMENU"))
@compilable
def distance_to(sprite: Sprite, thing: str) -> float:
    other = sprite.runtime.position_called(thing)
    return distance_between(sprite, other) if other else MISSING_DISTANCE


@compilable
def distance_between(sprite: Sprite, other: Position) -> float:
    dx, dy = sprite.x - other.x, sprite.y - other.y
    return MISSING_DISTANCE if sprite.is_stage else sqrt(dx * dx + dy * dy)


@block("sensing_askandwait", QUESTION=text("What's your name?"))
def ask(sprite: Sprite, question: str) -> Sleep:
    sprite.runtime.questions.ask(sprite, question, sprite.scheduler.current)
    return (yield from sprite.scheduler.sleep())


@block("sensing_answer")
def answer(sprite: Sprite) -> Value:
    return sprite.runtime.questions.last_answer


@block("sensing_keypressed", KEY_OPTION=menu(KEYS, "sensing_keyoptions", "KEY_OPTION"))
@compilable
def key_pressed(sprite: Sprite, key: Value) -> bool:
    keyboard = sprite.runtime.keyboard
    return len(keyboard.held) > 0 and (keyboard.is_any_held if key == "any" else key_meant_by(key) in keyboard.held)


@compilable
def is_key_held(key: str, held: set[str]) -> bool:
    """What `key_pressed` compiles to when the key is a constant."""
    return key in held


@block("sensing_mousedown")
@compilable
def mouse_down(sprite: Sprite) -> bool:
    return sprite.runtime.mouse.down


@block("sensing_mousex")
@compilable
def mouse_x(sprite: Sprite) -> float:
    return sprite.runtime.mouse.x


@block("sensing_mousey")
@compilable
def mouse_y(sprite: Sprite) -> float:
    return sprite.runtime.mouse.y


@block("sensing_setdragmode", DRAG_MODE=field(Menu("drag mode", ("draggable", "not draggable"))))
def set_drag_mode(sprite: Sprite, mode: str) -> None:
    sprite.draggable = mode == "draggable" and not sprite.is_stage


@block("sensing_loudness")
def loudness(sprite: Sprite) -> float:
    """What Scratch reports with no microphone. A stranger's project is never given one."""
    return -1.0


@block("sensing_loud", hidden=True)
def loud(sprite: Sprite) -> bool:
    return loudness(sprite) > 10


@block("sensing_timer")
@compilable
def timer(sprite: Sprite) -> float:
    sprite.runtime.clock.count_reading()
    return (sprite.runtime.clock.now - sprite.runtime.timer_start) / 1000


@block("sensing_resettimer")
@compilable
def reset_timer(sprite: Sprite) -> None:
    sprite.runtime.timer_start = sprite.runtime.clock.now


@compilable
def x_of(other: Sprite) -> float:
    return other.x


@compilable
def y_of(other: Sprite) -> float:
    return other.y


@compilable
def direction_of(other: Sprite) -> float:
    return other.direction


@compilable
def size_of(other: Sprite) -> float:
    return other.size


@compilable
def costume_of(other: Sprite) -> float:
    return costume_position(other)


@compilable
def value_of(variable: Variable) -> Value:
    return variable.value


PLAIN_PROPERTIES = {
    "x position": x_of,
    "y position": y_of,
    "direction": direction_of,
    "size": size_of,
    "costume #": costume_of,
}


@block("sensing_of", PROPERTY=field(PROPERTIES), OBJECT=menu(OWNERS, "sensing_of_object_menu", "OBJECT"))
def property_of(sprite: Sprite, name: str, owner: str) -> Value:
    other = sprite.runtime.stage if owner == "_stage_" else sprite.runtime.sprites.get(owner)
    if other is None:
        return 0.0
    if name in PLAIN_PROPERTIES and not other.is_stage:
        return PLAIN_PROPERTIES[name](other)
    match name, other.is_stage:
        case "backdrop #" | "background #", True:
            return costume_position(other)
        case ("costume name", False) | ("backdrop name", True):
            return other.costume_name
        case "volume", _:
            return other.volume
    return other.variables[name].value if name in other.variables else 0.0


@block("sensing_current", CURRENTMENU=field(DATE_PARTS))
def current(sprite: Sprite, part: str) -> float:
    now = datetime.fromtimestamp(sprite.runtime.unix_time() / 1000, None if sprite.runtime.clock.real else UTC)
    parts = (now.year, now.month, now.day, now.isoweekday() % 7 + 1, now.hour, now.minute, now.second)
    return float(dict(zip(DATE_PARTS.options, parts, strict=True)).get(part.upper(), 0))


@block("sensing_dayssince2000")
@compilable
def days_since_2000(sprite: Sprite) -> float:
    return (sprite.runtime.unix_time() - YEAR_2000) / 86_400_000


@block("sensing_online")
def online(sprite: Sprite) -> bool:
    """A project can reach no network."""
    return False


@block("sensing_username")
def username(sprite: Sprite) -> str:
    """As for a visitor who has not signed in."""
    return ""


declare("sensing_userid", Shape.REPORTER, hidden=True)
