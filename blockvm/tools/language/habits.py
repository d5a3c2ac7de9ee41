"""What to write instead, for the habits of Python, JavaScript and goboscript, and for near misses of our own lines."""

import re

from blockvm.tools.language.characters import plain

_COMPARE = r'A condition goes in angle brackets, with no "{" or ":" after it:'
_COUNT = 'Use "repeat (10)", and count with a variable.'
_ANSWER = 'Write "ask [What is your name?] and wait", and then use "answer".'
_CASTS = "Scratch turns text into numbers and back by itself, so leave this out."

STATEMENTS = {
    r"#|/\*|--(?!\w+$)": 'A comment starts with "//".',
    r"(print|console\.log|log|alert)\b": 'Use "say [Hello!]" to show something.',
    r"(def|function|func|proc|nowarp)\b": 'A custom block starts with "define", as in "define jump (height)".',
    r"onflag\b": 'Write "when flag clicked".',
    r"onclick\b": 'Write "when this sprite clicked".',
    r"onclone\b": 'Write "when I start as a clone".',
    r'onkey +"(.*)"': r'Write "when [\1 v] key pressed".',
    r'on +"(.*)"': r'Write "when I receive [\1 v]".',
    r"(costumes|sounds) +\"": r'List them in project.yaml, under "\1:".',
    r"(return\b|返回) *[\"'“‘](.*)[\"'”’]$": r'Text goes in square brackets, not quotes: "\1 [\2]".',
    r"(return\b|返回) *(.+)": r'All of the value goes in one pair of brackets: "\1 (\2)".',
    r"for +\w+ +in +range\b": _COUNT,
    r"for *\(?(?:const |let )?\w+ +(?:in|of) +(\w+)": (
        r'Use "repeat (length of [\1 v])", count with a variable i, and read "item (i) of [\1 v]".'
    ),
    r"for\b(?! each)": _COUNT,
    r"while *\(? *(true|1) *\)? *[:{]?$": 'Write "forever".',
    r"while *\((.*)\) *\{$": rf'{_COMPARE} "repeat until <not <\1>>".',
    r"while +([^<(].*?) *[:{]$": rf'{_COMPARE} "repeat until <not <\1>>".',
    r"if *\((.*)\) *\{$": rf'{_COMPARE} "if <\1> then".',
    r"if +([^<(].*?) *[:{]$": rf'{_COMPARE} "if <\1> then".',
    r"until +(.*?) *\{?$": rf'{_COMPARE} "repeat until <\1>".',
    r"turn *\((.*)\)": r'Say which way: "turn right (\1) degrees" or "turn left (\1) degrees".',
    r"go_?to *\(?([^,:]+), *([^,]+?)\)?$": r'Write "go to x: (\1) y: (\2)".',
    r"set_([xy]) *\(?(.+?)\)?$": r'Write "set \1 to (\2)".',
    r"move +([^ ]+)$": r'Write "move (\1) steps".',
    r"(time\.)?sleep *\((.*)\)": r'Write "wait (\2) seconds".',
    r"input *\(": _ANSWER,
    r"break\b": 'Scratch has no "break". Use "repeat until <>", or "stop [this script v]".',
    r"continue$": 'Scratch has no "continue". Put the rest of the round inside an "if".',
    r"pass$": "Take it out. The inside of a block may be empty.",
    r"global\b": "Take it out. Every script of a sprite sees all its variables.",
    r"\} *else *\{?$": 'Write just "else".',
    r"[{}]": 'Close a block with "end".',
    r"(import|from) +(math|random|time)\b": 'Take it out. "sqrt(x)", "pick random" and "wait" are always there.',
    r"(use|import|include) +(\w+)$": r'Write it as "use [\2]".',
    r"(var|let|const|local|variable) +(\w+)( *=.*)?$": r'Write it as "variable [\2 v]\3", outside any script.',
    r"shared variable +(\w+)( *=.*)?$": r'Write it as "shared variable [\1 v]\2", outside any script.',
    r"(list|shared list) +(\w+)$": r'Write it as "\1 [\2 v]".',
    r"(\w+)\.(?:append|push) *\((.*)\)$": r'Write "add (\2) to [\1 v]".',
    r"(?:delete +(\w+)|(\w+)\.clear *\(\))$": r'Write "delete all of [\1\2 v]".',
    r"(\w+)\[(.+?)\] *= *(.*)": r'Write "replace item (\2) of [\1 v] with (\3)". Items count from 1.',
    r"(?:(\w+) *\+\+|\+\+(\w+))$": r'Write it as "\1\2 += 1".',
    r"(?:(\w+) *--|--(\w+))$": r'Write it as "\1\2 -= 1".',
    r"(\w+) *% *= *(.*)": r'Write it as "\1 = \1 mod (\2)".',
    r"(\w+) *(?:==|:=) *(.*)": r'To set a variable, use one sign: "\1 = \2".',
    r"\w+( *, *\w+)+ *=": "Set each variable on a line of its own.",
    r"([xy]) position *= *(.*)": r'To move the sprite, write "set \1 to (\2)".',
    r"([xy]) position *\+= *(.*)": r'To move the sprite, write "change \1 by (\2)".',
    r"([xy]) position *-= *(.*)": r'To move the sprite, write "change \1 by (-(\2))".',
    r"(?!if |when |while |wait |repeat |else |set )(\w[\w -]*\w) *([-+]?=) *(.*)": (
        r'A name of several words needs brackets: "(\1) \2 \3".'
    ),
    r"(\} *)?(else ?if|elif)\b": 'Write it as "else if <> then", with the condition in the angle brackets.',
}
FORMULAS = {
    r".*;$": 'Take out the ";". A line needs nothing at its end.',
    r"(f[\"']|`).*\{": 'Put text and values together with "join [Score: ] (score)".',
    "[\"'“‘](.*)[\"'”’]$": r'Text goes in square brackets, not quotes: "[\1]".',
    r".*%": 'The remainder is "mod", as in "x mod 2".',
    r".*\^|(math\.)?pow *\(": 'Scratch has no powers. For a square, write "x * x".',
    r".* \? .* : |.* if .* else ": 'Choose between two values with "if" and "else" on lines of their own.',
    r"!": 'Write "not".',
    r"(true|false)$": r'Scratch has no such block. Use the text "[\1]", or 1 and 0.',
    r"(none|null|undefined)$": 'Scratch has no such value. Use the empty text "[]".',
    r"(math\.)?pi$": "Scratch has no such block. Write 3.141592653589793.",
    r"([0-9.]+) *([a-z_]\w*|\(.*\))$": r'To multiply, write "\1 * \2".',
    r"(\w+) *\[(\w+)\]$": r'An item of a list is "item (\2) of [\1 v]". Items count from 1.',
    r"(?:len *\((\w+)\)|(\w+)\.length|length +(\w+))$": (
        r'Write "length of [\1\2\3 v]" for a list, or "length of (\1\2\3)" for text.'
    ),
    r"(\w+) +in +(\w+)$": r'Write "[\2 v] contains (\1)?".',
    r"(\w+) +is +(\w+)$": r'To compare, write "\1 = \2".',
    r"(int|parseint) *\((.*)\)$": r'For a whole number, write "floor(\2)" or "round(\2)".',
    r"(str|float|number|string|parsefloat) *\(": _CASTS,
    r"(input|prompt) *\(": _ANSWER,
    r"join *([(\[].*[)\]] *){3}": 'It joins two things. For three, write "join (a) (join (b) (c))".',
    r"(?:math\.)?(min|max) *\(": (
        r'Put "use [maths]" at the top. Then "\1 of (a) and (b)" leaves its answer in "result".'
    ),
    r"(math\.)?(random|randint)\b": 'Write "pick random (1) to (10)".',
}


def habit(habits: dict[str, str], typed: str) -> str | None:
    for pattern, hint in habits.items():
        if found := re.match(pattern, plain(typed[:200]), re.IGNORECASE):
            return found.expand(hint)
    return None
