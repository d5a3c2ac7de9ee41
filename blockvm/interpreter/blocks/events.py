"""Events blocks. A hat with a behaviour is edge-triggered: its script starts when the result turns true."""

from blockvm.interpreter.blocks import sensing
from blockvm.interpreter.blocks.slots import Menu, field, menu, number
from blockvm.interpreter.blocks.table import Shape, block, declare
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Steps

MESSAGES = Menu("message", offers="message")
MESSAGE = menu(MESSAGES, "event_broadcast_menu", "BROADCAST_OPTION")

declare("event_whenflagclicked", Shape.HAT)
declare("event_whenkeypressed", Shape.HAT, KEY_OPTION=field(sensing.KEYS))
declare("event_whenthisspriteclicked", Shape.HAT)
declare("event_whenstageclicked", Shape.HAT)
declare("event_whenbackdropswitchesto", Shape.HAT, BACKDROP=field(Menu("backdrop name", offers="backdrop")))
declare("event_whenbroadcastreceived", Shape.HAT, BROADCAST_OPTION=field(MESSAGES))


@block(
    "event_whentouchingobject",
    Shape.HAT,
    hidden=True,
    TOUCHINGOBJECTMENU=menu(sensing.TOUCHABLES, "event_touchingobjectmenu", "TOUCHINGOBJECTMENU"),
)
def when_touching(sprite: Sprite, thing: str) -> bool:
    return sensing.touching(sprite, thing)


@block(
    "event_whengreaterthan",
    Shape.HAT,
    WHENGREATERTHANMENU=field(Menu("sensor", ("LOUDNESS", "TIMER"))),
    VALUE=number(10),
)
def when_greater_than(sprite: Sprite, sensor: str, threshold: float) -> bool:
    read = {"timer": sensing.timer, "loudness": sensing.loudness}.get(sensor.lower())
    return read is not None and read(sprite) > threshold


@block("event_broadcast", BROADCAST_INPUT=MESSAGE)
def broadcast(sprite: Sprite, message: str) -> None:
    sprite.runtime.fire("event_whenbroadcastreceived", message)


@block("event_broadcastandwait", BROADCAST_INPUT=MESSAGE)
def broadcast_and_wait(sprite: Sprite, message: str) -> Steps:
    yield from sprite.scheduler.wait_for(sprite.runtime.fire("event_whenbroadcastreceived", message))
