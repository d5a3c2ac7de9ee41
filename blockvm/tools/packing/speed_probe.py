"""Plays a project for a few seconds, to learn whether it can do without machine code."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle

import pygame

from blockvm.diagnostics import ProjectError
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.events import Event
from blockvm.model import Project

SECONDS = 10
"""How long to play, on the project's clock."""
CPU_BUDGET = 0.5
"""The CPU seconds that each of those may take. The recipient's computer may be half as fast."""
SLOW_SECONDS = 2
"""How many slow seconds mean that it needs machine code. A single one may be only loading."""
SCALE = 2
FRAMES_PER_KEY = 10
MAX_FRAME_RATE = 120


def needs_machine_code(project: Project, frame_rate: float | None, adapt: Callable[[Project], Project]) -> bool:
    frames = round(min(max(frame_rate or project.frame_rate, 1), MAX_FRAME_RATE))
    events = list(_synthetic_input(project, SECONDS * frames))
    player = Player(project, lambda _: None, frame_rate=frame_rate, seed=1, engine="python", events=events, adapt=adapt)
    with closing(player):
        runtime, slow = player.runtime, 0
        width, height = runtime.scene.size
        surface = pygame.Surface((SCALE * width, SCALE * height), depth=32)
        runtime.scheduler.timeout = SLOW_SECONDS
        runtime.green_flag()
        for _ in range(SECONDS):
            deadline = time.process_time() + CPU_BUDGET
            for _ in range(frames):
                try:
                    player.step()
                except ProjectError:
                    return True
                runtime.scene.draw(surface)
                if time.process_time() > deadline:
                    slow += 1
                    break
            if slow >= SLOW_SECONDS:
                return True
    return False


def _synthetic_input(project: Project, frames: int) -> Iterator[Event]:
    """Input to get past a title screen: each key that the project names, clicks down the middle, and answers."""
    blocks = (block for target in project.targets for block in target.blocks())
    named = (block.fields.get("KEY_OPTION") or block.inputs.get("KEY_OPTION") for block in blocks)
    keys = dict.fromkeys(["space", *(key for key in named if isinstance(key, str) and key not in ("any", "escape"))])
    for frame, key, y in zip(
        range(FRAMES_PER_KEY, frames, FRAMES_PER_KEY), cycle(keys), cycle((0, -50, -100, 50, -140))
    ):
        yield Event(frame=frame, press=key, mouse=(0.0, float(y)), down=True, answer="1")
        yield Event(frame=frame + FRAMES_PER_KEY // 2, release=key, down=False)
