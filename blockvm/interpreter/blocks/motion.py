"""Motion blocks."""

from math import atan2, cos, pi, sin

from blockvm.arithmetic import round_half_up
from blockvm.compilable import compilable
from blockvm.interpreter.blocks.slots import Menu, field, menu, number
from blockvm.interpreter.blocks.table import Shape, block, declare, obsolete
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Steps
from blockvm.model import ROTATION_STYLES
from blockvm.stage.drawable import Position

GO_TO_TARGETS = Menu("place", ("_random_", "_mouse_"), offers="sprite")
POINT_TARGETS = Menu("aim", ("_mouse_", "_random_"), offers="sprite")
ALIGNMENTS = Menu("alignment", ("bottom-left", "bottom-right", "middle", "top-left", "top-right"))
MIN_BOUNCE = 0.2
"""The smallest component of a bouncing sprite's direction that points away from the edge."""


@block("motion_movesteps", STEPS=number(10))
@compilable
def move(sprite: Sprite, steps: float) -> None:
    angle = (90 - sprite.direction) * pi / 180
    sprite.move_to(sprite.x + steps * cos(angle), sprite.y + steps * sin(angle))


@block("motion_turnright", DEGREES=number(15))
@compilable
def turn_right(sprite: Sprite, degrees: float) -> None:
    sprite.turn_to(sprite.direction + degrees)


@block("motion_turnleft", DEGREES=number(15))
@compilable
def turn_left(sprite: Sprite, degrees: float) -> None:
    sprite.turn_to(sprite.direction - degrees)


@block("motion_goto", TO=menu(GO_TO_TARGETS, "motion_goto_menu", "TO"))
@compilable
def go_to(sprite: Sprite, place: str) -> None:
    if place == "_random_":
        sprite.move_to(*_random_place(sprite))
    elif thing := sprite.runtime.position_called(place):
        go_to_position(sprite, thing)


@compilable
def go_to_position(sprite: Sprite, thing: Position) -> None:
    sprite.move_to(thing.x, thing.y)


@block("motion_gotoxy", X=number(0), Y=number(0))
@compilable
def go_to_xy(sprite: Sprite, x: float, y: float) -> None:
    sprite.move_to(x, y)


@block("motion_glideto", SECS=number(1), TO=menu(GO_TO_TARGETS, "motion_glideto_menu", "TO"))
def glide_to(sprite: Sprite, seconds: float, place: str) -> Steps:
    if place == "_random_":
        yield from glide_to_xy(sprite, seconds, *_random_place(sprite))
    elif thing := sprite.runtime.position_called(place):
        yield from glide_to_xy(sprite, seconds, thing.x, thing.y)


@block("motion_glidesecstoxy", SECS=number(1), X=number(0), Y=number(0))
def glide_to_xy(sprite: Sprite, seconds: float, x: float, y: float) -> Steps:
    clock = sprite.runtime.clock
    began, start_x, start_y = clock.read(), sprite.x, sprite.y
    if seconds > 0:
        yield None
        while (elapsed := clock.read() - began) < seconds * 1000:
            progress = elapsed / (seconds * 1000)
            sprite.move_to(start_x + progress * (x - start_x), start_y + progress * (y - start_y))
            yield None
    sprite.move_to(x, y)


@block("motion_pointindirection", DIRECTION=number(90, "math_angle"))
@compilable
def point_in_direction(sprite: Sprite, direction: float) -> None:
    sprite.turn_to(direction)


@block("motion_pointtowards", TOWARDS=menu(POINT_TARGETS, "motion_pointtowards_menu", "TOWARDS"))
@compilable
def point_towards(sprite: Sprite, aim: str) -> None:
    if aim == "_random_":
        sprite.turn_to(round_half_up(sprite.runtime.random() * 360) - 180)
    elif thing := sprite.runtime.position_called(aim):
        point_at(sprite, thing)


@compilable
def point_at(sprite: Sprite, thing: Position) -> None:
    sprite.turn_to(90 - atan2(thing.y - sprite.y, thing.x - sprite.x) * 180 / pi)


@block("motion_changexby", DX=number(10))
@compilable
def change_x(sprite: Sprite, amount: float) -> None:
    sprite.move_to(sprite.x + amount, sprite.y)


@block("motion_setx", X=number(0))
@compilable
def set_x(sprite: Sprite, x: float) -> None:
    sprite.move_to(x, sprite.y)


@block("motion_changeyby", DY=number(10))
@compilable
def change_y(sprite: Sprite, amount: float) -> None:
    sprite.move_to(sprite.x, sprite.y + amount)


@block("motion_sety", Y=number(0))
@compilable
def set_y(sprite: Sprite, y: float) -> None:
    sprite.move_to(sprite.x, y)


@block("motion_ifonedgebounce")
@compilable
def bounce_off_edge(sprite: Sprite) -> None:
    # Far from the edges `_bounce` can be skipped, unless it would compute or discard the sprite's convex hull, which
    # affects sensing.
    if (sprite.hull is None) == sprite.visible or sprite.overhang() > -0.5:
        _bounce(sprite)


@compilable
def _bounce(sprite: Sprite) -> None:
    past_left, past_top, past_right, past_bottom = _past_edges(sprite)
    if past_left < 0 and past_top < 0 and past_right < 0 and past_bottom < 0:
        return
    angle = (90 - sprite.direction) * pi / 180
    dx, dy = cos(angle), -sin(angle)
    if past_left >= 0:
        dx = max(MIN_BOUNCE, abs(dx))
    elif past_top >= 0:
        dy = max(MIN_BOUNCE, abs(dy))
    elif past_right >= 0:
        dx = -max(MIN_BOUNCE, abs(dx))
    else:
        dy = -max(MIN_BOUNCE, abs(dy))
    sprite.turn_to(atan2(dy, dx) * 180 / pi + 90)
    left, top, right, bottom = _past_edges(sprite)
    sprite.move_to(sprite.x + (max(0.0, left) - max(0.0, right)), sprite.y + (max(0.0, bottom) - max(0.0, top)))


@block("motion_setrotationstyle", STYLE=field(Menu("rotation style", ROTATION_STYLES)))
@compilable
def set_rotation_style(sprite: Sprite, style: str) -> None:
    if style in ROTATION_STYLES:
        sprite.rotation_style = style
    sprite.invalidate(True)


@block("motion_xposition")
@compilable
def x_position(sprite: Sprite) -> float:
    return _snap_to_whole(sprite.x)


@block("motion_yposition")
@compilable
def y_position(sprite: Sprite) -> float:
    return _snap_to_whole(sprite.y)


@block("motion_direction")
@compilable
def direction(sprite: Sprite) -> float:
    return sprite.direction


obsolete("motion_scroll_right", DISTANCE=number(10))
obsolete("motion_scroll_up", DISTANCE=number(10))
obsolete("motion_align_scene", ALIGNMENT=field(ALIGNMENTS))
declare("motion_xscroll", Shape.REPORTER, hidden=True)
declare("motion_yscroll", Shape.REPORTER, hidden=True)


@compilable
def _snap_to_whole(coordinate: float) -> float:
    """Hides the error that moving at an angle leaves in a whole number."""
    whole = round_half_up(coordinate)
    return whole if abs(coordinate - whole) < 1e-9 else coordinate


@compilable
def _random_place(sprite: Sprite) -> tuple[float, float]:
    x = round_half_up(2 * sprite.fence.edge_x * (sprite.runtime.random() - 0.5))
    return x, round_half_up(2 * sprite.fence.edge_y * (sprite.runtime.random() - 0.5))


@compilable
def _past_edges(sprite: Sprite) -> tuple[float, float, float, float]:
    """How far the sprite reaches beyond the left, top, right and bottom edges."""
    left, right, bottom, top = sprite.runtime.scene.senses.bounds(sprite)
    edge_x, edge_y = sprite.fence.edge_x, sprite.fence.edge_y
    return -edge_x - left, top - edge_y, right - edge_x, -edge_y - bottom
