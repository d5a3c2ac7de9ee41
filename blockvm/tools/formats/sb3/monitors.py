"""Monitors, to and from Scratch's JSON."""

import math

from blockvm.interpreter.values import to_number, to_text
from blockvm.model import MONITOR_MODES, Monitor
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.formats.sb3.records import Default, Json, Record, expect_literal


def read_monitor(saved: Record) -> Monitor:
    params = saved.table("params")
    return Monitor(
        saved.require("opcode", str),
        {name: to_text(expect_literal(value, f"{saved.what}/params/{name}")) for name, value in params.items()},
        sprite=saved.get("spriteName", str, None) or None,
        mode=saved.choice("mode", MONITOR_MODES, "default"),
        visible=bool(saved.values.get("visible", True)),
        x=_number(saved, "x", None),
        y=_number(saved, "y", None),
        width=_number(saved, "width", 0.0),
        height=_number(saved, "height", 0.0),
        slider_min=_number(saved, "sliderMin", 0.0),
        slider_max=_number(saved, "sliderMax", 100.0),
        whole_steps=saved.values.get("isDiscrete") is not False,
    )


def _number(saved: Record, key: str, default: Default) -> float | Default:
    """Scratch never checks a monitor, and some versions saved a slider's range as the text that was typed."""
    value = saved.values.get(key)
    if not isinstance(value, float | str) or value == "":
        return default
    return float(number) if math.isfinite(number := to_number(value)) else default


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
