"""The Python error messages that pupils meet most, listed so that they can be translated."""

import re

from blockvm.translation import tr, tr_noop

_MESSAGES = (
    tr_noop("division by zero"),
    tr_noop("float division by zero"),
    tr_noop("float floor division by zero"),
    tr_noop("float modulo"),
    tr_noop("float modulo by zero"),
    tr_noop("integer division or modulo by zero"),
    tr_noop("integer modulo by zero"),
    tr_noop("math domain error"),
    tr_noop("'{type}' object has no attribute '{name}'"),
    tr_noop("type object '{type}' has no attribute '{name}'"),
    tr_noop("module '{module}' has no attribute '{name}'"),
    tr_noop("No module named '{module}'"),
    tr_noop("cannot import name '{name}' from '{module}' ({file})"),
    tr_noop("property '{name}' of '{type}' object has no setter"),
    tr_noop('can only concatenate {type} (not "{other}") to {same}'),
    tr_noop("unsupported operand type(s) for {sign}: '{type}' and '{other}'"),
    tr_noop("'{sign}' not supported between instances of '{type}' and '{other}'"),
    tr_noop("can't multiply sequence by non-int of type '{type}'"),
    tr_noop("'{type}' object cannot be interpreted as an integer"),
    tr_noop("'{type}' object is not callable"),
    tr_noop("'{type}' object is not iterable"),
    tr_noop("'{type}' object is not subscriptable"),
    tr_noop("'{type}' object does not support item assignment"),
    tr_noop("object of type '{type}' has no len()"),
    tr_noop("invalid literal for int() with base 10: {text}"),
    tr_noop("could not convert string to float: {text}"),
    tr_noop("{type} indices must be integers or slices, not {other}"),
    tr_noop("{type} index out of range"),
    tr_noop("pop from empty list"),
    tr_noop("list.remove(x): x not in list"),
    tr_noop("{value} is not in list"),
    tr_noop("{name}() missing 1 required positional argument: {parameter}"),
    tr_noop("{name}() missing {count} required positional arguments: {parameters}"),
    tr_noop("{name}() takes {wanted} positional argument but {given} were given"),
    tr_noop("{name}() takes {wanted} positional arguments but 1 was given"),
    tr_noop("{name}() takes {wanted} positional arguments but {given} were given"),
    tr_noop("{name}() got an unexpected keyword argument '{keyword}'"),
    tr_noop("EOF when reading a line"),
    tr_noop("invalid syntax"),
    tr_noop("invalid syntax. Perhaps you forgot a comma?"),
    tr_noop("invalid syntax. Maybe you meant '==' or ':=' instead of '='?"),
    tr_noop("invalid decimal literal"),
    tr_noop("invalid character '{character}' ({code})"),
    tr_noop("invalid non-printable character {code}"),
    tr_noop("expected '{sign}'"),
    tr_noop("'{bracket}' was never closed"),
    tr_noop("unmatched '{bracket}'"),
    tr_noop("closing parenthesis '{closing}' does not match opening parenthesis '{opening}'"),
    tr_noop("unterminated string literal (detected at line {line})"),
    tr_noop("cannot assign to {english} here. Maybe you meant '==' instead of '='?"),
    tr_noop("Missing parentheses in call to 'print'. Did you mean print(...)?"),
    tr_noop("'{keyword}' outside function"),
    tr_noop("'{keyword}' outside loop"),
    tr_noop("unexpected indent"),
    tr_noop("unexpected unindent"),
    tr_noop("unindent does not match any outer indentation level"),
    tr_noop("expected an indented block after {english} on line {line}"),
    tr_noop("inconsistent use of tabs and spaces in indentation"),
    tr_noop("(unicode error) 'utf-8' codec can't decode {english}"),
)


def translated(message: str) -> str:
    """An unlisted message stays in English."""
    for known in _MESSAGES:
        if found := re.fullmatch(re.sub(r"\\\{(\w+)\\}", r"(?P<\1>.{1,200}?)", re.escape(known)), message):
            return tr(known, **found.groupdict())
    return message
