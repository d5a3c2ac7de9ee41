"""Starts, pauses and stops a project, and decides when its next frame is due."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from blockvm.interpreter.runtime.clock import RealClock
from blockvm.stage.audio.mixer import MixerSpeaker

if TYPE_CHECKING:
    from blockvm.interpreter.player import Player

FRAME_RATES = (30.0, 60.0, 120.0)
"""What the toolbar offers."""
UNLIMITED = 0.0


class Playback:
    def __init__(self, player: Player, speaker: MixerSpeaker, fps: float | None) -> None:
        self.player = player
        self.runtime = player.runtime
        self._speaker = speaker
        self._chosen_fps = fps
        self._chosen_turbo: bool | None = None
        self._paused_at: float | None = None
        self._next_frame_at = 0.0
        self.pauses = 0
        """How often the project has paused. Each step of a debugger ends in a new pause."""
        self.run_frame: Callable[[], bool] = self._run_whole_frame
        """A debugger replaces this with a function that can pause in mid-frame, and then returns False."""
        self.abandon_frame: Callable[[], None] = lambda: None
        """Ends a frame that a debugger has paused in."""
        self.switch_to(player)

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def running(self) -> bool:
        return bool(self.runtime.scheduler.threads)

    @property
    def turbo(self) -> bool:
        return self.runtime.scheduler.turbo

    def switch_to(self, player: Player) -> None:
        """The user's choices of turbo mode and frame rate stay."""
        if self._chosen_turbo is not None:
            player.runtime.scheduler.turbo = self._chosen_turbo
        self.player, self.runtime = player, player.runtime
        self.fps = self.runtime.clock.frame_rate
        if self._chosen_fps is not None:
            self.set_fps(self._chosen_fps)

    def green_flag(self) -> None:
        self.stop()
        if self.runtime.clock.frame == 0:
            # The timer must not count the time that loading took.
            self._skip(self.runtime.clock.read())
        self.runtime.green_flag()

    def stop(self) -> None:
        self.abandon_frame()
        self.runtime.stop_all()
        self._speaker.silence()
        if self.paused:
            self.toggle_pause()

    def pause(self) -> None:
        self.pauses += 1
        if not self.paused:
            self._paused_at = time.perf_counter()
            self._speaker.pause()

    def toggle_pause(self) -> None:
        if self._paused_at is None:
            self.pause()
            return
        self._skip(1000 * (time.perf_counter() - self._paused_at))
        self._paused_at = None
        self._speaker.resume()

    @contextmanager
    def stepping(self, new_frame: bool) -> Iterator[None]:
        """Lets a paused project run a step. Its clock leaves out the pause, and advances by a frame if one begins."""
        assert self._paused_at is not None
        self._skip(1000 * (time.perf_counter() - self._paused_at - new_frame / self.runtime.clock.frame_rate))
        try:
            yield
        finally:
            self._paused_at = time.perf_counter()

    def _skip(self, milliseconds: float) -> None:
        if isinstance(self.runtime.clock, RealClock):
            self.runtime.clock.skip(milliseconds)

    def toggle_turbo(self) -> None:
        self.runtime.scheduler.turbo = self._chosen_turbo = not self.turbo

    def next_fps(self) -> None:
        self.set_fps(next((rate for rate in FRAME_RATES if rate > self.fps), FRAME_RATES[0]))

    def set_fps(self, fps: float) -> None:
        self.fps = self._chosen_fps = fps
        self._next_frame_at = 0.0
        if fps != UNLIMITED:
            self.runtime.clock.frame_rate = fps

    def seconds_to_wait(self) -> float:
        return float("inf") if self.paused else self._next_frame_at - time.perf_counter()

    def step(self) -> bool:
        """Runs a frame, and returns whether it reached the end."""
        if self.fps != UNLIMITED:
            period, now = 1 / self.fps, time.perf_counter()
            # A late frame shortens the next wait, so the rate stays exact. Dropped frames are not caught up.
            self._next_frame_at = (self._next_frame_at if now - self._next_frame_at < period else now) + period
        return self.run_frame()

    def _run_whole_frame(self) -> bool:
        self.player.step()
        return True
