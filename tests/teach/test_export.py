import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from teach.exported import assert_same_as_python, python_of, script_file
from teach.random_scripts import Scripts

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import REPORTS, Shape
from blockvm.model import Block, Project, Script, Target
from blockvm.tools import bundled
from blockvm.tools.commands import main
from blockvm.tools.formats.assets import default_backdrop, default_costume

TIMING = {
    "sleeping last": "forever\n change x by (1)\n say (x position) for (0) seconds",
    "sleeping last at times": """forever\n change x by (1)\n if <x position mod 2 = 0> then
        say [a] for (0) seconds\n end""",
    "sleeping in a block": """forever\n change x by (1)\n nap\n end
        define nap\n if <x position mod 3 = 0> then\n set volume to (50) %\n end""",
    "a missing sound": "forever\n change x by (1)\n play sound (none v) until done",
    "no refresh is inherited": """quick\n change x by (100)
        define quick :: without screen refresh\n slow
        define slow\n repeat (5)\n change x by (1)\n end""",
    "sleep gives refresh back": """quick
        define quick :: without screen refresh\n set volume to (9) %\n repeat (5)\n change x by (1)\n end""",
    "but not to an inner block": """outer
        define outer :: without screen refresh\n inner
        define inner :: without screen refresh\n set volume to (9) %\n repeat (5)\n change x by (1)\n end""",
    "recursion": "go (1)\n define go (n)\n change x by (n)\n if <n < 9> then\n go (n + 1)\n end",
    "recursion in a ring": "ping\n define ping\n change x by (1)\n pong\n define pong\n change y by (1)\n ping",
    "a ring out of sight": """ping
        define ping\n change x by (1)\n if <x position mod 3 = 0> then\n repeat (1)\n repeat (1)\n pong\n end\n end
        else\n pong\n end
        define pong\n if <1 = 1> then\n if <x position < 99> then\n ping\n end\n end""",
    "arguments come before the refresh": """v = 1\n go (v)
        define go (n)\n change x by (n)\n go (v)
        when flag clicked\n forever\n v += 1""",
    "a hat that watches": "say [a]\n when [timer v] > (0.1)\n say [late]",
    "clones": """repeat (3)\n own += 1\n add (own) to [mine v]\n create clone of (myself v)\n end
        variable [own v]\n list [mine v]
        when I start as a clone\n own = own * 10\n wait (0.1) seconds\n say (join (own) (mine))\n delete this clone""",
    "restarted receivers": """repeat (3)\n broadcast [go v]\n change y by (1)\n end
        broadcast [go v] and wait\n say [done]
        when I receive [go v]\n set x to (0)\n repeat (3)\n change x by (1)\n end""",
    "for each": "limit = 3\n for each [i v] in (limit)\n limit = 4\n say (i)\n end",
    "overflow inside a formula": """a = 1e200\n say (a * a - a * a + 1)
        b = 10\n repeat (12)\n b = b * b\n end\n say (b - b + 1)""",
    "big whole numbers": "mix (94906267) (94906267)\n define mix (a) (b)\n say ((a * b) mod 10)",
    "the sign of zero": "sign (0) (-1)\n define sign (a) (b)\n say (1 / (a * b))\n say (1 / (0 - a))",
}


@pytest.mark.parametrize("name", TIMING)
def test_keeps_to_the_project_frame_by_frame(name, tmp_path):
    assert_same_as_python(script_file(tmp_path, f"when flag clicked\n{TIMING[name]}"), tmp_path / "out", frames=12)


@pytest.mark.parametrize("seed", range(40))
def test_random_scripts_over_awkward_values(seed, tmp_path):
    assert_same_as_python(script_file(tmp_path, Scripts(seed).text()), tmp_path / "out")


DEEP = {
    "loops": "repeat (1)\n" * 40 + "n += 1\nif <n = 1> then\nstop this script\nend\n" + "end\n" * 40 + "n = 7",
    "ifs": "repeat (3)\n" + "if <n < 5> then\nn += 0\n" * 200 + "n += 1\nsay (n) for (0) seconds\n" + "end\n" * 201,
    "chain": "n = 299\nif <n = -1> then\n"
    + "".join(f"else if <n = {k}> then\nsay ({k})\n" for k in range(300))
    + "end",
    "formula": "n = 1\nsay " + "(1 + " * 500 + "n" + ")" * 500,
    "recursion": "go (100000)\ndefine go (k) :: without screen refresh\nif <k > 0> then\ngo (k - 1)\nn += 1\nend",
}


@pytest.mark.parametrize("name", DEEP)
def test_passes_the_limits_of_python(name, tmp_path):
    assert_same_as_python(script_file(tmp_path, f"when flag clicked\n{DEEP[name]}"), tmp_path / "out")


def test_every_block_is_exported(tmp_path):
    cat = Target("Cat", variables={"": 0.0}, lists={"": ["a"]}, costumes=[default_costume()], layer=1)
    for opcode, kind in BLOCKS.items():
        if kind.category == "procedures" or opcode in ("control_stop", "control_forever"):
            continue
        block = Block(opcode)
        for name, slot in kind.slots.items():
            if slot.kind not in (Kind.STACK, Kind.CONDITION):
                (block.fields if slot.kind is Kind.FIELD else block.inputs)[name] = slot.default
        action = Block("looks_say", {"MESSAGE": block}) if kind.shape in REPORTS else block
        cat.scripts.append(Script([block] if kind.shape is Shape.HAT else [Block("event_whenflagclicked"), action]))
    project = Project(sprites=[cat])
    project.stage.costumes = [default_backdrop()]
    assert_same_as_python(project, tmp_path, frames=3)


@pytest.mark.parametrize("game", ["horror", "maze"])
def test_the_games_play_the_same_and_pass_ruff(game, tmp_path):
    events = json.loads((Path(__file__).parents[1] / "games" / "inputs" / f"{game}-win.json").read_bytes())
    assert_same_as_python(bundled.PROJECTS / game, tmp_path, frames=12, every=12, events=events)
    if ruff := shutil.which("ruff", path=Path(sys.executable).parent):
        done = subprocess.run([ruff, "check", "--isolated", "--no-cache", tmp_path], capture_output=True)
        assert done.returncode == 0, done.stdout.decode()


def test_reads_as_python_would_be_written(tmp_path):
    script = """
        variable [分数 v] = 0 // 从零开始
        variable [my speed v] = 0.5
        variable [mode v] = [easy]

        // Count up.
        when flag clicked
        repeat until <分数 = 10>
          change [分数 v] by (1)
          if <mode = [easy]> then
            if <not <分数 > 5>> then
              move ((my speed) * 2) steps // gently
            end
          else if <(answer) = [yes]> then
            say (join [Score: ] (分数))
          else
            (my speed) = (answer) + 1
          end
        end
    """
    python = python_of(script_file(tmp_path, script))["my_sprites/cat.py"]
    assert python.endswith('''
    分数 = Variable(0)  # 从零开始
    my_speed = Variable(0.5, name="my speed")
    mode = Variable("easy")

    @when_flag_clicked
    def start(self):
        """Count up."""
        while self.分数 != 10:
            self.分数 += 1
            if self.mode == "easy":
                if self.分数 <= 5:
                    self.move(self.my_speed * 2)  # gently
            elif self.answer.lower() == "yes":
                self.say(f"Score: {self.分数}")
            else:
                self.my_speed = to_number(self.answer) + 1
            self.refresh()
''')


def test_the_command_writes_a_program_that_takes_the_flags_of_run(tmp_path):
    project = script_file(tmp_path, "when flag clicked\nsay (pick random (1) to (1000))")
    folder, flags = tmp_path / "程序 one", ["--headless", "--seed", "3", "--engine", "python", "--state"]
    assert main(["python", str(project), str(folder)]) == main(["run", str(project), *flags, str(tmp_path / "a")]) == 0
    with pytest.raises(SystemExit):
        main(["python", str(project), str(folder)])
    project.unlink()
    subprocess.run([sys.executable, folder / "main.py", *flags, tmp_path / "b"], check=True)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
