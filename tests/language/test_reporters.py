"""Custom blocks that give a value."""

import random

import pytest
from language.support import blocks, errors, read, reread, shape

from blockvm.model import Block, Project, Script, Signature, Target, usual_defaults
from blockvm.tools.language import print_target

DEFINED = """
variable [n v]
define fib (n)
return (n)
define tick
return (1)
define next message
return [go]
define gcd (a) (b)
return (a)
define larger of (a) and (b)
return (a)
define is (n) odd
return <n mod 2 = 1>
define jump (height)
change y by (height)
define 阶乘 (n)
返回 (n)
"""


@pytest.mark.parametrize(
    "line, meaning",
    [
        ("n = fib(n - 1) + fib (2)", "add(fib %s(subtract(n, '1')), fib %s('2'))"),
        ("n = tick() * tick", "multiply(tick(), tick())"),
        ("say (next message)", "next message()"),
        ("broadcast (next message)", "next message()"),
        ("n = gcd(n + 1, gcd(2, -3))", "gcd %s %s(add(n, '1'), gcd %s %s('2', '-3'))"),
        ("n = gcd ([a, b]) (2)", "gcd %s %s('a, b', '2')"),
        ("n = gcd（1，2）", "gcd %s %s('1', '2')"),
        ("n = larger of (1) and (2)", "larger of %s and %s('1', '2')"),
        ("n += 1 + (larger of (1) and (2))", "add('1', larger of %s and %s('1', '2'))"),
        ("if <is (n) odd and not is (2) odd> then", "and(is %s odd(n), not(is %s odd('2')))"),
        ("说 (阶乘（n - 1）)", "阶乘 %s(subtract(n, '1'))"),
    ],
)
def test_a_custom_block_in_a_slot(line, meaning):
    (value,) = blocks(line, DEFINED)[0].inputs.values()
    assert shape(value) == meaning


def test_the_short_forms_are_statements_too():
    assert list(map(shape, blocks("tick()\ngcd(1, 2)", DEFINED))) == ["tick()", "gcd %s %s('1', '2')"]


@pytest.mark.parametrize("word", ["return", "返回"])
def test_a_bare_return_is_scratchs_stop(word):
    assert blocks(word) == blocks("stop [this script v]")


def test_a_name_or_a_custom_block_called_return_wins():
    assert shape(blocks("say (return)", "variable [return v]")[0]) == "say(return)"
    assert shape(blocks("return (1)", "define return (x)")[0]) == "return %s('1')"
    sprite = "use [tools]\nvariable [return v]\ndefine return (x)"
    project = read(sprite, tools="when flag clicked\nreturn (return)")
    assert shape(project.sprites[0].scripts[-1].blocks[1]) == "return %s(return)"


def test_only_a_block_that_returns_takes_the_words_of_a_reporter():
    assert shape(blocks("say (answer)", "define answer\nshow")[0]) == "say(answer())"
    assert blocks("say (answer)", "define answer\nshow")[0].inputs["MESSAGE"].opcode == "sensing_answer"
    assert blocks("say (answer)", "define answer\nreturn (1)")[0].inputs["MESSAGE"].opcode == "procedures_call"
    assert shape(blocks("say (n + n())", "variable [n v]\ndefine n\nreturn (1)")[0]) == "say(add(n, n()))"


@pytest.mark.parametrize(
    "text, expected",
    [
        ("定义 f (n)\n返回n", "Put a space"),
        ("define f(a, b)\nreturn (a)", "brackets of its own"),
        (f"{DEFINED}when flag clicked\nsay (jump (1))", 'end its definition with "return (value)"'),
        (f"{DEFINED}when flag clicked\nsay (gcd(1, 2, 3))", "takes 2 inputs, not 3"),
        (f"{DEFINED}when flag clicked\nsay (fibb(1))", 'Did you mean "fib (1)"'),
        (f"{DEFINED}when flag clicked\nsay (1 + larger of (1) and (2))", "brackets of its own"),
    ],
)
def test_a_slip_gets_one_error_that_says_what_to_write(text, expected):
    (error,) = errors(text)
    assert expected in f"{error.title} {error.hint}"


def test_calls_are_printed_as_people_write_them():
    lines = ["n = fib(n - 1) + tick()", "say (larger of (1) and (2))", "wait until <is (n) odd>"]
    project = read(DEFINED + "when flag clicked\n" + "\n".join(lines))
    assert print_target(project.sprites[0], project).splitlines()[-3:] == lines


AWKWARD = [
    *("f", "f %s", "F %s", "f %s %s", "n", "answer", "round", "round %s", "abs %s", "abs", "join %s %s", "x position"),
    *("%s + %s", "%s and %s", "n + %s", "f %s and %s", "not %b", "%s", "%s %s", "5", "a v", "%s piano v", "is %s > %s"),
    *(
        "return %s",
        "opcode %s",
        "then",
        "%b then",
        "ok?",
        "f %s or",
        "- %s",
        "a, b",
        "%s 不成立",
        "绝对值 %s",
        "",
        " f",
    ),
]


@pytest.mark.parametrize("language, formulas", [("en", True), ("zh", True), ("en", False)])
def test_reporters_with_awkward_words_read_back(language, formulas):
    def value(depth):
        if depth > 2 or chance.random() < 0.15:
            return chance.choice(["1", "", "a", Block("data_variable", fields={"VARIABLE": "n"})])
        if chance.random() < 0.5:
            code = chance.choice(codes)
            inputs = {str(index): value(depth + 1) for index in range(code.count("%"))}
            return Block("procedures_call", inputs, signature=Signature(code))
        opcode, *slots = chance.choice(built_in).split()
        fields = {"OPERATOR": "abs"} if opcode == "operator_mathop" else {}
        return Block(opcode, {name: value(depth + 1) for name in slots}, fields)

    built_in = ["sensing_answer", "motion_xposition", "operator_round NUM", "operator_mathop NUM"]
    built_in += ["operator_add NUM1 NUM2", "operator_join STRING1 STRING2", "operator_not OPERAND"]
    built_in += [f"operator_{name} OPERAND1 OPERAND2" for name in ("and", "gt", "lt")]
    for seed in range(100):
        chance = random.Random(seed)
        codes, stage = chance.sample(AWKWARD, 4), Target("Stage", is_stage=True, variables={"n": 0.0})
        for code in codes:
            signature = Signature(code, ["p", "q"][: code.count("%")], usual_defaults(code, code.count("%")))
            setting = Block("data_setvariableto", {"VALUE": value(0)}, {"VARIABLE": "n"})
            last = Block("procedures_return" if chance.random() < 0.9 else "looks_say")
            last.inputs["VALUE" if last.opcode == "procedures_return" else "MESSAGE"] = value(0)
            stage.scripts.append(Script([Block("procedures_definition", signature=signature), setting, last]))
        project = Project(stage)
        text = print_target(stage, project, language, formulas)
        assert reread(project, language, formulas).stage.scripts == stage.scripts, text
