"""Reads the lines whose names and formulas need no brackets, such as `for i = 1 to n` and `constant SPEED = 2`."""

from dataclasses import replace

from blockvm.tools.language.characters import unescape
from blockvm.tools.language.formulas import group_of, phrase_of
from blockvm.tools.language.nodes import Group, Part, Text, Word
from blockvm.tools.language.syntax import Line
from blockvm.tools.language.wording import Template, vocabulary


def has_unbracketed_slots(line: Line) -> bool:
    """It looks only at the first word."""
    first = line.parts[0] if line.kind == "block" and line.parts else None
    return isinstance(first, Word) and first.plain.lower() in vocabulary().templates


def with_implicit_brackets(line: Line) -> Line:
    line.bracketed = line.bracketed or _bracketed(line)
    return line.bracketed


def _bracketed(line: Line) -> Line:
    parts = list(line.parts)
    while len(parts) > 1 and isinstance(parts[-1], Word) and parts[-1].plain == ":":
        parts.pop()
    assert isinstance(parts[0], Word)
    for template in vocabulary().templates[parts[0].plain.lower()]:
        if filled := _filled(template, parts, line.text):
            phrase = phrase_of(filled, line.text)
            body = replace(line.body, phrase=phrase, formula=phrase)
            return replace(line, kind=template.kind, body=body, parts=filled)
    return line


def _filled(template: Template, parts: list[Part], text: str) -> list[Part] | None:
    at = len(template.labels[0])
    if not _has_words(parts, 0, template.labels[0]):
        return None
    filled = parts[:at]
    for slot, words in zip(template.slots, template.labels[1:], strict=True):
        if template.kind != "block":
            # A declaration reads its own values.
            name, rest = _name(parts[at : at + 1], text), parts[at + 1 :]
            return [*filled, name, *rest] if name and (not rest or _has_words(rest, 0, ("=",))) else None
        ends = range(at + 1, len(parts) + 1) if words else [len(parts)]
        end = next((end for end in ends if _has_words(parts, end, words) and _can_end(parts[end - 1], words)), None)
        if end is None or not (run := parts[at:end]):
            return None
        if not (content := _name(run, text) if slot == "NAME" else _value(run, text)):
            return None
        filled += [content, *parts[end : end + len(words)]]
        at = end + len(words)
    return filled if at == len(parts) else None


def _has_words(parts: list[Part], at: int, words: tuple[str, ...]) -> bool:
    typed = (part.plain.lower() if isinstance(part, Word) else None for part in parts[at : at + len(words)])
    return tuple(typed) == words


def _can_end(last: Part, following: tuple[str, ...]) -> bool:
    """In `for i = 1 to 2 * step`, the word is a name."""
    return not (following and isinstance(last, Word) and last.plain.lower() in vocabulary().before_operand)


def _name(run: list[Part], text: str) -> Text | None:
    match run:
        case [Word() as word] if (name := unescape(text[word.start : word.end])).isidentifier():
            return Text(word.start, word.end, name, name)
        case [Group(bracket="(", marks={}) as group] if group.phrase.name:
            return Text(group.start, group.end, group.phrase.name, group.phrase.name)
        case [Text() as typed]:
            return typed
    return None


def _value(run: list[Part], text: str) -> Text | Group:
    return run[0] if len(run) == 1 and not isinstance(run[0], Word) else group_of(run, text)
