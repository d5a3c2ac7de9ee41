"""Monitors, to and from Scratch's JSON."""

from blockvm.interpreter.values import to_text
from blockvm.model import MONITOR_MODES, Monitor
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.formats.sb3.records import Json, Record, expect_literal


def read_monitor(saved: Record) -> Monitor:
    params = saved.table("params")
    return Monitor(
        saved.require("opcode", str),
        {name: to_text(expect_literal(value, f'"{name}" of {saved.what}')) for name, value in params.items()},
        sprite=saved.get("spriteName", str, None) or None,
        mode=saved.choice("mode", MONITOR_MODES, "default"),
        visible=saved.get("visible", bool, True),
        x=saved.number("x", None),
        y=saved.number("y", None),
        width=saved.number("width", 0.0),
        height=saved.number("height", 0.0),
        slider_min=saved.number("sliderMin", 0.0),
        slider_max=saved.number("sliderMax", 100.0),
        whole_steps=saved.get("isDiscrete", bool, True),
    )


def monitor_json(monitor: Monitor) -> Json:
    return {
        "mode": monitor.mode,
        "opcode": monitor.opcode,
        "params": monitor.fields,
        "spriteName": monitor.sprite,
        "value": [] if monitor.mode == "list" else 0,
        "width": plain_number(monitor.width),
        "height": plain_number(monitor.height),
        "x": None if monitor.x is None else plain_number(monitor.x),
        "y": None if monitor.y is None else plain_number(monitor.y),
        "visible": monitor.visible,
        "sliderMin": plain_number(monitor.slider_min),
        "sliderMax": plain_number(monitor.slider_max),
        "isDiscrete": monitor.whole_steps,
    }
