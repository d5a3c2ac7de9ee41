import pytest
from language.support import blocks, read, shape

from blockvm.tools.language import print_target

NAMES = (
    "".join(f"variable [{name} v]\n" for name in ("a", "b", "c", "v", "hi-score", "a v", "...", "", "距离"))
    + "list [L v]"
)


def value(slot, before=NAMES):
    return shape(blocks(f"say {slot}", before)[0].inputs["MESSAGE"])


@pytest.mark.parametrize(
    ("slot", "meaning"),
    [
        ("(a + b * c)", "add(a, multiply(b, c))"),
        ("(a - b - c)", "subtract(subtract(a, b), c)"),
        ("(a-(b-c))", "subtract(a, subtract(b, c))"),
        ("(-a mod 3)", "mod(subtract('0', a), '3')"),
        ("(a * -1.50)", "multiply(a, '-1.50')"),
        ("(a * v)", "multiply(a, v)"),
        ("(1e+21)", "'1e+21'"),
        ("(1e+21 - .5)", "subtract('1e+21', '.5')"),
        ("(007)", "'007'"),
        ("()", "''"),
        ("(floor(a) * 2)", "multiply(mathop(floor, a), '2')"),
        ("([10 ^ v] of (a))", "mathop(10 ^, a)"),
        ("(item (a) of [L v] + mouse x)", "add(itemoflist(L, a), mousex())"),
        ("<a or b and not c = 1>", "or(a, and(b, not(equals(c, '1'))))"),
        ("<a <= 1 or b >= 2 or c != 3>", "or(or(not(gt(a, '1')), not(lt(b, '2'))), not(equals(c, '3')))"),
        ("<a > 1 与 <b = 2> 不成立>", "and(gt(a, '1'), not(equals(b, '2')))"),
        ("((a)除以(b)的余数)", "mod(a, b)"),
        ("(length of [L v])", "lengthoflist(L)"),
        ("(length of (L))", "length(listcontents(L))"),
        ("<[L v] contains [x]?>", "listcontainsitem(L, 'x')"),
        ("<[L] contains [x]>", "contains('L', 'x')"),
        ("([x position v] of (Cat v))", "of(x position, 'Cat')"),
        ("([abs v] of (Stage v))", "of(abs, '_stage_')"),
        ("(hi-score)", "hi-score"),
        ("((hi-score) + 1)", "add(hi-score, '1')"),
        ("(a \\v)", "a v"),
        ("(...)", "..."),
        ("(:: variables)", ""),
        ("(距离)", "距离"),
        ("[a \\] \\n // (b \\v]", "'a ] \\n // (b v'"),
        ("[【标题】（一）]", "'【标题】（一）'"),
    ],
)
def test_what_a_slot_means(slot, meaning):
    assert value(slot) == meaning


@pytest.mark.parametrize(
    "typed",
    [
        "if <<(a) < (b)> and <(b) > (c)>> then",
        "if <<(a)<(b)>and<(b)>(c)>>then",
        "if < < (a) < (b) > and < (b) > (c) > > then",
        "if <a<b and b>c> then",
        "if <a <b and b >c> then",
        "IF <a < b AND b > c> THEN",
        "如果<<(a)<(b)>与<(b)>(c)>>那么",
        "如果＜＜（a）＜（b）＞与＜（b）＞（c）＞＞那么",
    ],
)
def test_angle_brackets_are_told_from_comparisons(typed):
    assert shape(blocks(typed, NAMES)[0]) == "if(and(lt(a, b), gt(b, c)))"


def test_a_bracket_next_to_an_equals_sign():
    assert value("<<mouse down?>=[true]>") == "equals(mousedown(), 'true')"
    assert value("<a>=1>") == "not(lt(a, '1'))"


def test_a_declared_name_never_changes_how_a_longer_formula_splits():
    names = "variable [a v]\nvariable [b v]\nvariable [a-b v]"
    assert value("(a-b)", names) == "a-b"
    assert value("(a-b + 1)", names) == "add(subtract(a, b), '1')"


def test_a_declared_name_wins_over_a_reporter_unless_marked():
    assert value("(size)") == "size()"
    assert value("(size)", "variable [size v]") == "size"
    assert value("(size :: looks)", "variable [size v]") == "size()"


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("a = b + 1", "set [a v] to ((b) + (1))"),
        ("a = b < 1", "set [a v] to <(b) < [1]>"),
        ("a += 1", "change [a v] by (1)"),
        ("a -= 1", "change [a v] by (-1)"),
        ("a -= b + 1", "change [a v] by ((0) - ((b) + (1)))"),
        ("a *= b + 1", "set [a v] to ((a) * ((b) + (1)))"),
        ("(hi-score) /= 2", "set [hi-score v] to ((hi-score) / (2))"),
        (
            "if <a> then\nelse if <b> then\nshow\nelse\nhide\nend",
            "if <a> then\nelse\nif <b> then\nshow\nelse\nhide\nend\nend",
        ),
    ],
)
def test_short_forms(short, long):
    assert blocks(short, NAMES) == blocks(long, NAMES)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("set [a v] to (((a) + (b)) + ((c) * (2)))", "a = a + b + c * 2"),
        ("set [a v] to ((a) + ((b) + (c)))", "a = a + (b + c)"),
        ("say (([cos v] of (a)) * ((0) - (b)))", "say (cos(a) * -b)"),
        ("wait until <<not <(a) < [1]>> and <mouse down?>>", "wait until <a >= 1 and <mouse down?>>"),
        ("change [a v] by (-1.0)", "a -= 1.0"),
        ("set [hi-score v] to ((hi-score) + (1))", "set [hi-score v] to ((hi-score) + 1)"),
    ],
)
def test_printing_leaves_out_needless_brackets_or_gives_pure_scratchblocks(typed, printed):
    project = read(f"{NAMES}\nwhen flag clicked\n{typed}")
    assert print_target(project.sprites[0], project).splitlines()[-1] == printed
    assert print_target(project.sprites[0], project, formulas=False).splitlines()[-1] == typed
