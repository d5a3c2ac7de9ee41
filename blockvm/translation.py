"""Gives each message in the user's language, from the gettext catalogues in locales/.

    tr('Did you mean "{name}"?', name=name)
    tr_plural("{count} test", "{count} tests", count)
    Diagnostic(titled("unknown-list", 'there is no list called "{name}"', name=name), place, hint)

A message is a whole sentence, in one literal, with `str.format`'s named placeholders. A problem's title also has a
code, for programs, which stays when the words change. Nothing is translated on import, since the language can change:
mark a constant with `tr_noop`, and pass it to `tr` where it is used.

`python -m blockvm.tools.catalogue` adds new messages to the catalogues, and lists those that lack a translation.

A translation puts “ ” where the English has " ", and spells the blocks that it quotes in its own language, in the
same order. `quoting` can then give the sentence of one language with the blocks of another.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from gettext import NullTranslations, c2py
from pathlib import Path
from typing import Self, TypeVar

SOURCE_LANGUAGE = "en"
LANGUAGE_VARIABLE = "BLOCKVM_LANGUAGE"
LOCALES = Path(__file__).with_name("locales")

_LOCALE_VARIABLES = (LANGUAGE_VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_QUOTED = '(["“])([^"”]*)(["”])'
_Text = TypeVar("_Text", bound=str)


def language() -> str:
    """The code of the language that messages are in."""
    return _first_known(next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), None) or _system_locales())


@cache
def languages() -> tuple[str, ...]:
    return (SOURCE_LANGUAGE, *sorted(path.stem for path in LOCALES.iterdir() if path.suffix == ".po"))


def set_language(locale: str) -> None:
    """Takes a code such as `zh` or `zh-CN`. It is kept in the environment, so that child processes follow."""
    os.environ[LANGUAGE_VARIABLE] = locale


@contextmanager
def using_language(locale: str | None) -> Iterator[None]:
    """None leaves the language as it is."""
    before = os.environ.get(LANGUAGE_VARIABLE, "")
    set_language(locale or before)
    try:
        yield
    finally:
        set_language(before)


@cache
def _first_known(locales: str) -> str:
    codes = (re.split("[^a-z]", locale.lower())[0] for locale in locales.split(":"))
    return next((code for code in codes if code in languages()), SOURCE_LANGUAGE)


@cache
def _system_locales() -> str:
    """The desktop's languages on Windows and macOS, which do not put them in the environment."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    if sys.platform == "darwin":
        import plistlib

        try:
            settings = plistlib.loads((Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes())
        except (OSError, ValueError):
            return ""
        return ":".join(settings.get("AppleLanguages", ()))
    return ""


class _Catalogue(NullTranslations):
    """Reads a .po file directly. That takes a few milliseconds, and leaves no .mo file to go stale."""

    def __init__(self, text: str) -> None:
        import json

        super().__init__()
        self._forms: dict[str, list[str]] = {}
        for keyword, quoted in re.findall(r'^(msgid|msgstr)(?:\[\d])? (".*")', text.replace('"\n"', ""), re.MULTILINE):
            string = json.loads(quoted) if "\\" in quoted else quoted[1:-1]
            if keyword == "msgid":
                forms = self._forms[string] = []
            else:
                forms.append(string)
        self._plural = c2py(self._forms.pop("")[0].partition(" plural=")[2].partition(";")[0])

    def gettext(self, message: str) -> str:
        return self._forms.get(message, [""])[0] or message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self._forms.get(msgid1)
        return (forms and forms[self._plural(n)]) or super().ngettext(msgid1, msgid2, n)


@cache
def catalogue(code: str) -> NullTranslations:
    if _first_known(code) == SOURCE_LANGUAGE:
        return NullTranslations()
    return _Catalogue((LOCALES / f"{code}.po").read_text(encoding="utf-8"))


class Message(str):
    """Translated text that keeps its template and values, so that `quoting` can format it again."""

    forms: tuple[str, ...] = ()
    """The English, and its plural if it has one."""
    values: dict[str, object]

    @classmethod
    def of(cls, forms: tuple[str, ...], values: dict[str, object], blocks: str | None = None) -> Self:
        template = _template(forms, values, language())
        if blocks is not None:
            template = _with_quotes_of(template, _template(forms, values, blocks))
            values = {name: quoting(each, blocks) if isinstance(each, str) else each for name, each in values.items()}
        message = cls(template.format_map(values))
        message.forms, message.values = forms, values
        return message

    def __getstate__(self) -> dict[str, object]:
        """Pickles only the finished text, since the values may not be picklable."""
        return {name: value for name, value in vars(self).items() if name not in ("forms", "values")}


class Title(Message):
    """The first line of a diagnostic, with a code for programs."""

    code = ""
    """Such as `unknown-variable`. It is the same in every language."""


def tr(message: str, /, **values: object) -> str:
    return Message.of((message,), values)


def tr_plural(singular: str, plural: str, count: float, /, **values: object) -> str:
    """The message can use `{count}`."""
    return Message.of((singular, plural), {"count": count, **values})


def tr_noop(message: str, /) -> str:
    """Only marks the message for the catalogue."""
    return message


def titled(code: str, message: str, /, **values: object) -> Title:
    title = Title.of((message,), values)
    title.code = code
    return title


def titled_plural(code: str, singular: str, plural: str, count: float, /, **values: object) -> Title:
    title = Title.of((singular, plural), {"count": count, **values})
    title.code = code
    return title


def sentences(*parts: str) -> str:
    """Whole sentences in a row. Empty ones are left out."""
    return _joined(parts, tr("{sentence} {next}", sentence="", next=""))


def paragraphs(*parts: str) -> str:
    return _joined(parts, "\n")


def comma_list(items: Iterable[object]) -> str:
    return tr("{item}, {next}", item="", next="").join(map(str, items))


def _joined(parts: Iterable[str], separator: str) -> str:
    values: dict[str, object] = {f"part{index}": part for index, part in enumerate(parts) if part}
    return Message.of((separator.join(f"{{{name}}}" for name in values),), values)


def quoting(text: _Text, blocks: str) -> _Text:
    """Formats a message again, with its quoted blocks in the language `blocks`. Plain text is returned as it is."""
    if not isinstance(text, Message) or not text.forms:
        return text
    quoted = text.of(text.forms, text.values, blocks)
    vars(quoted).update(text.__getstate__())
    return quoted


def _template(forms: tuple[str, ...], values: dict[str, object], code: str) -> str:
    if len(forms) == 1:
        return catalogue(code).gettext(forms[0])
    count = values["count"]
    # gettext counts only whole things, and a fraction takes the plural.
    whole = int(count) if isinstance(count, int | float) and count % 1 == 0 else 2
    return catalogue(code).ngettext(forms[0], forms[1], whole)


def differing_quotes(one: str, other: str) -> tuple[list[str], list[str]]:
    """What each of two translations quotes that the other does not."""
    ours, theirs = ([found[2] for found in re.finditer(_QUOTED, text)] for text in (one, other))
    return [each for each in ours if each not in theirs], [each for each in theirs if each not in ours]


def _with_quotes_of(template: str, other: str) -> str:
    ours, theirs = differing_quotes(template, other)
    swaps = dict(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else {}
    return re.sub(_QUOTED, lambda found: found[1] + swaps.get(found[2], found[2]) + found[3], template)
