from contextlib import closing

import pygame
import pytest
from teach.exported import script_file

from blockvm import Sprite, Variable, when_flag_clicked
from blockvm.interpreter.player import Player
from blockvm.tools.api.director import Director
from blockvm.tools.api.program import Program
from blockvm.tools.formats import load_project
from blockvm.tools.formats.sb3.writer import pack_sb3
from blockvm.tools.teach.inspector.panel import Inspector
from blockvm.tools.teach.inspector.positions import with_lines
from blockvm.tools.window import Window
from blockvm.tools.window.panel import Panel

SCRIPT = """variable [n v]
list [seen v] = [a], [b]
when flag clicked
forever
  count
  move (1) steps
end
define count :: without screen refresh
n += 1
n += 10
when flag clicked
wait (100) seconds
"""


class Teacher(Panel):
    """Goes on with its generator each time that the window has drawn, and closes the window at the end."""

    def __init__(self, acts):
        super().__init__()
        self.acts, self.finished = acts, False

    def handle(self, event):
        return False

    def draw(self, surface):
        event = next(self.acts, None)
        self.finished = event is None
        pygame.event.post(pygame.Event(pygame.QUIT) if self.finished else event)
        return False


def key(code):
    return pygame.Event(pygame.KEYDOWN, key=code, mod=0, unicode="", scancode=0)


def click(table, row):
    point = table.area.left + 50, table.area.top + table.row_height * (row + 0.5)
    return pygame.Event(pygame.MOUSEBUTTONDOWN, pos=point, button=pygame.BUTTON_LEFT)


@pytest.fixture
def inspect(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def run(player, act):
        panels = []

        def inspector(playback):
            panels.append(Inspector(playback, window))
            return panels[0]

        def teacher(playback):
            panels.append(Teacher(act(panels[0])))
            return panels[1]

        with closing(Window("test", 1, None, True, print)) as window, closing(player):
            window.side_panels += [inspector, teacher]
            window.play(player, None, None)
        assert panels[1].finished

    return run


def lit_line(inspector):
    [row] = [row for row in inspector.threads.rows if row.style == "lit"]
    return row.text


def values(inspector):
    return {row.label: row.text for row in inspector.data.rows}


@pytest.mark.parametrize("from_scratch", [False, True])
def test_stepping_through_blocks_and_frames(inspect, tmp_path, from_scratch):
    project = load_project(script_file(tmp_path, SCRIPT), print)
    if from_scratch:
        (tmp_path / "a.sb3").write_bytes(pack_sb3(project, print))
        project = with_lines(load_project(tmp_path / "a.sb3", print))

    def act(inspector):
        yield key(pygame.K_F4)
        assert [row.text for row in inspector.threads.rows] == ["forever", "wait (100) seconds"]
        start = int(values(inspector)["n"])
        yield click(inspector.threads, 0)
        lines = []
        for _ in range(5):
            yield key(pygame.K_F3)
            lines.append((lit_line(inspector), int(values(inspector)["n"]) - start))
        assert lines == [("count", 0), ("n += 1", 0), ("n += 10", 1), ("move (1) steps", 11), ("forever", 11)]
        yield click(inspector.data, 2)
        assert values(inspector)["2"] == "b"
        yield key(pygame.K_F4)
        yield key(pygame.K_F4)
        assert int(values(inspector)["n"]) == start + 22
        # In mid-frame it can be started again, and closed.
        yield from map(key, [pygame.K_F3, pygame.K_F3, pygame.K_F5, pygame.K_F3, pygame.K_F3])

    inspect(Player(project, print, real_time=True, engine="python"), act)


def test_stepping_through_python(inspect):
    class Cat(Sprite):
        n = Variable(0)

        @when_flag_clicked
        def count(self):
            while True:
                self.n += 1
                self.move(1)
                self.refresh()

    def act(inspector):
        yield key(pygame.K_F4)
        assert inspector.threads.rows[0].text == "self.refresh()"
        lines = []
        for _ in range(5):
            yield key(pygame.K_F3)
            lines.append(lit_line(inspector))
        assert lines == ["while True:", "self.n += 1", "self.move(1)", "self.refresh()", "while True:"]

    inspect(Director(Program([Cat]), print, real_time=True, engine="python"), act)
