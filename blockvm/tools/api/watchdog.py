"""Interrupts a running script at intervals, since plain Python code never yields by itself."""

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

INTERVAL = 0.02
MAX_IDLE_TICKS = 50
# Nothing else here uses either signal, and it is only simulated, never sent.
SIGNAL = getattr(signal, "SIGURG", None) or getattr(signal, "SIGBREAK")  # noqa: B009


class Watchdog:
    """Uses a signal handler, which Python runs between bytecodes, but only in the main thread."""

    def __init__(self, check: Callable[[FrameType], None]) -> None:
        self._check = check
        self._lock = threading.Lock()
        self._armed = self._thread_alive = False
        self._idle_ticks = 0
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        usual = signal.signal(SIGNAL, lambda _, frame: frame and self._check(frame))
        with self._lock:
            self._armed, self._idle_ticks = True, 0
            if not self._thread_alive:
                self._thread_alive = True
                threading.Thread(target=self._tick, daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._armed = False
            signal.signal(SIGNAL, usual)

    def _tick(self) -> None:
        """Exits once frames stop coming, so that a game that is never closed leaks no thread."""
        while not self._closed.wait(INTERVAL):
            with self._lock:
                self._idle_ticks += not self._armed
                if self._armed:
                    _thread.interrupt_main(SIGNAL)
                elif self._idle_ticks > MAX_IDLE_TICKS:
                    self._thread_alive = False
                    return
