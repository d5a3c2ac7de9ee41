"""How characters are spelt: full-width forms, escapes, and the forms of numbers."""

import math
import re
from functools import lru_cache

# Full-width square brackets and backslashes are kept, since they may be part of a text. The grammar handles them.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "［＼］"}
_TO_ASCII |= str.maketrans("《》〈〉。、−×÷\u3000\xa0\u200b\ufeff", "<><>.,-*/    ")

_UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
UNSIGNED_NUMBER = re.compile(_UNSIGNED)
NUMBER = re.compile(f"-?{_UNSIGNED}")
TYPED_VALUE = re.compile(f"[-+]?{_UNSIGNED}|0[xX][0-9a-fA-F]+|#[0-9a-fA-F]{{3}}(?:[0-9a-fA-F]{{3}})?")
"""A literal in round brackets: a number or a colour."""

_IDEOGRAPHS = "\u2e80-\u9fff"
MENU_ARROW = re.compile(f"(?:\\s[vV]|(?<=[{_IDEOGRAPHS}])[vV]|\\s?[▼▾])\\Z")
"""The end of a menu: " v", or what people type for it."""

_KEY_PIECE = re.compile(r"[^\s?,:]+")
_NEEDLESS_SPACE = re.compile(f"(?<![^\\W{_IDEOGRAPHS}]) | (?![^\\W{_IDEOGRAPHS}])")

_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_UNICODE_ESCAPE = r"\\u\{(10[0-9a-fA-F]{4}|[0-9a-fA-F]{1,5})\}"
_ESCAPE = re.compile(rf"{_UNICODE_ESCAPE}|\\(.)")
_BY_LETTER = {"n": "\n", "t": "\t", "r": "\r"}
_LETTER_FOR = {character: letter for letter, character in _BY_LETTER.items()}
_BREAKS_WORDS = re.compile(r"[\\()\[\]<>【】［］]|(?<=/)/|(?<=:):|\A\s|\s\Z")
_BREAKS_NAME = re.compile(_BREAKS_WORDS.pattern + r"|(?<= )v\Z|\A=|(?<=\A[-+*/])=")


def plain(text: str) -> str:
    """The text with each full-width character turned to its ASCII form. Every character keeps its column."""
    return text if text.isascii() else text.translate(_TO_ASCII)


@lru_cache(maxsize=4096)
def key(words: str) -> str:
    """A block's words for look-up: in lower case, without `?`, `,` or `:`, and with spaces only between words."""
    return _NEEDLESS_SPACE.sub("", " ".join(_KEY_PIECE.findall(plain(words).casefold())))


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: _character_of(found) if found[1] else _BY_LETTER.get(found[2], found[2]), text)


def _character_of(found: re.Match[str]) -> str:
    return chr(int(found[1], 16))


def _unicode_escape(found: re.Match[str]) -> str:
    return f"\\u{{{ord(found[0]):x}}}"


def _escape_invisible(text: str) -> str:
    return _INVISIBLE.sub(
        lambda found: "\\" + _LETTER_FOR[found[0]] if found[0] in _LETTER_FOR else _unicode_escape(found), text
    )


def _escape_text(text: str) -> str:
    return _escape_invisible(text.replace("\\", "\\\\").replace("]", "\\]"))


def spell_text(text: str) -> str:
    inside = _escape_text(text)
    return f"[{inside[:-1]}\\{inside[-1]}]" if MENU_ARROW.search(inside) else f"[{inside}]"


def spell_in_quotes(text: str) -> str:
    """Without the quotes themselves."""
    return _escape_invisible(re.sub(r'[\\"＂“”{}｛｝]', r"\\\g<0>", text))


def spell_menu(choice: str) -> str:
    return f"[{_escape_text(choice)} v]"


def spell_name(name: str) -> str:
    """A name, escaped to stand in round or angle brackets."""
    return spell_words(name, _BREAKS_NAME)


def spell_words(words: str, breaks: re.Pattern[str] = _BREAKS_WORDS) -> str:
    """A custom block's words, escaped to stand between its slots."""
    characters = list(map(_escape_invisible, words))
    for found in breaks.finditer(plain(words)):
        if len(characters[found.start()]) == 1:
            characters[found.start()] = "\\" + words[found.start()]
    return "".join(characters)


def spell_comment(comment: str) -> list[str]:
    """The lines of a comment. Only the Unicode escape applies there, so that a backslash can be typed freely."""
    lines = (re.sub(r"\\(?=u\{)|\s\Z", _unicode_escape, line) for line in comment.split("\n"))
    return [f"// {_INVISIBLE.sub(_unicode_escape, line)}".rstrip() for line in lines]


def read_comment(typed: str) -> str:
    return re.sub(_UNICODE_ESCAPE, _character_of, typed[2:].removeprefix(" ").rstrip())


def spell_number(number: float) -> str:
    if math.isfinite(number):
        return repr(float(number)).removesuffix(".0")
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def read_number(typed: str) -> float | None:
    typed = plain(typed)
    return float(typed) if NUMBER.fullmatch(typed) or typed in ("NaN", "Infinity", "-Infinity") else None
