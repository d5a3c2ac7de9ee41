"""The messages for what cannot be read: each says what is wrong, and what to type instead."""

import re
from collections.abc import Iterable

from blockvm import limits
from blockvm.diagnostics import closest
from blockvm.interpreter.blocks.language import LOCAL
from blockvm.interpreter.blocks.slots import Menu
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.calls import call_of, listed_arguments
from blockvm.tools.language.characters import plain, spell_menu, spell_name, spell_text
from blockvm.tools.language.habits import FORMULAS, SEMICOLON, STATEMENTS, habit
from blockvm.tools.language.nodes import Group, ParseError, Phrase, Problem, Span, Text
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.signatures import key_of
from blockvm.tools.language.suggestions import custom_example, likeliest_block
from blockvm.tools.language.syntax import Line, unclosed
from blockvm.tools.language.wording import Wording, vocabulary
from blockvm.translation import Title, comma_list, sentences, titled, titled_plural, tr

_CALL = re.compile(r"([\w.]+)\(.*\)", re.ASCII)


def unknown_block(line: Line, scope: Scope) -> ParseError:
    phrase = line.body.phrase
    typed = line.text[phrase.start : phrase.end]
    for slot in phrase.slots:
        # In `if <x > 5 then`, the sign that compares was taken to close the bracket.
        if (
            isinstance(slot, Group)
            and slot.bracket == "<"
            and re.match(r" > +\S+.*", line.text[slot.end - 2 : phrase.end])
        ):
            return ParseError.of(unclosed("<", slot.start))
    if phrase.bare and phrase.slots:
        is_tag = re.fullmatch(r"\[/?(scratchblocks|sb|code)]", typed, re.IGNORECASE)
        return ParseError.of(forum_tag(phrase) if is_tag else reporter_alone(phrase))
    title = titled("unknown-block", 'there is no block called "{typed}"', typed=typed)
    if error := _miscounted(phrase, (code for codes in scope.definitions.values() for code in codes)):
        return error
    if hint := habit(STATEMENTS, typed.rstrip(";； ")) or _private(phrase.labels[0], scope):
        return ParseError(phrase, title, hint)
    if _calls_unread_definition(phrase, scope):
        return ParseError(phrase, Title())
    if _is_several_blocks(phrase):
        return several_blocks(phrase)
    guess = likeliest_block(phrase, line.text, scope, reports=False)
    meant = closest(typed, _keywords("end", "else", "loose"), cutoff=0.65) or (guess and guess.text)
    if closest(typed.partition(" ")[0], ["define"], cutoff=0.8):
        meant = f"define {typed.partition(' ')[2]}"
    if typed.endswith((";", "；")) and meant in (None, typed[:-1]):
        hint = tr(SEMICOLON)
    elif meant and not _is_unrelated(typed, meant):
        hint = tr('Did you mean "{meant}"?', meant=meant)
    else:
        hint = _how_to_define(typed)
    return ParseError(phrase, title, hint)


def _how_to_define(typed: str) -> str:
    if _CALL.fullmatch(typed):
        return tr('Scratch has no such function. Check the spelling, or make it yourself with "define".')
    return tr('Check the spelling, or make the block with "define {typed}".', typed=typed)


def _is_unrelated(typed: str, meant: str) -> bool:
    """Whether a call, such as `sum(xs)`, has little but its brackets in common with the nearest block."""
    call, words = _CALL.fullmatch(typed), re.sub(r"[(\[].*?[)\]]", "", meant).strip()
    return call is not None and not words.startswith(call[1]) and not closest(call[1], [words], cutoff=0.65)


def _calls_unread_definition(phrase: Phrase, scope: Scope) -> bool:
    """A line such as `def add(a, b):` is one error, and not another for each call."""
    return len(phrase.slots) == 1 and not phrase.labels[1] and phrase.labels[0] in scope.maybe_defined


def _miscounted(phrase: Phrase, codes: Iterable[str]) -> ParseError | None:
    given = len(phrase.slots if (listed := listed_arguments(phrase)) is None else listed)
    for code in codes:
        if (count := len(key_of(code)) - 1) != given and "".join(key_of(code)) == "".join(phrase.key):
            title = titled_plural(
                "wrong-input-count",
                "this custom block takes {count} input, not {given}",
                "this custom block takes {count} inputs, not {given}",
                count,
                given=given,
            )
            return ParseError(phrase, title, tr('Write it as "{example}".', example=custom_example(code)))
    return None


def _is_several_blocks(phrase: Phrase) -> bool:
    """Whether it starts with one whole block, and goes on with the first words of another."""
    blocks = vocabulary().blocks
    commands = [words for words, candidates in blocks.items() if words[0] and candidates[0].block.shape not in REPORTS]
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


def several_blocks(span: Span) -> ParseError:
    hint = tr("Put each block on a line of its own. Line breaks are often lost when a script is copied and pasted.")
    return ParseError(span, titled("several-blocks", "this line holds several blocks"), hint)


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


def unknown_reporter(phrase: Phrase, wording: Wording | None, line: Line, scope: Scope) -> ParseError:
    typed = line.text[phrase.start : phrase.end]
    no_value = titled("no-value", '"{typed}" does something, but gives no value for this slot', typed=typed)
    if codes := call_of(phrase, scope).codes:
        if codes[0] in scope.library_names:
            return ParseError(
                phrase, no_value, tr("Put it on a line of its own, and then read the variable that it sets.")
            )
        return ParseError(
            phrase, no_value, tr('Put it on a line of its own, or end its definition with "return (value)".')
        )
    if phrase.name is None and wording:
        return ParseError(phrase, no_value, tr("Put it on a line of its own."))
    if error := _miscounted(phrase, sorted(scope.reporting)):
        return error
    for code in sorted(scope.reporting):
        if key_of(code)[: len(phrase.slots)] == phrase.key[:-1] != () and len(key_of(code)) > len(phrase.key):
            hint = tr(
                'If it is part of "{example}", put all of that in brackets of its own.', example=custom_example(code)
            )
            return ParseError(phrase, titled("unknown-block", 'there is no block called "{typed}"', typed=typed), hint)
    if advice := habit(FORMULAS, typed):
        return ParseError(phrase, titled("bad-formula", 'I cannot work out "{typed}"', typed=typed), advice)
    if _calls_unread_definition(phrase, scope):
        return ParseError(phrase, Title())
    guess = likeliest_block(phrase, line.text, scope, reports=True)
    if phrase.name is None or (guess and not phrase.bare and not closest(typed, scope.names("variable"), 0.75)):
        if guess and not _is_unrelated(typed, guess.text):
            hint = tr('Did you mean "{meant}"?', meant=guess.text)
        elif _CALL.fullmatch(typed) and not scope.reporter(phrase.labels[0]):
            hint = _how_to_define(typed)
        else:
            hint = tr('Is an operator such as "+" or "and" missing?')
        return ParseError(phrase, titled("unknown-block", 'there is no block called "{typed}"', typed=typed), hint)
    for name in [*scope.parameters, *scope.names("variable")]:
        if not name.isidentifier() and phrase.name in re.split(r"\s*[-+*/]\s*", name) and name in line.text:
            return needs_brackets(Span(at := line.text.index(name), at + len(name)), name)
    return unknown_name(
        phrase,
        "variable",
        phrase.name,
        scope,
        guess.text if guess and "(" not in guess.text and "[" not in guess.text else None,
    )


def unknown_name(span: Span, kind: str, name: str, scope: Scope, block: str | None = None) -> ParseError:
    if name in scope.maybe_assigned:
        return ParseError(span, Title())
    other = "list" if kind == "variable" else "variable"
    names = [*scope.names(kind), *((*scope.locals, *scope.parameters, *scope.constants) if kind == "variable" else ())]
    meant = closest(name, names, cutoff=0.75) or block or closest(name, names) or _one_character_off(name, names)
    if private := _private(name, scope):
        hint = private
    elif scope.has(other, name):
        hint = (
            tr('"{name}" is a list, and this slot takes a variable.', name=name)
            if other == "list"
            else tr('"{name}" is a variable, and this slot takes a list.', name=name)
        )
    elif owner := next((each for each in scope.sprites if name in each.declared(kind)), None):
        hint = sentences(
            tr('It belongs to the sprite "{sprite}".', sprite=owner.name),
            tr('For all sprites to see it, declare it as "shared list".')
            if kind == "list"
            else tr('For all sprites to see it, declare it as "shared variable".'),
        )
    elif kind == "variable" and (code := scope.parameter_owners.get(name)):
        hint = tr(
            'It is an input of "{example}", and only has a value under that "define".', example=custom_example(code)
        )
    elif kind == "variable" and any(name in re.split(", *", plain(each)) for each in scope.parameters):
        hint = tr('In the "define" line, give each input brackets of its own, as in "define add (a) (b)".')
    elif kind == "variable" and name in ("x", "y"):
        hint = tr('For where the sprite is, write "{name} position".', name=name)
    elif (member := name.partition("."))[2] and any(sprite.name == member[0] for sprite in scope.sprites):
        hint = tr('For a variable of another sprite, write "[{b} v] of [{a} v]".', a=member[0], b=member[2])
    elif meant:
        hint = tr('Did you mean "{meant}"?', meant=meant)
    elif kind == "list":
        hint = tr('Make it with "list {name}" at the top of the file.', name=as_declared(name))
    else:
        hint = tr(
            'Make it with "variable {name} = 0" at the top of the file, or with "local {name} = 0" above this line. '
            "If it is text, write {text}.",
            name=as_declared(name),
            text=spell_text(name),
        )
    return ParseError(span, no_such(kind, name), hint)


def as_declared(name: str) -> str:
    """The name as a declaration spells it."""
    return name if name.isidentifier() else spell_menu(name)


def no_such(kind: str, name: str) -> Title:
    if kind == "list":
        return titled("unknown-list", 'there is no list called "{name}"', name=name)
    return titled("unknown-variable", 'there is no variable called "{name}"', name=name)


def _one_character_off(name: str, names: list[str]) -> str | None:
    """An input method easily gives a character that sounds the same, and Chinese names are short."""
    alike = (each for each in names if len(each) == len(name) > 1 and sum(map(str.__ne__, each, name)) == 1)
    return None if name.isascii() else next(alike, None)


def _private(name: str, scope: Scope) -> str | None:
    for full_name in scope.library_names if name.startswith("_") else ():
        library, _, rest = full_name.partition(".")
        if rest == name or rest.startswith(f"{name} %"):
            return tr(
                'A name that starts with "_" is private. This one is only for the library "{library}" itself.',
                library=library,
            )
    return None


def needs_brackets(span: Span, name: str) -> ParseError:
    hint = tr('Only a name of letters, digits and _ can stand bare. Write "({name})".', name=spell_name(name))
    return ParseError(
        span, titled("name-needs-brackets", 'the name "{name}" needs brackets of its own', name=name), hint
    )


def unknown_option(span: Span, shown: str, menu: Menu, language: str) -> ParseError:
    words = vocabulary()
    meant = closest(shown, words.menus.spellings(menu))
    options = comma_list(words.menus.show(menu, option, words.languages[language].menus) for option in menu.options)
    return ParseError(
        span,
        titled("unknown-option", 'this menu has no "{shown}"', shown=shown),
        tr('Did you mean "{meant}"?', meant=meant) if meant else tr("It has: {options}.", options=options),
    )


def menu_example(menu: Menu, language: str) -> str:
    if not (menu.offers or menu.options):
        return tr('Put just a name here, such as "i".')
    words = vocabulary().languages[language]
    shown = (
        words.examples.get(menu.offers, menu.offers)
        if menu.offers
        else vocabulary().menus.show(menu, menu.options[0], words.menus)
    )
    return tr('Write your choice in square brackets, as in "[{shown} v]".', shown=shown)


def value_for_menu(span: Span, name: str) -> ParseError:
    hint = tr('To choose "{name}" from the menu, write "({name} v)".', name=name)
    return ParseError(span, titled("unknown-variable", 'there is no variable called "{name}"', name=name), hint)


def menu_for_value(text: Text) -> ParseError:
    hint = tr('To use its value, write "({name})".', name=spell_name(text.value))
    return ParseError(
        text,
        titled("menu-for-value", '"{name}" is written as a menu, but this slot takes a value', name=text.value),
        hint,
    )


def no_hat(line: Line, opcode: str) -> Problem:
    span = line.body
    hint = tr('Put a hat such as "when flag clicked" above it, or "loose blocks" to keep it without running it.')
    if opcode == LOCAL or (line.assignment and opcode == "data_setvariableto"):
        hint = sentences(tr('To declare a variable, start the line with "variable".'), hint)
    return Problem(span.start, span.end, titled("no-hat", "nothing starts this script, so it would never run"), hint)


def declaration_inside(declaration: Line) -> Problem:
    title = titled(
        "declaration-in-script", "this line ends the script above it, so the blocks below it would never run"
    )
    hint = tr("Move it to the top of the file. If those blocks are a new script, start it with a hat.")
    if declaration.kind == "variable":
        hint = sentences(hint, tr('For a variable of this script alone, write "local" in place of "variable".'))
    return Problem(declaration.body.start, declaration.body.end, title, hint)


def outside_loop(line: Line) -> Problem:
    title = titled("outside-loop", '"{word}" is not inside a loop', word=line.text[line.body.start : line.body.end])
    hint = tr('To leave a script or a custom block, write "return".')
    return Problem(line.body.start, line.body.end, title, hint)


def forum_tag(span: Span) -> Problem:
    hint = tr("Take this line out. Only the lines between the two tags are blocks.")
    return Problem(
        span.start, span.end, titled("forum-tag", "this is a tag for the Scratch forums, and not a block"), hint
    )


def reporter_alone(span: Span) -> Problem:
    hint = tr('Put it in a slot of another block, such as "say ()".')
    return Problem(span.start, span.end, titled("unused-value", "this gives a value, but nothing uses it"), hint)


def missing_end(line: Line, opener: Line, number: int) -> Problem:
    hint = tr(
        '"{block}" on line {number} is still open. Put "end" above this line, '
        "or indent this line if it belongs inside.",
        block=opener.text[opener.body.start : opener.body.end],
        number=number,
    )
    return Problem(line.body.start, line.body.end, titled("missing-end", 'an "end" is missing before this line'), hint)


def too_deep(span: Span) -> ParseError:
    hint = tr("Move a part into a variable or a custom block.")
    return ParseError(
        span, titled("too-deep", "blocks are inside one another more than {limit:,} deep", limit=limits.NESTING), hint
    )


def bad_generic(span: Span) -> ParseError:
    hint = tr('Each slot has its name first: "opcode [name] INPUT: (1) FIELD: [choice v]".')
    return ParseError(span, titled("bad-opcode", "I cannot tell the slots of this block apart"), hint)
