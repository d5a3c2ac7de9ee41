"""What to write instead, for the habits of Python, JavaScript and goboscript, and for near misses of our own lines."""

import re

from blockvm.tools.language.characters import plain
from blockvm.translation import tr, tr_noop

LONGEST_HABIT = 200
"""How much of a line is looked at."""

_WHILE = tr_noop('A condition goes in angle brackets, with no "{{" or ":" after it: "while <{a}>".')
_IF = tr_noop('A condition goes in angle brackets, with no "{{" or ":" after it: "if <{a}> then".')
_COUNT = tr_noop('To count, write "for i = 1 to 10". Both ends count.')
_NO_LIST = tr_noop('Only a list has items. To make one, write "list {a}" at the top of the file.')
_ANSWER = tr_noop('Write "ask [What is your name?] and wait", and then use "answer".')
_CASTS = tr_noop("Scratch turns text into numbers and back by itself, so leave this out.")
_CONTAINS = tr_noop('Write "[{b} v] contains ({a})?" for a list, or "({b}) contains ({a})?" for a text.')
_COMMENT = tr_noop('A comment starts with "//".')
_INTERPOLATE = tr_noop('Text in double quotes takes formulas as it is: "Score: {{score}}".')
_DECIMALS = tr_noop('For decimals, write "use [maths]" at the top of the file, and "format ({a}) with ({b}) decimals".')
_NO_OWNER = tr_noop('A sprite\'s own variable needs nothing before its name. Write just "{a}".')
_AFTER_CODE = r".*(?<!item)(?<!costume)(?<!backdrop) +(#|/\*) "
NO_LOCAL_LISTS = tr_noop('A list cannot be local. Declare it at the top of the file, as in "list primes = 2, 3, 5".')
SEMICOLON = tr_noop('Take out the ";". A line needs nothing at its end.')
JOINING = tr_noop('To put texts together, write "join(a, b)", or put formulas in the text: "Score: {{score}}".')

# In a hint, {a}, {b} and {c} are the groups of its pattern, and {slots} is the last group with brackets for its commas.
STATEMENTS = {
    rf"#|/\*|--(?!\w+$)|{_AFTER_CODE}": _COMMENT,
    r"(?:print|console\.log|log|alert)(?: *\(([^,]+)\)| +([^,(]+))$": tr_noop(
        'Use "say ({a}{b})" for the stage, or "log ({a}{b})" for the terminal.'
    ),
    r"(print|console\.log|log|alert)\b": tr_noop(
        'Use "say [Hello!]" for the stage, or "log [Hello!]" for the terminal.'
    ),
    r"(?:def|function|func|proc) +(\w+) *\(?([\w, ]*?)\)? *[:{]?$": tr_noop('Write "define {a}{slots}".'),
    r"(def|function|func|proc|nowarp)\b": tr_noop('A custom block starts with "define", as in "define jump (height)".'),
    r"onflag\b": tr_noop('Write "when flag clicked".'),
    r"onclick\b": tr_noop('Write "when this sprite clicked".'),
    r"onclone\b": tr_noop('Write "when I start as a clone".'),
    r'onkey +"(.*)"': tr_noop('Write "when [{a} v] key pressed".'),
    r'on +"(.*)"': tr_noop('Write "when I receive [{a} v]".'),
    r"(costumes|sounds) +\"": tr_noop('List them in project.yaml, under "{a}:".'),
    r"%define +(\w+) +(.*)": tr_noop('Write "constant {a} = {b}".'),
    r"(class|struct|enum|try|except|catch|switch)\b.*[:{}]$": tr_noop('Scratch has nothing like "{a}".'),
    r"for *\(?(?:const |let |each )?(\w+) +(?:in|of) +(\w+)\)? *[:{]?$": tr_noop('Write "for {a} in {b}".'),
    r"for\b(?! each)": _COUNT,
    r"(对于|返回|局部变量|常量)\w": tr_noop("Put a space between each word and the name or number beside it."),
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
    r"(time\.)?(?:sleep *\(|wait +(?=[\w.]+$))(.*?)\)?$": tr_noop('Write "wait ({b}) seconds".'),
    r"input *\(": _ANSWER,
    r"pass$": tr_noop("Take it out. The inside of a block may be empty."),
    r"global\b": tr_noop("Take it out. Every script of a sprite sees all its variables."),
    r"(\} *)?(else ?if|elif)\b": tr_noop('Write it as "else if <> then", with the condition in the angle brackets.'),
    r"\} *else *\{?$": tr_noop('Write just "else".'),
    r"[{}]": tr_noop('Close a block with "end".'),
    r"(import|from) +(math|random|time)\b": tr_noop(
        'Take it out. "sqrt(x)", "pick random" and "wait" are always there.'
    ),
    r'(use|import|%?include) +"?([\w/]+)"?$': tr_noop('Write it as "use [{b}]".'),
    r"(?:var|let) +(\w+)( *=.*)?$": tr_noop('Write "local {a}{b}" in a script, or "variable {a}{b}" outside any.'),
    r"const +(\w+)( *=.*)?$": tr_noop('Write "constant {a}{b}", outside any script.'),
    r"local list\b": NO_LOCAL_LISTS,
    r"(local|constant|variable|list) +(\w+(?: \w+)+)( *=.*)?$": tr_noop(
        'A name of several words needs brackets: "{a} [{b} v]{c}".'
    ),
    r"(?:local|constant|variable) +\w+ *,": tr_noop("Set each variable on a line of its own."),
    r"(\w+)\.(?:append|push) *\((.*)\)$": tr_noop('Write "add ({b}) to [{a} v]".'),
    r"(\w+)\.pop *\(\)$": tr_noop('Write "delete (len({a})) of [{a} v]".'),
    r"(\w+)\.remove *\((.*)\)$": tr_noop('Write "delete (item # of ({b}) in [{a} v]) of [{a} v]".'),
    r"(\w+)\.insert *\(.*?, *(.*)\)$": tr_noop('Write "insert ({b}) at (1) of [{a} v]". Items count from 1.'),
    r"del(?:ete)? +(\w+)\[(.+)\]$": tr_noop('Write "delete ({b}) of [{a} v]". Items count from 1.'),
    r"(?:self|this)\.(\w+ *[-+*/]?=.*)": _NO_OWNER,
    r"(?:delete +(\w+)|(\w+)\.clear *\(\))$": tr_noop('Write "delete all of [{a}{b} v]".'),
    r"(\w+) +\[(.+?)\] *([-+*/]?=) *(.*)": tr_noop('Leave no space before the bracket: "{a}[{b}]".'),
    r"(\w+)\[(.+?)\] *[-+*/]?=": _NO_LIST,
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
    r".*(\bf[\"']|`)": _INTERPOLATE,
    r'.*(" *[+&]|[+&]=? *")': JOINING,
    r"(say|think) *\(?(\".*\"), *([\w.]+)\)?$": tr_noop('Write "{a} {b} for ({c}) seconds".'),
}
FORMULAS = {
    r".*;$": SEMICOLON,
    r".*; *\w": tr_noop("Put each block on a line of its own."),
    r".* \{$": tr_noop('Take out the "{{". The block goes on until its "end".'),
    _AFTER_CODE: _COMMENT,
    r"\$(\w+)$": tr_noop('Write just "{a}".'),
    r"(?:self|this)\.(\w+)$": _NO_OWNER,
    r"f[\"'].*|`.*`$": _INTERPOLATE,
    r"(\w+)(?::\.|\.tofixed\()(\d+)[f)]$": _DECIMALS,
    "['‘](.*)['’]$": tr_noop('Text goes in double quotes or in square brackets: "[{a}]".'),
    '[^"“”]*["“”][^"“”]*$': tr_noop("Text in quotes needs a quote at each end."),
    r"range *\(|\w+ *\.\. *\w+$": _COUNT,
    r".*<>": tr_noop('To compare, write "a = b" or "a != b".'),
    r".*%": tr_noop('The remainder is "mod", as in "x mod 2".'),
    r".*\^|(math\.)?pow *\(": tr_noop('Scratch has no powers. For a square, write "x * x".'),
    r".* \? .* : |.* if .* else ": tr_noop('Choose between two values with "if" and "else" on lines of their own.'),
    r"!": tr_noop('Write "not".'),
    r"(none|null|undefined)$": tr_noop('Scratch has no such value. Use the empty text "[]".'),
    r"(math\.)?pi$": tr_noop("Scratch has no such block. Write 3.141592653589793."),
    r"([0-9.]+) *([a-z_]\w*|\(.*\))$": tr_noop('To multiply, write "{a} * {b}".'),
    r"(\w+) +\[(\w+)\]$": tr_noop('Leave no space before the bracket: "{a}[{b}]".'),
    r"(\w+)\[([^][]+)\]$": tr_noop(
        'Only a list has items, and it needs the line "list {a}" at the top of the file. '
        'For one letter of a text, write "letter ({b}) of ({a})".'
    ),
    r"(\w+\[.+\])\[(.+)\]$": tr_noop('An item is never a list. For one of its letters, write "letter ({b}) of ({a})".'),
    r"(\w+)\.(?:index|indexof) *\((.*)\)$": tr_noop('Write "item # of ({b}) in [{a} v]".'),
    r"(?P<b>\w+)\.includes *\((?P<a>.*)\)$": _CONTAINS,
    r"(?:(\w+)\.length|length +(\w+)|length *\((\w+)\))$": tr_noop('Write "len({a}{b}{c})".'),
    r'(\w+|".*") +in +(\w+)$': _CONTAINS,
    r"(\w+) +is +(\w+)$": tr_noop('To compare, write "{a} = {b}".'),
    r"(int|parseint) *\((.*)\)$": tr_noop('For a whole number, write "floor({b})" or "round({b})".'),
    r"(str|float|number|string|parsefloat) *\(": _CASTS,
    r"(input|prompt) *\(": _ANSWER,
    r"join *([(\[].*[)\]] *){3}": tr_noop('For more than two, write "join(a, b, c)".'),
    r"(math\.)?(random|randint)\b": tr_noop('Write "pick random (1) to (10)".'),
    r"math\.(\w+ *\(.*)": tr_noop('Write just "{a}".'),
    r"[^(]*,": tr_noop("A slot takes one value, so a comma cannot stand here."),
}


def habit(habits: dict[str, str], typed: str) -> str | None:
    for pattern, hint in habits.items():
        if found := re.match(pattern, plain(typed[:LONGEST_HABIT]), re.IGNORECASE):
            groups = found.groups("")
            slots = "".join(f" ({each.strip()})" for last in groups[-1:] for each in last.split(",") if each.strip())
            return tr(hint, slots=slots, **dict(zip("abc", groups, strict=False)) | found.groupdict())
    return None
