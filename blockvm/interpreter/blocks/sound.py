"""Sound blocks."""

import re

from blockvm.arithmetic import clamp, wrap_index
from blockvm.interpreter.blocks.slots import Menu, field, menu, number
from blockvm.interpreter.blocks.table import block
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Sleep
from blockvm.interpreter.values import BLANKS, Value, is_text, to_text
from blockvm.model import Sound

SOUND = menu(Menu("sound", offers="sound"), "sound_sounds_menu", "SOUND_MENU")
EFFECT = field(Menu("sound effect", ("PITCH", "PAN")))
EFFECT_LIMITS = {"pitch": 360.0, "pan": 100.0}
WIDER_EFFECT_LIMITS = EFFECT_LIMITS | {"pitch": 1000.0}

_LEADING_DIGITS = re.compile(r"[+-]?[0-9]+")


@block("sound_playuntildone", SOUND_MENU=SOUND)
def play_sound_until_done(sprite: Sprite, sound: Value) -> Sleep:
    if found := _find_sound(sprite, sound):
        sprite.runtime.sounds.play(sprite, found, sprite.scheduler.current)
        return (yield from sprite.scheduler.sleep())
    return None


@block("sound_play", SOUND_MENU=SOUND)
def start_sound(sprite: Sprite, sound: Value) -> None:
    if found := _find_sound(sprite, sound):
        sprite.runtime.sounds.play(sprite, found)


@block("sound_stopallsounds")
def stop_all_sounds(sprite: Sprite) -> None:
    sprite.runtime.sounds.stop_all()


@block("sound_changeeffectby", EFFECT=EFFECT, VALUE=number(10))
def change_sound_effect(sprite: Sprite, effect: str, amount: float) -> Sleep:
    return (yield from set_sound_effect(sprite, effect, sprite.sound_effects.get(effect.lower(), 0.0) + amount))


@block("sound_seteffectto", EFFECT=EFFECT, VALUE=number(100))
def set_sound_effect(sprite: Sprite, effect: str, amount: float) -> Sleep:
    limits = EFFECT_LIMITS if sprite.runtime.other_limits else WIDER_EFFECT_LIMITS
    if not (limit := limits.get(effect.lower())):
        return None
    sprite.sound_effects[effect.lower()] = clamp(amount, -limit, limit)
    return (yield from _adjust_sounds(sprite))


@block("sound_cleareffects")
def clear_sound_effects(sprite: Sprite) -> None:
    sprite.sound_effects.clear()
    sprite.runtime.sounds.adjust(sprite)


@block("sound_changevolumeby", VOLUME=number(-10))
def change_volume(sprite: Sprite, amount: float) -> Sleep:
    return (yield from set_volume(sprite, sprite.volume + amount))


@block("sound_setvolumeto", VOLUME=number(100))
def set_volume(sprite: Sprite, percent: float) -> Sleep:
    sprite.volume = clamp(percent, 0.0, 100.0)
    return (yield from _adjust_sounds(sprite))


@block("sound_volume")
def volume(sprite: Sprite) -> float:
    return sprite.volume


def _adjust_sounds(sprite: Sprite) -> Sleep:
    """Applies new volume or effects. In Scratch this takes until the next frame, and projects are timed by it."""
    sprite.runtime.sounds.adjust(sprite)
    if not sprite.runtime.other_limits:
        sprite.scheduler.redraw = True
        return None
    sprite.scheduler.wake(sprite.scheduler.current)
    return (yield from sprite.scheduler.sleep())


def _find_sound(sprite: Sprite, choice: Value) -> Sound | None:
    """Text is a name if it can be. Otherwise the digits that it starts with are a position."""
    family, name = sprite.family, to_text(choice)
    if is_text(choice) and name in family.sound_indexes:
        return family.sounds[family.sound_indexes[name]]
    if family.sounds and (digits := _LEADING_DIGITS.match(name.lstrip(BLANKS))):
        return family.sounds[wrap_index(float(digits[0]) - 1, len(family.sounds))]
    return None
