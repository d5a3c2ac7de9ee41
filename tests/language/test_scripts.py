import pytest
from language.support import blocks, errors, read, reread, shape

from blockvm import limits
from blockvm.model import Project, Signature
from blockvm.tools.language import Source, print_target
from blockvm.tools.language.project import read_documents

TIDY = """\
when flag clicked
forever
  if <key (space v) pressed?> then
    go to x: (1.5) y: (-2)
  else
    go to (random position v)
  end
  say [Hi, you?]
end
"""


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + TIDY.replace("\n", "\r\n"),
        TIDY.replace("\n", "\r"),
        TIDY.replace("  ", "\t"),
        TIDY.replace("  ", ""),
        TIDY.replace(" (", "\xa0("),
        TIDY.replace("\n", "  \n\n"),
        TIDY.upper().replace("HI, YOU", "Hi, you").replace("RANDOM POSITION", "random position"),
        TIDY.removesuffix("end\n"),
        TIDY.replace("when flag", "when green flag").replace("(space v) pressed?", "[space v] pressed"),
        "当绿旗被点击\n重复执行\n　如果＜按下（空格v）键？＞那么\n　　移到x：（１．５）y：（－2）\n　否则\n"
        "　　移到【随机位置 v】\n　结束\n　说［Hi, you?］\n结束",
    ],
)
def test_ways_of_typing_one_script(typed):
    project = read(typed)
    assert print_target(project.sprites[0], project) == TIDY


def test_chinese_puts_some_slots_in_another_order():
    chinese = (
        "将 [L v] 的第 (1) 项替换为 ([abc] 的第 (2) 个字符)\n在 [L v] 的第 (3) 项前插入 ((舞台 v) 的 [背景编号 v])"
    )
    english = (
        "replace item (1) of [L v] with (letter (2) of [abc])\ninsert ([backdrop # v] of (Stage v)) at (3) of [L v]"
    )
    assert blocks(chinese) == blocks(english)


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("set [ghost v] effect to (5)", ("looks_seteffectto", "GHOST")),
        ("set [pitch v] effect to (5)", ("sound_seteffectto", "PITCH")),
        ('set ["ghost" v] effect to (5)', ("looks_seteffectto", "ghost")),
        ("go to (mouse-pointer v)", ("motion_goto", "_mouse_")),
        ('go to ["mouse-pointer" v]', ("motion_goto", "mouse-pointer")),
        ("broadcast (空格 v)", ("event_broadcast", "空格")),
        ("play drum ((2) Bass Drum v) for (1) beats", ("music_playDrumForBeats", "2")),
        ("删除 [L v] 的第 (末尾 v) 项", ("data_deleteoflist", "L", "last")),
        ("stop all", ("control_stop", "all")),
    ],
)
def test_menus(typed, meaning):
    (block,) = blocks(typed)
    assert (block.opcode, *block.fields.values(), *block.inputs.values())[: len(meaning)] == meaning


def test_custom_blocks():
    project = read("""
        when flag clicked
        Jump (1) if <>
        move (2) steps
        move (3) steps :: motion
        define jump (height) if <ready?> :: without screen refresh
        say (join (height) <ready?>)
        define move (n) steps
    """)
    main, jump, _ = project.sprites[0].scripts
    assert list(map(shape, main.blocks[1:])) == ["jump %s if %b('1')", "move %s steps('2')", "movesteps('3')"]
    assert jump.blocks[0].signature == Signature("jump %s if %b", ["height", "ready?"], ["", "false"], no_refresh=True)
    assert shape(jump.blocks[1]) == "say(join(reporter_string_number(height), reporter_boolean(ready?)))"


def test_a_comment_belongs_to_the_block_that_it_touches():
    sprite = read("""
        // A note.
        // C:\\new

        // Above.
        when flag clicked  // Beside.
        say (timer :: comment [Inside.])
        // Left over.
    """).sprites[0]
    assert [note.text for note in sprite.notes] == ["A note.\nC:\\new", "Left over."]
    assert [block.comment for block in sprite.blocks()] == ["Above.\nBeside.", None, "Inside."]


def test_loose_blocks():
    scripts = read("when flag clicked\nloose blocks\nshow\nhide\nloose blocks\n(1 + timer)").sprites[0].scripts
    assert [list(map(shape, script.blocks)) for script in scripts[1:]] == [["show()", "hide()"], ["add('1', timer())"]]


def test_blocks_know_their_place():
    (say,) = blocks("say (1 + timer)")
    places = [block.place for block in say.walk()]
    assert [(place.line, place.column, place.width) for place in places] == [(3, 1, 15), (3, 6, 9), (3, 10, 5)]


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("show\n" * 1000, 1000),
        ("if <> then\n" * 200 + "end\n" * 200, 200),
        ("if <> then\n" + "else if <> then\n" * 300 + "end", 301),
        ("say " + "(1 - " * 500 + "1" + ")" * 500, 501),
        ("wait until " + "<" * 500 + "1" + " < 2>" * 500, 501),
    ],
    ids=["long", "ifs", "else-ifs", "formula", "comparisons"],
)
def test_deep_nesting(script, count):
    project = read(f"when flag clicked\n{script}")
    for each in (project, reread(project), reread(project, "zh", formulas=False)):
        assert len(list(each.sprites[0].blocks())) == 1 + count


@pytest.mark.parametrize("script", ["forever\n" * 2100, "x = " + "1 + " * 2100 + "1"], ids=["stacks", "formula"])
def test_nesting_past_the_limit_is_refused(script):
    (error,) = errors(f"when flag clicked\n{script}")
    assert f"{limits.NESTING:,} deep" in error.title


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SCRIPT_PIECES", 50)
    read(f"when flag clicked\nsay [{'word ' * 100}]")
    assert "more than 50 words" in errors("when flag clicked\n" + "show\n" * 30)[0].title


def test_an_editor_gets_each_line_with_its_depth_and_keeps_unchanged_lines():
    def entries(text):
        project = Project()
        return read_documents(project, [(project.stage, Source("a.blk", text))], cache=cache)[0].entries

    cache = {}
    before, after = entries(TIDY), entries(TIDY.replace("say [Hi, you?]", "say ("))
    assert [entry.depth for entry in before] == [0, 0, 1, 2, 1, 2, 1, 1, 0, 0]
    assert [old.number for old, new in zip(before, after, strict=True) if old.line is not new.line] == [8]
