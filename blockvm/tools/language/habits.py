"""What to write instead, for the habits of Python, JavaScript and goboscript, and for near misses of our own lines."""

import re

from blockvm.tools.language.characters import plain
from blockvm.translation import tr, tr_noop

_WHILE = tr_noop('A condition goes in angle brackets, with no "{{" or ":" after it: "repeat until <not <{a}>>".')
_IF = tr_noop('A condition goes in angle brackets, with no "{{" or ":" after it: "if <{a}> then".')
_COUNT = tr_noop('Use "repeat (10)", and count with a variable.')
_ANSWER = tr_noop('Write "ask [What is your name?] and wait", and then use "answer".')
_CASTS = tr_noop("Scratch turns text into numbers and back by itself, so leave this out.")

# In a hint, {a}, {b} and {c} are the groups of its pattern.
STATEMENTS = {
    r"#|/\*|--(?!\w+$)": tr_noop('A comment starts with "//".'),
    r"(print|console\.log|log|alert)\b": tr_noop('Use "say [Hello!]" to show something.'),
    r"(def|function|func|proc|nowarp)\b": tr_noop('A custom block starts with "define", as in "define jump (height)".'),
    r"onflag\b": tr_noop('Write "when flag clicked".'),
    r"onclick\b": tr_noop('Write "when this sprite clicked".'),
    r"onclone\b": tr_noop('Write "when I start as a clone".'),
    r'onkey +"(.*)"': tr_noop('Write "when [{a} v] key pressed".'),
    r'on +"(.*)"': tr_noop('Write "when I receive [{a} v]".'),
    r"(costumes|sounds) +\"": tr_noop('List them in project.yaml, under "{a}:".'),
    r"(return\b|返回) *[\"'“‘](.*)[\"'”’]$": tr_noop('Text goes in square brackets, not quotes: "{a} [{b}]".'),
    r"(return\b|返回) *(.+)": tr_noop('All of the value goes in one pair of brackets: "{a} ({b})".'),
    r"for +\w+ +in +range\b": _COUNT,
    r"for *\(?(?:const |let )?\w+ +(?:in|of) +(\w+)": (
        tr_noop('Use "repeat (length of [{a} v])", count with a variable i, and read "item (i) of [{a} v]".')
    ),
    r"for\b(?! each)": _COUNT,
    r"while *\(? *(true|1) *\)? *[:{]?$": tr_noop('Write "forever".'),
    r"while *\((.*)\) *\{$": _WHILE,
    r"while +([^<(].*?) *[:{]$": _WHILE,
    r"if *\((.*)\) *\{$": _IF,
    r"if +([^<(].*?) *[:{]$": _IF,
    r"until +(.*?) *\{?$": tr_noop(
        'A condition goes in angle brackets, with no "{{" or ":" after it: "repeat until <{a}>".'
    ),
    r"turn *\((.*)\)": tr_noop('Say which way: "turn right ({a}) degrees" or "turn left ({a}) degrees".'),
    r"go_?to *\(?([^,:]+), *([^,]+?)\)?$": tr_noop('Write "go to x: ({a}) y: ({b})".'),
    r"set_([xy]) *\(?(.+?)\)?$": tr_noop('Write "set {a} to ({b})".'),
    r"move +([^ ]+)$": tr_noop('Write "move ({a}) steps".'),
    r"(time\.)?sleep *\((.*)\)": tr_noop('Write "wait ({b}) seconds".'),
    r"input *\(": _ANSWER,
    r"break\b": tr_noop('Scratch has no "break". Use "repeat until <>", or "stop [this script v]".'),
    r"continue$": tr_noop('Scratch has no "continue". Put the rest of the round inside an "if".'),
    r"pass$": tr_noop("Take it out. The inside of a block may be empty."),
    r"global\b": tr_noop("Take it out. Every script of a sprite sees all its variables."),
    r"\} *else *\{?$": tr_noop('Write just "else".'),
    r"[{}]": tr_noop('Close a block with "end".'),
    r"(import|from) +(math|random|time)\b": tr_noop(
        'Take it out. "sqrt(x)", "pick random" and "wait" are always there.'
    ),
    r"(use|import|include) +(\w+)$": tr_noop('Write it as "use [{b}]".'),
    r"(var|let|const|local|variable) +(\w+)( *=.*)?$": tr_noop(
        'Write it as "variable [{b} v]{c}", outside any script.'
    ),
    r"shared variable +(\w+)( *=.*)?$": tr_noop('Write it as "shared variable [{a} v]{b}", outside any script.'),
    r"(list|shared list) +(\w+)$": tr_noop('Write it as "{a} [{b} v]".'),
    r"(\w+)\.(?:append|push) *\((.*)\)$": tr_noop('Write "add ({b}) to [{a} v]".'),
    r"(?:delete +(\w+)|(\w+)\.clear *\(\))$": tr_noop('Write "delete all of [{a}{b} v]".'),
    r"(\w+)\[(.+?)\] *= *(.*)": tr_noop('Write "replace item ({b}) of [{a} v] with ({c})". Items count from 1.'),
    r"(?:(\w+) *\+\+|\+\+(\w+))$": tr_noop('Write it as "{a}{b} += 1".'),
    r"(?:(\w+) *--|--(\w+))$": tr_noop('Write it as "{a}{b} -= 1".'),
    r"(\w+) *% *= *(.*)": tr_noop('Write it as "{a} = {a} mod ({b})".'),
    r"(\w+) *(?:==|:=) *(.*)": tr_noop('To set a variable, use one sign: "{a} = {b}".'),
    r"\w+( *, *\w+)+ *=": tr_noop("Set each variable on a line of its own."),
    r"([xy]) position *= *(.*)": tr_noop('To move the sprite, write "set {a} to ({b})".'),
    r"([xy]) position *\+= *(.*)": tr_noop('To move the sprite, write "change {a} by ({b})".'),
    r"([xy]) position *-= *(.*)": tr_noop('To move the sprite, write "change {a} by (-({b}))".'),
    r"(?!if |when |while |wait |repeat |else |set )(\w[\w -]*\w) *([-+]?=) *(.*)": (
        tr_noop('A name of several words needs brackets: "({a}) {b} {c}".')
    ),
    r"(\} *)?(else ?if|elif)\b": tr_noop('Write it as "else if <> then", with the condition in the angle brackets.'),
}
FORMULAS = {
    r".*;$": tr_noop('Take out the ";". A line needs nothing at its end.'),
    r"(f[\"']|`).*\{": tr_noop('Put text and values together with "join [Score: ] (score)".'),
    "[\"'“‘](.*)[\"'”’]$": tr_noop('Text goes in square brackets, not quotes: "[{a}]".'),
    r".*%": tr_noop('The remainder is "mod", as in "x mod 2".'),
    r".*\^|(math\.)?pow *\(": tr_noop('Scratch has no powers. For a square, write "x * x".'),
    r".* \? .* : |.* if .* else ": tr_noop('Choose between two values with "if" and "else" on lines of their own.'),
    r"!": tr_noop('Write "not".'),
    r"(true|false)$": tr_noop('Scratch has no such block. Use the text "[{a}]", or 1 and 0.'),
    r"(none|null|undefined)$": tr_noop('Scratch has no such value. Use the empty text "[]".'),
    r"(math\.)?pi$": tr_noop("Scratch has no such block. Write 3.141592653589793."),
    r"([0-9.]+) *([a-z_]\w*|\(.*\))$": tr_noop('To multiply, write "{a} * {b}".'),
    r"(\w+) *\[(\w+)\]$": tr_noop('An item of a list is "item ({b}) of [{a} v]". Items count from 1.'),
    r"(?:len *\((\w+)\)|(\w+)\.length|length +(\w+))$": (
        tr_noop('Write "length of [{a}{b}{c} v]" for a list, or "length of ({a}{b}{c})" for text.')
    ),
    r"(\w+) +in +(\w+)$": tr_noop('Write "[{b} v] contains ({a})?".'),
    r"(\w+) +is +(\w+)$": tr_noop('To compare, write "{a} = {b}".'),
    r"(int|parseint) *\((.*)\)$": tr_noop('For a whole number, write "floor({b})" or "round({b})".'),
    r"(str|float|number|string|parsefloat) *\(": _CASTS,
    r"(input|prompt) *\(": _ANSWER,
    r"join *([(\[].*[)\]] *){3}": tr_noop('It joins two things. For three, write "join (a) (join (b) (c))".'),
    r"(?:math\.)?(min|max) *\(": (
        tr_noop('Put "use [maths]" at the top. Then "{a} of (a) and (b)" leaves its answer in "result".')
    ),
    r"(math\.)?(random|randint)\b": tr_noop('Write "pick random (1) to (10)".'),
}


def habit(habits: dict[str, str], typed: str) -> str | None:
    for pattern, hint in habits.items():
        if found := re.match(pattern, plain(typed[:200]), re.IGNORECASE):
            return tr(hint, **dict(zip("abc", found.groups(""), strict=False)))
    return None
