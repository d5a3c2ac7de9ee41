"""The signals that ask a program to stop: Ctrl+C, a closed terminal and a plain `kill`."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def handling_stops(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Hands them to `handler` for a while. Those that are ignored, as under `nohup`, stay so."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [number for number in _STOPS if is_main and signal.getsignal(number) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old_handler in before.items():
            signal.signal(number, old_handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Makes them wait until the work inside it is done."""
    received: list[int] = []
    try:
        with handling_stops(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
