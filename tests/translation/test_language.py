"""Which language a user gets, and what it is then like."""

import asyncio
import io
import json
import os
import pickle
import plistlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from blockvm import translation
from blockvm.diagnostics import Diagnostic
from blockvm.tools.commands import COMMANDS
from blockvm.tools.commands.terminal import prepare_streams
from blockvm.translation import language, titled, tr_plural

ROOT = Path(__file__).parents[2]
VARIABLES = ("BLOCKVM_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
ENGLISH = re.compile(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b")
LISTS = {"en": "when flag clicked\nsay (item (1) of [names v])", "zh": "当绿旗被点击\n说 ([names v] 的第 (1) 项)"}
PROGRAM = """
from blockvm import *

class Cat(Sprite):
    @when_flag_clicked
    def start(self):
        {line}

play(Cat)
"""


@pytest.fixture
def unset(english, monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, "zh"),
        ({"LANG": "zh_CN", "LANGUAGE": "en:zh"}, "en"),
        ({"LANG": "zh_CN", "LC_ALL": "", "BLOCKVM_LANGUAGE": ""}, "zh"),
        ({"LANG": "zh_CN", "BLOCKVM_LANGUAGE": "en"}, "en"),
        ({"LC_ALL": "de_DE", "BLOCKVM_LANGUAGE": "ZH-Hans"}, "zh"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_environment_chooses_the_language(unset, monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert language() == expected


def test_a_mac_gives_the_languages_of_its_desktop(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert translation._system_locales.__wrapped__() == ""
    (folder := tmp_path / "Library" / "Preferences").mkdir(parents=True)
    settings = plistlib.dumps({"AppleLanguages": ["zh-Hans-CN", "en-CN"]}, fmt=plistlib.FMT_BINARY)
    (folder / ".GlobalPreferences.plist").write_bytes(settings)
    assert translation._system_locales.__wrapped__() == "zh-Hans-CN:en-CN"


def test_the_flag_wins_for_one_command_wherever_it_stands(blockvm, write):
    write("Cat.blk", LISTS["en"])
    for arguments in (["check", "--language", "zh"], ["--language=zh", "check"]):
        assert blockvm(*arguments).out == "检查了 1 个作品：1 个错误。\n"
    assert blockvm("check").out == "1 error in 1 project.\n"


@pytest.mark.parametrize(
    ("messages", "blocks", "hint"),
    [
        ("en", "en", 'Make it with "list names" at the top of the file.'),
        ("en", "zh", 'Make it with "列表 names" at the top of the file.'),
        ("zh", "en", "在文件开头写“list names”来建立它。"),
        ("zh", "zh", "在文件开头写“列表 names”来建立它。"),
    ],
)
def test_a_hint_quotes_blocks_in_the_files_language_and_the_code_stays(blockvm, write, messages, blocks, hint):
    write("Cat.blk", LISTS[blocks])
    [problem] = json.loads(blockvm("check", "--json", "--language", messages).out)[0]["problems"]
    assert (problem["code"], problem["hint"]) == ("unknown-list", hint)


def test_a_scratch_file_with_chinese_names_has_its_blocks_shown_in_chinese(blockvm, write):
    write("小猫.blk", "when flag clicked\nbroadcast [开始 v]\nforever\nmove (1) steps")
    blockvm("export", "小猫.blk", "game.sb3")
    assert 'Look for "广播 (开始 v)" under "当绿旗被点击".' in blockvm("check", "game.sb3").err
    blockvm("explain", "game.sb3")
    assert "重复执行" in Path("game.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_and_a_wrong_call_are_in_chinese(chinese, blockvm, command):
    shown = blockvm(*command.split(), "--help").out + blockvm(*command.split(), "--language", "xx").err
    assert "用法：" in shown
    assert "错误：" in shown
    assert ENGLISH.findall(shown) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("self.say(1 / 0)", "ZeroDivisionError：除数是 0"),
        ("self.say('a' + 1)", "TypeError：str 只能和 str 连接，不能和 int 连接"),
        ("self.mve(1)", "AttributeError：“Cat”没有“mve”这个属性"),
        ("self.say([][0])", "IndexError：位置超出了范围（list）"),
        ("self.say（1）", "SyntaxError：不能使用字符“（”（U+FF08）"),
        ("self.touching('Dog')", "没有叫“Dog”的角色"),
    ],
)
def test_a_pupils_python_gets_chinese_errors(chinese, blockvm, write, line, message):
    write("main.py", PROGRAM.format(line=line))
    assert message in blockvm("run", "main.py", "--headless", "--frames", 2).err


def test_markings_processes_follow_the_flag(blockvm, write):
    write("class/Ada.blk", LISTS["zh"])
    write("checks.py", "def test_it(game): pass")
    blockvm("mark", "checks.py", "class", "--language", "zh", "--jobs", 1)
    sheet = Path("marks/marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert sheet == ["作品,it,总分,问题", "Ada.blk,0,0,没有叫“names”的列表"]


def test_a_new_project_is_in_the_users_language_and_passes_its_tests(chinese, blockvm):
    blockvm("new", "game")
    assert [ENGLISH.findall(file.read_text(encoding="utf-8")) for file in Path("game").rglob("*.blk")] == [[], [], []]
    assert "2 个通过" in blockvm("test", "game").out


def test_the_chinese_manuals_checks_pass_on_its_game(chinese, blockvm, write):
    def examples(page, kind):
        return re.findall(rf"(?s)```{kind}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))

    game, costumes = examples("python.zh.md", "python")
    checks, playing = examples("marking.zh.md", "python")
    files = write("catch.py", game), write("检查.py", checks), write("检查.blk", examples("marking.zh.md", "blk")[0])
    status, out, err = blockvm("test", *files)
    assert (status, "3 个通过" in out, err) == (0, True, ""), out
    exec(playing, {})
    write("run.png", (ROOT / "projects/maze/costumes/gem.png").read_bytes())
    write("song.mp3", b"")
    exec(costumes, {})


def test_each_chinese_testing_block_does_what_its_twin_does(blockvm, write):
    write("project.yaml", "sprites:\n  猫:")
    write("猫.blk", "变量 [n v] = 0\n当绿旗被点击\n克隆 (自己 v)\n询问 [?] 并等待\n说 (回答)")
    write("tests/keys.json", '[{"frame": 30, "mouse": [7, 0]}]')
    script = """
        使用 [testing]
        定义 测试 全部
        检查 [猫] 有 (1) 个克隆体
        输入回答 [好]
        检查 [猫] 说过 [好]
        压下 [空格] 键
        压下鼠标
        检查 <<按下 (空格 v) 键?> 与 <按下鼠标?>>
        松开 [空格] 键
        松开鼠标
        检查 <<<按下 (空格 v) 键?> 或 <按下鼠标?>> 不成立>
        把鼠标移到 x: (1) y: (2)
        检查 (鼠标的y坐标) 等于 (2)
        点击 x: (3) y: (4)
        检查 (鼠标的x坐标) 等于 (3.1) 误差不超过 (0.2)
        回放输入文件 [keys.json]
        检查 (鼠标的x坐标) 等于 (7)
        点击绿旗
        把 [猫] 的变量 [n] 设为 (5)
        不通过 因为 ((猫 v) 的 [n v])
    """
    write("tests/all.blk", script)
    assert "error: 5\n" in blockvm("test").out


def test_the_language_server_follows_the_editor_and_gives_codes(unset, tmp_path):
    async def first_problem():
        client, published = LanguageClient("test", "1"), asyncio.Queue()
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda found: published.put_nowait(found))
        await client.start_io(sys.executable, "-m", "blockvm", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), locale="zh-cn"))
        item = types.TextDocumentItem((tmp_path / "Cat.blk").as_uri(), "blk", 1, LISTS["zh"])
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        found = await published.get()
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()
        return found.diagnostics[0]

    problem = asyncio.run(asyncio.wait_for(first_problem(), 60))
    assert (problem.code, problem.message.split("\n")[0]) == ("unknown-list", "没有叫“names”的列表")


def test_english_has_plurals():
    said = [tr_plural("{count} check", "{count} checks", count) for count in (0, 1, 1.0, 1.5)]
    assert said == ["0 checks", "1 check", "1.0 check", "1.5 checks"]


def test_a_problem_keeps_its_code_in_another_process():
    problem = pickle.loads(pickle.dumps(Diagnostic(titled("crashed", "{reason}", reason=sys))))
    assert (problem.code, problem.quoting("zh").title) == ("crashed", str(sys))


@pytest.mark.parametrize(("encoding", "written"), [("cp1252", "utf-8"), ("ascii", "utf-8"), ("gbk", "gbk")])
def test_redirected_chinese_is_not_escaped(monkeypatch, encoding, written):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), encoding))
    prepare_streams()
    print("你好", end="", flush=True)
    assert file.getvalue() == "你好".encode(written)


def test_a_program_run_by_python_follows_the_locale(unset, write):
    write("main.py", PROGRAM.format(line="self.say('你好'); self.go_to(None)"))
    settings = os.environ | {"LANG": "zh_CN.UTF-8", "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "main.py", "--headless"], env=settings, capture_output=True)
    assert (done.stdout.decode().strip(), "这块积木需要一个角色" in done.stderr.decode()) == ("Cat: 你好", True)
