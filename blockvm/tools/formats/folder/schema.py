"""The words of project.yaml, shared by its reader and its writer."""

from blockvm.model import ROTATION_STYLES

FORMAT = 1

MONITOR_SETTINGS = ("visible", "x", "y", "width", "height", "slider_min", "slider_max", "whole_steps")
CHOICES = {"rotation_style": ROTATION_STYLES}

DATA_MONITORS = {"variable": "data_variable", "list": "data_listcontents"}

SPRITE_REPORTERS: dict[str, tuple[str, dict[str, str]]] = {
    "x position": ("motion_xposition", {}),
    "y position": ("motion_yposition", {}),
    "direction": ("motion_direction", {}),
    "costume number": ("looks_costumenumbername", {"NUMBER_NAME": "number"}),
    "costume name": ("looks_costumenumbername", {"NUMBER_NAME": "name"}),
    "size": ("looks_size", {}),
}
REPORTERS = SPRITE_REPORTERS | {
    "backdrop number": ("looks_backdropnumbername", {"NUMBER_NAME": "number"}),
    "backdrop name": ("looks_backdropnumbername", {"NUMBER_NAME": "name"}),
    "volume": ("sound_volume", {}),
    "answer": ("sensing_answer", {}),
    "loudness": ("sensing_loudness", {}),
    "timer": ("sensing_timer", {}),
    "username": ("sensing_username", {}),
    "tempo": ("music_getTempo", {}),
    "year": ("sensing_current", {"CURRENTMENU": "YEAR"}),
    "month": ("sensing_current", {"CURRENTMENU": "MONTH"}),
    "date": ("sensing_current", {"CURRENTMENU": "DATE"}),
    "day of week": ("sensing_current", {"CURRENTMENU": "DAYOFWEEK"}),
    "hour": ("sensing_current", {"CURRENTMENU": "HOUR"}),
    "minute": ("sensing_current", {"CURRENTMENU": "MINUTE"}),
    "second": ("sensing_current", {"CURRENTMENU": "SECOND"}),
}
"""What a monitor can show besides a variable or list: its opcode and fields. Any other is written by its opcode."""


def costume_word(is_stage: bool) -> str:
    return "backdrop" if is_stage else "costume"


def usual_mode(opcode: str) -> str:
    return "list" if opcode == DATA_MONITORS["list"] else "default"
