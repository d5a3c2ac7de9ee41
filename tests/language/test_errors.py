import random

import pytest
from language.support import errors, read, reread

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError

BEFORE = "variable [score v]\nvariable [hi-score v]\nlist [L v]\ndefine jump (h)\nwhen flag clicked\n"

# What was typed, with | between lines; the line at fault; and what the message must say.
MISTAKES = [
    ("mvoe (7) steps", 1, 'Did you mean "move (7) steps"?'),
    ("move 10 steps", 1, 'Did you mean "move (10) steps"?'),
    ("移动 10 步", 1, 'Did you mean "移动 (10) 步"?'),
    ("say Hello", 1, 'Did you mean "say [Hello]"?'),
    ("say ('Hello')", 1, "double quotes"),
    ("say (Hello)", 1, "If it is text, write [Hello]."),
    ("move (10 steps", 1, 'this "(" is never closed'),
    ("move 10) steps", 1, 'this ")" closes nothing'),
    ("set [lives v to (3)|say (lives)", 1, 'this "[" is never closed'),
    ("set lives to 3|say (lives)", 1, 'Did you mean "set [lives v] to (3)"?'),
    ("if <score > 5 then|  show|end", 1, 'this "<" is never closed'),
    ("if score > 5 then|  show|else|  hide|end", 1, 'Did you mean "if <score > 5> then"?'),
    ("if <score => 5> then|end", 1, '">="'),
    ("if <1 < score < 5> then|end", 1, '"a < b and b < c"'),
    ("if <score = 1 && score = 2> then|end", 1, 'Write "and".'),
    ("wait until <key [spaec v] pressed?>", 1, 'Did you mean "space"?'),
    ("stop [everything v]", 1, "It has: all, this script"),
    ("forevr|  show|end", 1, 'Did you mean "forever"?'),
    ("forever|  if <> then|    show|  hide|end", 4, '"if <> then" on line 7 is still open.'),
    ("repeat (3)|  show|hide", 3, 'an "end" is missing before this line'),
    ("if <> then|  repeat (2)|    show|else|  hide|end", 4, '"repeat (2)" on line 7 is still open.'),
    ("repeat (3)|  show|edn|hide", 3, 'Did you mean "end"?'),
    ("if <> then|  show|else if score = 2 then|  hide|end|show", 3, "in the angle brackets"),
    ("show|end", 2, 'this "end" has nothing to close'),
    ("else", 1, 'this "else" has no "if"'),
    ("if <> then|else|else|end", 3, 'has had its "else" already'),
    ("Score = 5", 1, 'Did you mean "score"?'),
    ("score = scroe + 1", 1, 'Did you mean "score"?'),
    ("score = hi-score + 1", 1, 'Write "(hi-score)".'),
    ("score = score +", 1, '"+" has nothing after it'),
    ("score = score % 2", 1, '"mod"'),
    ("score = L [1]", 1, '"L[1]"'),
    ("score = ([sqr v] of (4))", 1, 'Did you mean "sqrt"?'),
    ("score = (score) (2)", 1, "Is an operator"),
    ("score = [score v]", 1, 'write "(score)"'),
    ("score = jump (1)", 1, "gives no value"),
    ("score++", 1, '"score += 1"'),
    ("add (1) to [score v]", 1, '"score" is a variable'),
    ("broadcast (go)", 1, 'write "(go v)"'),
    ("jump (1) (2)", 1, "takes 1 input, not 2"),
    ("say (h)", 1, 'It is an input of "jump ()"'),
    ("define f (n)|n -= 1", 2, '"n" cannot be changed'),
    ("define jump (x)", 1, "is defined twice"),
    ("define f :: without refresh", 1, 'Did you mean "without screen refresh"?'),
    ("when flag clickd|show", 1, 'Did you mean "when flag clicked"?'),
    ("variable [lives v] = 3|show|hide", 1, "ends the script above it"),
    ("repeat (3)|  variable [n v]|  show|end", 2, "ends the script above it"),
    ("角度 = 1|说 (角渡)", 2, 'Did you mean "角度"?'),
    ("show|=======|hide", 2, "git left this mark"),
    ("<<<<<<< HEAD", 1, "git left this mark"),
    ("[/scratchblocks]", 1, "a tag for the Scratch forums"),
    ("定义 开始 将 [score v] 设为 (1.5)", 1, "holds several blocks"),
    ("when flag clicked move (10) steps", 1, "holds several blocks"),
    ("x position += 5", 1, '"change x by (5)"'),
    ("(x position) = 5|say (x position)", 1, '"set x to (0)"'),
    ("direction += 15|say (direction)", 1, '"turn right (15) degrees"'),
    ("大小 = 50", 1, "将大小设为"),
    ("if score > 5:|  show", 1, '"if <score > 5> then"'),
    ("while True:|  show", 1, '"forever"'),
    ("L.append(3)", 1, '"add (3) to [L v]"'),
    ("score[1] = 5", 1, "Only a list has items"),
    ("score = L.length", 1, '"len(L)"'),
    ("score = int(score)", 1, '"floor(score)"'),
    ("score = 5;", 1, 'Take out the ";"'),
    ("const N = 5;", 1, '"constant N = 5"'),
    ("if <score === 3> then|end", 1, 'write "a = b"'),
    ("goto 1, 2;", 1, '"go to x: (1) y: (2)"'),
    ("variable [score v] = 3|variable [score v] = 4", 2, "is given a value twice"),
    ("list [rows v]|  0100|end", 2, "make it text: [0100]"),
    ("x position", 1, "nothing uses it"),
    ("# a comment", 1, 'A comment starts with "//".'),
    ("use camera", 1, '"use [camera]"'),
    ('use "camera"', 1, '"use [camera]"'),
    ("def add(a, b):|  return a + b|when flag clicked|say (add(1, 2))", 1, '"define add (a) (b)"'),
    ("list primes = 2, 3|proc tick {", 2, '"define tick"'),
    ("define f (n)|say ($n)", 2, 'Write just "n".'),
    ("for (let i = 0; i < 3; i++)|  say (i)|end", 1, '"for i = 1 to 10"'),
    ("while score > 0:|  show", 1, '"while <score > 0>"'),
    ("score = 1 # one", 1, 'A comment starts with "//".'),
    ('say "Hi";', 1, 'Take out the ";"'),
    ('say f"Hi {score}"', 1, "takes formulas as it is"),
    ('say "Hi " + score', 1, '"join(a, b)"'),
    ("say abs(score)", 1, '"say (abs(score))"'),
    ("print(score)", 1, '"log (score)"'),
    ("say (sum(L))", 1, "no such function"),
    ("say (round(score, 2))", 1, "takes one value"),
    ("del L[2]", 1, '"delete (2) of [L v]"'),
    ("self.score += 1", 1, '"score += 1"'),
    ("say (A.score)", 1, '"[score v] of [A v]"'),
    ("foo [foo v]", 1, "no block called"),
    ("define set_to (a) (b)|set_to(1, lost)", 2, 'no variable called "lost"'),
]


@pytest.mark.parametrize(("typed", "line", "message"), MISTAKES)
def test_a_mistake_gives_one_error_with_its_remedy(typed, line, message):
    (error,) = errors(BEFORE + typed.replace("|", "\n"))
    assert error.place.line == BEFORE.count("\n") + line
    assert message in error.render()
    assert error.hint


def test_every_error_comes_in_one_go_and_in_order():
    found = errors("when flag clicked\nmvoe (1) steps\nrepeat (a + b)\n  say [hi\nshow", "when flag clicked\nend")
    assert [str(error.place) for error in found] == [
        *("A.blk:2:1", "A.blk:3:9", "A.blk:3:13", "A.blk:4:7", "A.blk:5:1"),
        "B.blk:2:1",
    ]


def test_a_file_that_is_no_script_is_given_up_on():
    found = errors("end\n" * 1000)
    assert len(found) == limits.ERRORS + 1
    assert "stopped reading" in found[-1].title


def test_how_an_error_looks():
    (error,) = errors("when flag clicked\nposX = 1\nset [mapX v] to (floor(posx) + 1)")
    assert error.render().splitlines() == [
        'error: there is no variable called "posx"',
        "  A.blk:3:24",
        "    3 | set [mapX v] to (floor(posx) + 1)",
        "      |                        ^^^^",
        '  Did you mean "posX"?',
    ]


def test_carets_line_up_under_chinese():
    assert errors("当绿旗被点击\n说 (分数)")[0].render().splitlines()[2:4] == ["    2 | 说 (分数)", "      |     ^^^^"]


def test_a_long_line_is_cut_around_the_place():
    _, _, excerpt, carets = (
        Diagnostic("oops", Place("a", 1, 501, 3, "x" * 500 + "bad" + "x" * 500)).render().split("\n")
    )
    assert len(excerpt) < 120
    assert excerpt.index("bad") == carets.index("^^^")


def test_control_characters_do_not_reach_the_terminal():
    nasty = "\x1b[2J\x07\r\x9b\u202e\ud800"
    assert Diagnostic(nasty, Place(nasty, 1, 1, 1, nasty), nasty).render().replace("\n", "").isprintable()


FRAGMENTS = [
    *("(", ")", "[", "]", "<", ">", "=", "+=", "-", "*", "::", "//", "\\", ",", "?", "【", "】", "（", "）", "1"),
    *("0.5", "score", "L", "h", "v", "and", "not", "mod", "of", "end", "else", "if", "then", "define", "jump"),
    *("定义", "的", "say", "use", "variable", "list", "opcode", "custom", "code", "mouth", "number", "comment"),
    *("shared", "mutation", "[L v]", "[score v]", "(score)", "[a]", "<>", "()", "loose blocks", "repeat (1)"),
    *("if <> then", "when flag clicked"),
    *["\n"] * 10,
]


def fuzz(seed):
    chance = random.Random(seed)
    text = BEFORE + "".join(
        piece + chance.choice(["", " ", " "]) for piece in chance.choices(FRAGMENTS, k=chance.randrange(12))
    )
    try:
        project = read(text)
    except ProjectError as error:
        assert all(diagnostic.place.line and diagnostic.hint for diagnostic in error.diagnostics)
    else:
        assert reread(project).sprites == project.sprites


def test_random_text_is_read_or_refused_but_never_crashes():
    for seed in range(400):
        fuzz(seed)
