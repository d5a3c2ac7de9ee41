"""Looks in on a running script from time to time, although plain Python never gives way by itself."""

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

INTERVAL = 0.02
LONGEST_IDLE = 50
# Neither system uses its signal for anything that matters here. It is only ever simulated, never sent.
SIGNAL = getattr(signal, "SIGURG", None) or getattr(signal, "SIGBREAK")  # noqa: B009


class Watchdog:
    """Python runs signal handlers between a program's own instructions, but only in the main thread."""

    def __init__(self, look: Callable[[FrameType], None]) -> None:
        self._look = look
        self._lock = threading.Lock()
        self._on_duty = self._patrolling = False
        self._naps_off_duty = 0
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        usual = signal.signal(SIGNAL, lambda _, frame: frame and self._look(frame))
        with self._lock:
            self._on_duty, self._naps_off_duty = True, 0
            if not self._patrolling:
                self._patrolling = True
                threading.Thread(target=self._patrol, daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._on_duty = False
            signal.signal(SIGNAL, usual)

    def _patrol(self) -> None:
        """Ends by itself once frames stop coming, so a game that is never closed leaves no thread."""
        while not self._closed.wait(INTERVAL):
            with self._lock:
                self._naps_off_duty += not self._on_duty
                if self._on_duty:
                    _thread.interrupt_main(SIGNAL)
                elif self._naps_off_duty > LONGEST_IDLE:
                    self._patrolling = False
                    return
