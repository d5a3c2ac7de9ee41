import io
import time

import pytest
from PIL import Image, ImageChops, ImageSequence

from blockvm import limits
from blockvm.interpreter.runtime.clock import Clock
from blockvm.tools.commands import progress

WALK = "when flag clicked\nshow variable [n v]\nrepeat (30)\nmove (4) steps\nn += 1\nend"


def durations(name):
    with Image.open(name) as gif:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]


def test_a_recording_lasts_as_long_as_the_run_and_ends_on_its_last_picture(write, blockvm):
    blockvm("run", write("Cat.blk", WALK), "--headless", "--frames", 60, "--record", "a.gif", "--screenshot", "a.png")
    assert (len(durations("a.gif")), sum(durations("a.gif"))) == (30, 2000)
    with Image.open("a.gif") as gif, Image.open("a.png") as last:
        gif.seek(29)
        difference = ImageChops.difference(gif.convert("RGB"), last.convert("RGB"))
        assert max(most for _, most in difference.getextrema()) <= 8
        assert gif.info["loop"] == 0


def test_a_fast_project_keeps_its_speed_in_delays_that_browsers_respect(write, blockvm):
    blockvm("run", write("Cat.blk", WALK), "--headless", "--frames", 30, "--fps", 120, "--record", "a.gif")
    assert min(durations("a.gif")) >= 30
    assert sum(durations("a.gif")) == pytest.approx(250, abs=40)


def test_no_frames_give_one_picture_and_another_kind_of_file_is_refused(write, blockvm):
    blockvm("run", write("Cat.blk", WALK), "--headless", "--frames", 0, "--record", "a.gif")
    assert len(durations("a.gif")) == 1
    assert blockvm("run", "Cat.blk", "--headless", "--record", "Cat.blk").status == 2


def test_a_recording_stops_at_its_limit(write, blockvm, monkeypatch):
    monkeypatch.setattr(limits, "RECORDING_BYTES", 10_000)
    assert "recording stops here" in blockvm("run", write("Cat.blk", WALK), "--headless", "--record", "a.gif").err
    assert 1 < len(durations("a.gif")) < 30


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_progress_bar_shows_in_a_terminal_and_nowhere_else(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    clock = Clock()
    clock.frame = 120
    monkeypatch.setattr("sys.stderr", file := io.StringIO())
    with progress.progress_bar(clock, 900):
        time.sleep(0.05)
    assert file.getvalue() == ""
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with progress.progress_bar(clock, 900):
        for _ in range(3000):
            if "120/900" in terminal.getvalue():
                break
            time.sleep(0.01)
    assert "120/900" in terminal.getvalue()
