"""The messages for what cannot be read: each says what is wrong, and what to type instead."""

import re
from collections.abc import Iterable

from blockvm import limits
from blockvm.diagnostics import closest, counted
from blockvm.interpreter.blocks.slots import Menu
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.calls import call_of, listed_arguments
from blockvm.tools.language.characters import plain, spell_name, spell_text
from blockvm.tools.language.habits import FORMULAS, STATEMENTS, habit
from blockvm.tools.language.nodes import Group, Mistake, Phrase, Piece, Problem, Text
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.signatures import key_of
from blockvm.tools.language.suggestions import custom_example, likeliest_block
from blockvm.tools.language.syntax import Line, unclosed
from blockvm.tools.language.wording import Wording, vocabulary


def unknown_block(line: Line, scope: Scope) -> Mistake:
    phrase = line.body.phrase
    typed = line.text[phrase.start : phrase.end]
    for slot in phrase.slots:
        # In `if <x > 5 then`, the sign that compares was taken to close the bracket.
        if (
            isinstance(slot, Group)
            and slot.bracket == "<"
            and re.match(r" > +\S+.*", line.text[slot.end - 2 : phrase.end])
        ):
            return Mistake.of(unclosed("<", slot.start))
    if phrase.bare and phrase.slots:
        is_tag = re.fullmatch(r"\[/?(scratchblocks|sb|code)]", typed, re.IGNORECASE)
        return Mistake.of(forum_tag(phrase) if is_tag else reporter_alone(phrase))
    title = f'there is no block called "{typed}"'
    if mistake := _miscounted(phrase, (code for codes in scope.definitions.values() for code in codes)):
        return mistake
    if hint := habit(STATEMENTS, typed.rstrip(";； ")) or _private(phrase.labels[0], scope):
        return Mistake(phrase, title, hint)
    if _is_several_blocks(phrase):
        return several_blocks(phrase)
    guess = likeliest_block(phrase, line.text, scope, reports=False)
    meant = closest(typed, _keywords("end", "else", "loose"), cutoff=0.65) or (guess and guess.text)
    if closest(typed.partition(" ")[0], ["define"], cutoff=0.8):
        meant = f"define {typed.partition(' ')[2]}"
    hint = f'Did you mean "{meant}"?' if meant else f'Check the spelling, or make the block with "define {typed}".'
    return Mistake(phrase, title, hint)


def _miscounted(phrase: Phrase, codes: Iterable[str]) -> Mistake | None:
    given = len(phrase.slots if (listed := listed_arguments(phrase)) is None else listed)
    for code in codes:
        if (count := len(key_of(code)) - 1) != given and "".join(key_of(code)) == "".join(phrase.key):
            title = f"this custom block takes {counted(count, 'input')}, not {given}"
            return Mistake(phrase, title, f'Write it as "{custom_example(code)}".')
    return None


def _is_several_blocks(phrase: Phrase) -> bool:
    """Whether it starts with one whole block, and goes on with the first words of another."""
    blocks = vocabulary().blocks
    commands = [words for words, rivals in blocks.items() if words[0] and rivals[0].block.shape not in REPORTS]
    for words in commands:
        last = len(words) - 1
        if last < len(phrase.key) and phrase.key[:last] == words[:last] and phrase.key[last].startswith(words[last]):
            rest = (phrase.key[last].removeprefix(words[last]).strip(), *phrase.key[last + 1 :])
            if any(
                rest[: len(other) - 1] == other[:-1] and _starts(rest[len(other) - 1 :], other[-1])
                for other in commands
            ):
                return True
    return False


def _starts(labels: tuple[str, ...], words: str) -> bool:
    return bool(labels) and labels[0].startswith(words)


def several_blocks(piece: Piece) -> Mistake:
    hint = "Put each block on a line of its own. Line breaks are often lost when a script is copied and pasted."
    return Mistake(piece, "this line holds several blocks", hint)


def _keywords(*names: str) -> dict[str, str]:
    return {language.keyword(name): name for language in vocabulary().languages.values() for name in names}


def likeliest_keyword(line: Line) -> str | None:
    """`end` or `else`, if a line that could not be read was most likely meant as one."""
    keywords, typed = _keywords("end", "else") | {"}": "end", "elif": "else"}, line.body.phrase.key[0]
    if line.assignment or not typed:
        return None
    meant = next(filter(typed.startswith, keywords), None) or closest(typed, keywords, cutoff=0.65)
    return keywords[meant] if meant else None


def likeliest_opcode(line: Line, scope: Scope) -> str:
    """A stand-in for a line that could not be read, with the shape that it most likely has."""
    words = plain(line.text).strip()
    if line.assignment is None and vocabulary().after_cue("holds blocks", words) is not None:
        return "control_if"
    if line.assignment is None and vocabulary().after_cue("starts a script", words) is not None:
        return "event_whenflagclicked"
    guess = None if line.assignment else likeliest_block(line.body.phrase, line.text, scope, reports=False)
    return guess.opcode if guess else "procedures_call"


def unknown_reporter(phrase: Phrase, wording: Wording | None, line: Line, scope: Scope) -> Mistake:
    typed = line.text[phrase.start : phrase.end]
    no_value = f'"{typed}" does something, but gives no value for this slot'
    if codes := call_of(phrase, scope).codes:
        if codes[0] in scope.library_names:
            return Mistake(phrase, no_value, "Put it on a line of its own, and then read the variable that it sets.")
        return Mistake(phrase, no_value, 'Put it on a line of its own, or end its definition with "return (value)".')
    if phrase.name is None and wording:
        return Mistake(phrase, no_value, "Put it on a line of its own.")
    if mistake := _miscounted(phrase, sorted(scope.reporting)):
        return mistake
    for code in sorted(scope.reporting):
        if key_of(code)[: len(phrase.slots)] == phrase.key[:-1] != () and len(key_of(code)) > len(phrase.key):
            hint = f'If it is part of "{custom_example(code)}", put all of that in brackets of its own.'
            return Mistake(phrase, f'there is no block called "{typed}"', hint)
    if advice := habit(FORMULAS, typed):
        return Mistake(phrase, f'I cannot work out "{typed}"', advice)
    guess = likeliest_block(phrase, line.text, scope, reports=True)
    if phrase.name is None or (guess and not phrase.bare and not closest(typed, scope.names("variable"), 0.75)):
        hint = f'Did you mean "{guess.text}"?' if guess else 'Is an operator such as "+" or "and" missing?'
        return Mistake(phrase, f'there is no block called "{typed}"', hint)
    for name in [*scope.parameters, *scope.names("variable")]:
        if not name.isidentifier() and phrase.name in re.split(r"\s*[-+*/]\s*", name) and name in line.text:
            return needs_brackets(Piece(at := line.text.index(name), at + len(name)), name)
    return unknown_name(
        phrase,
        "variable",
        phrase.name,
        scope,
        guess.text if guess and "(" not in guess.text and "[" not in guess.text else None,
    )


def unknown_name(piece: Piece, kind: str, name: str, scope: Scope, block: str | None = None) -> Mistake:
    if name in scope.doubtful_names:
        return Mistake(piece, "")
    other = "list" if kind == "variable" else "variable"
    names = [*scope.names(kind), *(scope.parameters if kind == "variable" else ())]
    meant = closest(name, names, cutoff=0.75) or block or closest(name, names) or _one_character_off(name, names)
    if private := _private(name, scope):
        hint = private
    elif scope.has(other, name):
        hint = f'"{name}" is a {other}, and this slot takes a {kind}.'
    elif owner := next((each for each in scope.sprites if name in each.declared(kind)), None):
        hint = f'It belongs to the sprite "{owner.name}". For all sprites to see it, declare it as "shared {kind}".'
    elif kind == "variable" and (code := scope.parameter_owners.get(name)):
        hint = f'It is an input of "{custom_example(code)}", and only has a value under that "define".'
    elif kind == "variable" and any(name in re.split(", *", plain(each)) for each in scope.parameters):
        hint = 'In the "define" line, give each input brackets of its own, as in "define add (a) (b)".'
    elif kind == "variable" and name in ("x", "y"):
        hint = f'For where the sprite is, write "{name} position".'
    elif meant:
        hint = f'Did you mean "{meant}"?'
    elif kind == "list":
        hint = f'Make it with "list [{name} v]" at the top of the file.'
    else:
        hint = (
            f'Make it with "variable [{name} v] = 0" at the top of the file. If it is text, write {spell_text(name)}.'
        )
    return Mistake(piece, f'there is no {kind} called "{name}"', hint)


def _one_character_off(name: str, names: list[str]) -> str | None:
    """An input method easily gives a character that sounds the same, and Chinese names are short."""
    alike = (each for each in names if len(each) == len(name) > 1 and sum(map(str.__ne__, each, name)) == 1)
    return None if name.isascii() else next(alike, None)


def _private(name: str, scope: Scope) -> str | None:
    for full_name in scope.library_names if name.startswith("_") else ():
        library, _, rest = full_name.partition(".")
        if rest == name or rest.startswith(f"{name} %"):
            return f'A name that starts with "_" is private. This one is only for the library "{library}" itself.'
    return None


def needs_brackets(piece: Piece, name: str) -> Mistake:
    hint = f'Only a name of letters, digits and _ can stand bare. Write "({spell_name(name)})".'
    return Mistake(piece, f'the name "{name}" needs brackets of its own', hint)


def unknown_option(piece: Piece, shown: str, menu: Menu, language: str) -> Mistake:
    words = vocabulary()
    meant = closest(shown, words.menus.spellings(menu))
    options = ", ".join(words.menus.show(menu, option, words.languages[language].menus) for option in menu.options)
    return Mistake(piece, f'this menu has no "{shown}"', f'Did you mean "{meant}"?' if meant else f"It has: {options}.")


def menu_example(menu: Menu, language: str) -> str:
    shown = menu.offers or vocabulary().menus.show(menu, menu.options[0], vocabulary().languages[language].menus)
    return f'Write your choice in square brackets, as in "[{shown} v]".'


def value_for_menu(piece: Piece, name: str) -> Mistake:
    hint = f'To choose "{name}" from the menu, write "({name} v)".'
    return Mistake(piece, f'there is no variable called "{name}"', hint)


def menu_for_value(text: Text) -> Mistake:
    hint = f'To use its value, write "({spell_name(text.value)})".'
    return Mistake(text, f'"{text.value}" is written as a menu, but this slot takes a value', hint)


def no_hat(piece: Piece) -> Problem:
    hint = 'Put a hat such as "when flag clicked" above it, or "loose blocks" to keep it without running it.'
    return Problem(piece.start, piece.end, "nothing starts this script, so it would never run", hint)


def declaration_inside(declaration: Line) -> Problem:
    title = "this line ends the script above it, so the blocks below it would never run"
    hint = "Move it to the top of the file. If those blocks are a new script, start it with a hat."
    return Problem(declaration.body.start, declaration.body.end, title, hint)


def forum_tag(piece: Piece) -> Problem:
    hint = "Take this line out. Only the lines between the two tags are blocks."
    return Problem(piece.start, piece.end, "this is a tag for the Scratch forums, and not a block", hint)


def reporter_alone(piece: Piece) -> Problem:
    hint = 'Put it in a slot of another block, such as "say ()".'
    return Problem(piece.start, piece.end, "this gives a value, but nothing uses it", hint)


def missing_end(line: Line, opener: Line, number: int) -> Problem:
    hint = f'"{opener.text[opener.body.start : opener.body.end]}" on line {number} is still open.'
    hint += ' Put "end" above this line, or indent this line if it belongs inside.'
    return Problem(line.body.start, line.body.end, 'an "end" is missing before this line', hint)


def too_deep(piece: Piece) -> Mistake:
    hint = "Move a part into a variable or a custom block."
    return Mistake(piece, f"blocks are inside one another more than {limits.NESTING:,} deep", hint)


def bad_generic(piece: Piece) -> Mistake:
    hint = 'Each slot has its name first: "opcode [name] INPUT: (1) FIELD: [choice v]".'
    return Mistake(piece, "I cannot tell the slots of this block apart", hint)
