"""Turns Python's errors into messages that a child can act on."""

import re

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.tools.api.errors import place_in, place_of_error, similar
from blockvm.tools.api.python_errors import translated
from blockvm.translation import titled, tr, tr_noop

_WORDS_AND_NUMBERS = tr_noop(
    "An answer is text, even if it is 12. int(text) makes a number of it, and str(number) makes text."
)
_HINTS = {
    r"division|modulo by zero": tr_noop(
        "Python cannot divide by 0. divide(a, b) gives Infinity instead, as Scratch does."
    ),
    r"'Variable'": tr_noop(
        'Declare a Variable in a class, above its scripts. Then use it with "self." before its name.'
    ),
    r"'property' (and|object)|and 'property'": tr_noop(
        "This has a value only while the game runs. Move this into a script."
    ),
    r"can only concatenate str": tr_noop(
        'Put values into text like this: f"Score: {{score}}". An answer is text, even if it is 12. '
        "int(text) makes a number of it, and str(number) makes text."
    ),
    r"'str' and '(int|float)'|'(int|float)' and 'str'|'str' object cannot be interpreted": _WORDS_AND_NUMBERS,
    r"multiply sequence by non-int|indices must be integers.*not str": _WORDS_AND_NUMBERS,
    r"invalid literal for int|could not convert string": tr_noop(
        "That text is no number. Check it with text.isdigit() first."
    ),
    r"not float$|'float' object cannot be interpreted": tr_noop(
        "A whole number is needed here. Put int(...) around it."
    ),
    r"index out of range|pop from empty": tr_noop("Python counts from 0, so a list of 3 has the positions 0, 1 and 2."),
    r"'(bool|int|float|str)' object is not callable": tr_noop(
        "This is a value, like self.mouse_down. Take out its brackets."
    ),
    r"'method'": tr_noop("A block runs only if brackets follow its name, as in self.next_costume()."),
    r"\.(go|glide)_to\(\) takes": tr_noop("For a point, use go_to_xy(x, y) or glide_to_xy(seconds, x, y)."),
    r"\.(say|think)\(\) takes": tr_noop(
        'To show it for a time, use say_for("Hi", 2). To join things, use f"Score: {{score}}".'
    ),
    r"has no setter": tr_noop("This can only be read. Change it with a block, such as switch_costume or reset_timer."),
    r"takes 0 positional arguments but 1": tr_noop('Give the method "self" in its brackets: def jump(self):'),
    r"argument: 'self'|Blocks\.\w+\(\) missing": tr_noop(
        'See what goes in its brackets. Use it in a script, after "self.".'
    ),
    r"invalid character": tr_noop(
        "Python needs English punctuation. Switch your keyboard to English, and type it again."
    ),
    r"non-printable": tr_noop("An invisible character is here. Delete the spaces, and type them again."),
    r"indent": tr_noop("Push in the lines of a class, def, if or loop by four spaces each, and line them up."),
    r"\(unicode error\) 'utf-8'|Non-UTF-8|encoding problem": tr_noop('Save the file again with the encoding "UTF-8".'),
    r"EOF when reading": tr_noop("Nobody can type here. Move input() into a script, where it asks on the stage."),
}


def explain_error(error: BaseException, sprite: object = None) -> Diagnostic:
    """`sprite` is the one whose script raised the error, if any."""
    if isinstance(error, ProjectError):
        first = error.diagnostics[0]
        return Diagnostic(first.title, first.place or place_of_error(error), first.hint)
    place, message = place_of_error(error), str(error)
    if isinstance(error, SyntaxError) and error.filename:
        place, message = _place_of_syntax(error, error.filename), error.msg
    if isinstance(error, NameError) and (found := re.search(r"'(\w+)'", message)):
        return Diagnostic(
            titled("unknown-name", 'there is nothing called "{name}" here', name=found[1]),
            place,
            _hint_on_name(found[1], error, sprite),
        )
    if isinstance(error, AttributeError) and error.name:
        hint = _hint_on_attribute(error.name, error.obj, sprite)
    else:
        hint = next((tr(hint) for pattern, hint in _HINTS.items() if re.search(pattern, message)), "")
    title = titled("python-error", "{kind}: {message}", kind=type(error).__name__, message=translated(message))
    return Diagnostic(title, place, hint)


def _place_of_syntax(error: SyntaxError, file: str) -> Place:
    place = place_in(file, error.lineno or 0)
    return place._replace(column=max(error.offset or 1, 1), width=1, text=place.text or (error.text or "").rstrip())


def _hint_on_name(name: str, error: NameError, sprite: object) -> str:
    import blockvm

    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    known = [*trace.tb_frame.f_locals, *trace.tb_frame.f_globals] if trace else []
    if name in (paths := _paths_from(sprite)):
        return tr('Did you mean "{meant}"?', meant=paths[name])
    if name in known:
        return tr('To change it inside a method, put "global {name}" on the method\'s first line.', name=name)
    if name in blockvm.__all__:
        return tr("Add this at the top of the file: from blockvm import {name}", name=name)
    if name in ("random", "time", "math"):
        return tr("Add this at the top of the file: import {name}", name=name)
    paths |= {each: each for each in (*known, "True", "False") if each[0] != "_"}
    close = similar(name, paths)
    return (
        tr('Did you mean "{meant}"?', meant=paths[close])
        if close
        else tr('If it is meant as text, put it in quotes: "{name}"', name=name)
    )


def _hint_on_attribute(name: str, owner: object, sprite: object) -> str:
    paths = _paths_from(sprite)
    if sprite is not None and owner is sprite:
        if name in paths:
            return tr('It is the stage\'s: write "{path}".', path=paths[name])
        if close := similar(name, paths):
            return tr('Did you mean "{meant}"?', meant=paths[close] if "stage." in paths[close] else close)
    elif owner is getattr(sprite, "stage", ...) and name in paths:
        return tr('It is this sprite\'s own: write "self.{name}".', name=name)
    elif close := similar(name, _public_names(owner)):
        return tr('Did you mean "{meant}"?', meant=close)
    if hasattr(owner, "stage"):
        return tr("If it is a new variable, declare it in the class: {name} = Variable(0)", name=name)
    return ""


def _paths_from(sprite: object) -> dict[str, str]:
    """Maps each name that this sprite's scripts can reach to its path, such as `self.stage.score`."""
    if sprite is None:
        return {}
    shared = {name: f"self.stage.{name}" for name in _public_names(getattr(sprite, "stage", None))}
    return shared | {name: f"self.{name}" for name in _public_names(sprite)}


def _public_names(owner: object) -> list[str]:
    return [name for name in dir(owner) if name[0] != "_"]
