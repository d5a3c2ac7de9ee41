"""The inspector, opened by `blockvm run --inspect` in a window that nobody sees, while a test acts as the teacher."""

import json
from textwrap import dedent

import pygame
import pytest
from language.random_code import Writer

from blockvm.tools.commands import main
from blockvm.tools.teach.inspector.panel import Inspector

F3, F4, F5, F6, F7 = (pygame.K_F3, pygame.K_F4, pygame.K_F5, pygame.K_F6, pygame.K_F7)


class Teacher:
    """Each method is a generator, whose yields let the window go round."""

    def __init__(self, inspector):
        self.inspector = inspector

    def press(self, *keys, mod=0):
        for key in keys:
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=mod, unicode="", scancode=0))
            pygame.event.post(pygame.Event(pygame.KEYUP, key=key, mod=mod, scancode=0))
            yield

    def click_at(self, point, button=pygame.BUTTON_LEFT):
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=point, button=button))
        yield

    def click(self, pane, text):
        index = next(index for index, row in enumerate(pane.lines) if text in (row.label, row.text.strip()))
        yield from self.click_at((pane.body.centerx, pane.body.top + pane.header.height * (index + 0.5)))

    def await_stop(self):
        for _ in range(300):
            if self.inspector.debugger.stop:
                return
            yield
        pytest.fail("nothing stopped")

    @property
    def line(self):
        return next((row.text.strip() for row in self.inspector.code.lines if row.is_current), None)

    @property
    def stack(self):
        calls = self.inspector.debugger.calls(self.inspector.debugger.stop.thread)
        return [(call.title, call.values) for call in calls]

    @property
    def locals(self):
        return [row.text.replace("\xa0", " ") for row in self.inspector.stack.lines if row.style == "local"]

    @property
    def variables(self):
        return {row.label: row.text for row in self.inspector.variables.lines if row.style != "heading"}


@pytest.fixture
def inspect(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("blockvm.tools.teach.inspector.panel.REFRESH_SECONDS", 0)
    draw = Inspector.draw

    def run(script, act, *flags, name="Cat.blk", as_sb3=False):
        path = tmp_path / name
        path.write_text(dedent(script).lstrip(), encoding="utf-8")
        if as_sb3:
            assert main(["export", str(path), str(tmp_path / "cat.sb3")]) == 0
            path = tmp_path / "cat.sb3"
        acts, finished = [], []

        def draw_and_act(inspector, surface):
            painted = draw(inspector, surface)
            acts[:] = acts or [act(Teacher(inspector))]
            if next(acts[0], "over") == "over":
                finished.append(True)
                pygame.event.post(pygame.Event(pygame.QUIT))
            return painted

        monkeypatch.setattr(Inspector, "draw", draw_and_act)
        assert main(["run", str(path), "--inspect", *flags]) == 0
        assert finished

    return run


COUNTING = """
variable n
list seen = "a", "b"
when flag clicked
breakpoint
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


@pytest.mark.parametrize("as_sb3", [False, True])
def test_stepping_through_blocks_and_frames(inspect, as_sb3):
    def act(teacher):
        inspector = teacher.inspector
        assert teacher.line == "breakpoint"
        yield from teacher.press(F4)
        assert [row.text for row in inspector.threads.lines] == ["forever", "wait (100) seconds"]
        steps = []
        for _ in range(5):
            yield from teacher.press(F3)
            steps.append((teacher.line, teacher.variables["n"]))
        assert steps == [
            ("count", "11"),
            ("n += 1", "11"),
            ("n += 10", "12"),
            ("move (1) steps", "22"),
            ("count", "22"),
        ]
        yield from teacher.click(inspector.variables, "seen (2)")
        assert teacher.variables["2"] == "b"
        yield from teacher.press(F4, F4)
        assert teacher.variables["n"] == "44"
        yield from teacher.press(F3, F3, F5)
        assert (teacher.line, teacher.variables["n"]) == ("breakpoint", "44")

    inspect(COUNTING, act, as_sb3=as_sb3)


@pytest.mark.parametrize("mark", ["", ":: without screen refresh"])
@pytest.mark.parametrize("call", ["return down(n - 1) + 1", "down (n - 1)", "across (n - 1)"])
def test_each_call_of_a_recursion_has_its_own_locals(inspect, mark, call):
    """No call reads `t` again, so a plain run would not keep it."""
    script = f"""
        define down (n) {mark}
        local t = n * 3
        if <n = 0> then
          breakpoint
          return 0
        end
        {call}

        define across (m)
        down (m)

        when flag clicked
        local word = "hi"
        say (down(2))
        local later = 1
    """

    def act(teacher):
        yield from teacher.await_stop()
        calls = [values for title, values in teacher.stack if "across" not in title]
        assert calls == [{"n": "0", "t": "0"}, {"n": "1", "t": "3"}, {"n": "2", "t": "6"}, {"word": '"hi"'}]
        assert teacher.stack[-1][0] == "when flag clicked"
        assert teacher.locals[0] == "n = 0,  t = 0"
        assert teacher.variables.keys() <= {"result"}
        yield from teacher.click(teacher.inspector.stack, teacher.inspector.stack.lines[2].text)
        assert teacher.line == ("down (m)" if "across" in call else call)

    inspect(script, act)


@pytest.mark.parametrize("seed", range(8))
def test_stepping_changes_no_result_and_a_caller_keeps_the_values_that_it_showed(inspect, seed):
    writer = Writer(seed, waits=False)

    def act(teacher):
        debugger, before, compared = teacher.inspector.debugger, {}, 0
        while debugger.stop:
            calls, earlier = list(debugger.calls(debugger.stop.thread)), before.get(debugger.stop.thread, [])
            if earlier and len(calls) == len(earlier) + 1 and calls[1].location == earlier[0].location:
                assert calls[1:] == earlier
                compared += 1
            before[debugger.stop.thread] = calls
            debugger.step_block()
        assert compared
        lists = debugger.player.runtime.stage.lists
        assert [list(map(float, lists[f"out{number}"])) for number in range(3)] == writer.expected()
        yield

    inspect("when flag clicked\nbreakpoint\n" + writer.program(), act)


def test_steps_stop_only_at_the_lines_that_run(inspect):
    script = """
        when flag clicked
        create clone of (myself v)
        breakpoint
        for i = 1 to 3
          if <i < 3> then
            if <i = 1> then
              continue
            end
          end
          if <min(i, 5) = 2> then
            break
          end
          say [never]
        end
        if <1 = 2> then
          say [nor this]
        end
    """

    def act(teacher):
        steps = []
        while teacher.inspector.debugger.stop:
            steps.append((teacher.line, *teacher.stack[0][1].values()))
            yield from teacher.press(F3)
        assert steps == [
            *[("breakpoint",), ("for i = 1 to 3",), ("if <i < 3> then", "1"), ("if <i = 1> then", "1")],
            *[("continue", "1"), ("if <i < 3> then", "2"), ("if <i = 1> then", "2")],
            *[("if <min(i, 5) = 2> then", "2"), ("break", "2"), ("if <1 = 2> then",)],
        ]

    inspect(script, act)


def test_a_waiting_script_shows_its_calls(inspect):
    script = """
        define nap (seconds) :: without screen refresh
        local left = seconds
        wait (left) seconds
        when flag clicked
        nap (100)
        when flag clicked
        for i = 7 to 100
          move (1) steps
        end
        when flag clicked
        breakpoint
    """

    def act(teacher):
        yield from teacher.await_stop()
        yield from teacher.click(teacher.inspector.threads, "wait (left) seconds")
        assert (teacher.line, teacher.locals) == ("wait (left) seconds", ["seconds = 100,  left = 100"])
        yield from teacher.click(teacher.inspector.threads, "for i = 7 to 100")
        assert teacher.locals == ["i = 7"]
        yield from teacher.press(F3)
        assert (teacher.line, teacher.locals) == ("move (1) steps", ["i = 8"])

    inspect(script, act)


def test_a_click_sets_and_clears_a_breakpoint(inspect):
    def act(teacher):
        inspector = teacher.inspector
        yield from teacher.click(inspector.code, "define count :: without screen refresh")
        assert [row.text for row in inspector.code.lines if row.is_marked] == ["n += 1"]
        for count in "0", "11", "22":
            yield from teacher.press(F6)
            yield from teacher.await_stop()
            assert (teacher.line, teacher.variables["n"]) == ("n += 1", count)
        yield from teacher.click(inspector.code, "n += 1")
        yield from teacher.press(F4, F4)
        assert (inspector.debugger.stop, teacher.variables["n"]) == (None, "44")

    inspect(COUNTING, act)


def test_a_breakpoint_in_a_library(inspect, tmp_path):
    (tmp_path / "steps.blk").write_bytes("\ufeffdefine 走 (步数)\r\n移动 (步数) 步\r\n".encode())

    def act(teacher):
        code = teacher.inspector.code
        yield from teacher.click_at(code.header.center)
        yield from teacher.click(code, "steps.blk")
        yield from teacher.click(code, "移动 (步数) 步")
        yield from teacher.await_stop()
        assert teacher.stack == [("走 (步数)", {"步数": "2"}), ("when flag clicked", {})]

    inspect("use [steps]\nwhen flag clicked\nforever\n走 (2)", act)


@pytest.mark.parametrize("keys", [[F7], []])
def test_stopping_or_closing_at_a_breakpoint_runs_no_more_blocks(inspect, tmp_path, keys):
    script = """
        variable n
        define spin :: without screen refresh
        for i = 1 to 1000
          n += 1
          breakpoint
        end
        when flag clicked
        spin
        when flag clicked
        n = 100
    """
    inspect(script, lambda teacher: teacher.press(*keys), "--state", str(tmp_path / "state.json"))
    targets = json.loads((tmp_path / "state.json").read_text())["targets"]
    assert [target["variables"] for target in targets] == [{}, {"n": "1"}]


def test_the_log_shows_its_last_lines_and_the_terminal_all(inspect, capsys):
    def act(teacher):
        log = teacher.inspector.log
        yield from teacher.await_stop()
        assert log.lines[-1].text == "[Cat] round 50"
        yield from teacher.click_at(log.body.center, pygame.BUTTON_WHEELUP)
        yield
        assert log.lines[-1].text == "[Cat] round 49"

    inspect('when flag clicked\nfor i = 1 to 50\nlog "round {i}"\nend\nbreakpoint', act)
    assert capsys.readouterr().err.count("[Cat] round") == 50


def test_zooming_enlarges_the_text_and_keeps_the_line_in_view(inspect):
    def act(teacher):
        inspector = teacher.inspector
        height = inspector.code.header.height
        yield from teacher.click_at(inspector.buttons[-1].rect.center)
        yield from teacher.press(pygame.K_EQUALS, mod=pygame.KMOD_LCTRL)
        assert (inspector.code.header.height, teacher.line) == (1.5 * height, "breakpoint")

    inspect("when flag clicked\n" + "show\n" * 300 + "breakpoint\n" + "hide\n" * 50, act)


def test_the_scrollbar_drags_and_sets_no_breakpoint(inspect):
    def act(teacher):
        code = teacher.inspector.code
        yield from teacher.click_at((code.body.right - 2, code.body.centery))
        assert 140 < int(code.lines[0].label) < 150
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=code.body.bottomright))
        yield
        assert (code.lines[-1].label, teacher.inspector.debugger.breakpoints) == ("301", set())

    inspect("when flag clicked\n" + "show\n" * 300, act)


def test_a_reloaded_project_keeps_its_breakpoints(inspect, tmp_path):
    script = "variable n\nwhen flag clicked\nforever\nwait (0) seconds\nif <n = {}> then\nlocal t = 4\nhide\nend"

    def act(teacher):
        yield from teacher.click(teacher.inspector.code, "hide")
        (tmp_path / "Cat.blk").write_text(script.format("0 + 0"))
        yield from teacher.await_stop()
        assert teacher.stack == [("when flag clicked", {"t": "4"})]
        assert "if <n = 0 + 0> then" in [row.text for row in teacher.inspector.code.lines]

    inspect(script.format(1), act, "--watch")


def test_a_program_in_python(inspect):
    script = """
        from blockvm import Sprite, play, when_flag_clicked
        class Cat(Sprite):
            def walk(self, far):
                twice = far * 2
                self.breakpoint()
                self.move(twice)
            @when_flag_clicked
            def go(self):
                while True:
                    self.walk(3)
                    self.refresh()
        play(Cat)
    """

    def act(teacher):
        assert teacher.stack == [("Cat.walk", {"far": "3", "twice": "6"}), ("Cat.go", {})]
        lines = []
        for _ in range(7):
            yield from teacher.press(F3)
            lines.append(teacher.line)
        assert lines == [
            *["self.move(twice)", "self.refresh()", "while True:", "self.walk(3)", "twice = far * 2"],
            *["self.breakpoint()", "self.move(twice)"],
        ]
        yield from teacher.click(teacher.inspector.code, "self.walk(3)")
        yield from teacher.press(F6)
        yield from teacher.await_stop()
        assert teacher.line == "self.walk(3)"
        yield from teacher.press(F5)
        assert teacher.line == "self.walk(3)"

    inspect(script, act, name="cat.py")
