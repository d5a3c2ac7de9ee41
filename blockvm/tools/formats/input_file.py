"""Reads the file of recorded keys, mouse moves and answers that `--input` plays."""

from pathlib import Path

from blockvm.diagnostics import ProjectError, suggestion
from blockvm.interpreter.runtime.devices import KEY_NAMES, is_key
from blockvm.interpreter.runtime.events import Event
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.yaml_file import Settings, YamlFile
from blockvm.translation import titled, tr

SETTINGS = ("frame", "press", "release", "mouse", "down", "button", "answer")


def read_events(path: Path) -> list[Event]:
    document = YamlFile(Files(path.parent).read_text(path))
    entries = document.items(document.root, tr("an input file"))
    events = [_event(Settings(document, entry, tr("an event"), SETTINGS)) for entry in entries]
    if document.errors:
        raise ProjectError(*document.errors)
    return events


def _event(settings: Settings) -> Event:
    frame = settings.number("frame", 1.0)
    if not settings.get("frame") or frame < 1 or not frame.is_integer():
        settings.error(
            "frame",
            titled("bad-event", "an event needs the number of its frame, from 1"),
            tr('Write one such as "frame: 10".'),
        )
    event = Event(frame=int(frame))
    if key := _key(settings, "press"):
        event["press"] = key
    if key := _key(settings, "release"):
        event["release"] = key
    if len(point := settings.items("mouse")) == 2:
        x, y = (settings.document.number(node, tr("a mouse position")) or 0.0 for node in point)
        event["mouse"] = x, y
    elif "mouse" in settings.keys:
        settings.error(
            "mouse", titled("bad-event", '"mouse" needs an x and a y'), tr('Write it as "mouse: [60, -80]".')
        )
    if "down" in settings.keys:
        event["down"] = settings.flag("down", False)
    if (button := settings.number("button", 0.0)) not in (0, 1, 2):
        settings.error(
            "button",
            titled("bad-event", '"button" should be 0, 1 or 2'),
            tr("They are the left, middle and right buttons."),
        )
    elif button:
        event["button"] = int(button)
    if "answer" in settings.keys:
        event["answer"] = settings.text("answer", "")
    return event


def _key(settings: Settings, name: str) -> str | None:
    if (key := settings.text(name, None)) is None:
        return None
    if not is_key(key):
        settings.error(
            name, titled("unknown-key", 'there is no key called "{name}"', name=key), suggestion(key, KEY_NAMES)
        )
    return key
