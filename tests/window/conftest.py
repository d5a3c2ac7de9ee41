"""Plays scripts in a window that nobody sees, while a test acts as the user."""

from contextlib import closing
from textwrap import dedent

import pygame
import pytest

from blockvm.interpreter.player import Player
from blockvm.interpreter.values import to_text
from blockvm.tools.formats import load_project
from blockvm.tools.window import Window
from blockvm.tools.window.panel import Panel

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0z" fill="#f00"/></svg>'


class User(Panel):
    """It poses as a side panel, so that it acts once in each turn of the window's loop, paused or not."""

    def __init__(self, window, act, problems):
        super().__init__()
        self.window = window
        self.problems = problems
        self.acts = act(self)
        self.finished = False

    def handle(self, event):
        return False

    def draw(self, surface):
        if next(self.acts, "over") == "over":
            self.finished = True
            self.post(pygame.QUIT)
        return False

    @property
    def runtime(self):
        return self.window.playback.runtime

    @property
    def sprite(self):
        return self.runtime.originals[1]

    def read(self, variable):
        return to_text(self.runtime.stage.variables[variable].value)

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def key_down(self, key, text="", scancode=None, mod=0):
        self.post(pygame.KEYDOWN, key=key, unicode=text, scancode=scancode or key, mod=mod)

    def key_up(self, key, scancode=None):
        self.post(pygame.KEYUP, key=key, scancode=scancode or key, mod=0)

    def tap(self, key, text="", mod=0):
        self.key_down(key, text, mod=mod)
        self.key_up(key)

    def pixel(self, x, y):
        """Where a point of the stage is in the window."""
        stage = self.window.stage.rect
        return stage.centerx + x * stage.width / 480, stage.centery - y * stage.width / 480

    def color_at(self, x, y):
        return tuple(self.window.screen.surface.get_at([int(side) for side in self.pixel(x, y)]))[:3]

    def move(self, x, y):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(x, y))

    def press(self, x, y):
        self.post(pygame.MOUSEBUTTONDOWN, pos=self.pixel(x, y), button=1)

    def release(self):
        self.post(pygame.MOUSEBUTTONUP, pos=(0, 0), button=1)

    def click(self, x, y):
        self.press(x, y)
        self.release()

    def click_button(self, tip):
        button = next(button for button in self.window.toolbar.buttons if button.label.startswith(tip))
        self.post(pygame.MOUSEBUTTONDOWN, pos=button.rect.center, button=1)


@pytest.fixture
def project(tmp_path):
    """Writes a project with one sprite, a red square called A, and gives its folder."""

    def write(script, sprite="", settings="", name="project"):
        folder = tmp_path / name
        folder.mkdir()
        manifest = f"format: 1\nsprites:\n  A: {{costumes: [square.svg], {sprite}}}\n{dedent(settings)}"
        for file, text in {"project.yaml": manifest, "A.blk": dedent(script), "square.svg": SQUARE}.items():
            (folder / file).write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def play(monkeypatch):
    """Plays a folder. `act` is a generator that takes a `User`, and each of its yields lets the window go round."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def run(folder, act=None, scale=1, fps=0, frames=None, real_time=False, monitors=True, after_frame=None):
        problems = []
        with closing(Window("test", scale, fps, monitors, problems.append)) as window:

            def open_file(path):
                loaded = load_project(path, problems.append)
                return Player(loaded, problems.append, real_time=real_time, speaker=window.speaker, engine="python")

            if act:
                user = User(window, act, problems)
                window.panel_factories.append(lambda playback: user)
            player = window.play(open_file(folder), frames, open_file, after_frame)
            assert not act or user.finished
            return player

    return run
