"""Where a line may end, by the rules of Unicode's annex 14 that Scratch's bubbles follow."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

LISTED = {
    "CP": ")]",
    "CL": "、。，．｡､",
    "QU": "\"'",
    "GL": "\xa0\u2007\u2011\u202f",
    "WJ": "\u2060\ufeff",
    "ZW": "\u200b",
    "EX": "!?！？؟۔",
    "OP": "¡¿",
    "SY": "/",
    "IS": ",.:;،",
    "PR": "+\\±−№",
    "PO": "%¢°‰′″℃℉％￠",
    "HY": "-",
    "BA": "\t|\xad‐‒–\u2002\u2003\u2009\u3000।॥",
    "BB": "´",
    "B2": "—",
    "IN": "…‥",
    "NS": "：；・･ー〜々ゝゞヽヾ‼⁉ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ",
}
CLASS_OF_LETTER = {letter: name for name, letters in LISTED.items() for letter in letters}
CLASS_OF_CATEGORY = {"Ps": "OP", "Pe": "CL", "Pi": "QU", "Pf": "QU", "Sc": "PR", "Mn": "CM", "Mc": "CM", "Me": "CM"}
NEVER_FIRST = {"CL", "CP", "EX", "IS", "SY", "WJ", "ZW"}
JOINED_ACROSS_SPACES = {("QU", "OP"), ("CL", "NS"), ("CP", "NS"), ("B2", "B2")}
JOINED = {
    "AL": "AL NU IN OP",
    "NU": "AL NU IN OP PO PR",
    "ID": "IN PO",
    "IN": "IN",
    "CL": "PO PR",
    "CP": "AL NU PO PR",
    "IS": "AL NU",
    "PR": "AL NU ID OP",
    "PO": "AL NU OP",
    "HY": "NU",
    "SY": "NU",
}
"""For each class, those that may not be broken from it unless a space is between them."""


def words(paragraph: str) -> Iterator[str]:
    """The pieces between which a line may end, each with the spaces after it."""
    start, before = 0, "WJ"
    for index, letter in enumerate(paragraph):
        after, is_spaced = _class_of(letter), index > 1 and paragraph[index - 1] == " "
        if letter == " " or (after == "CM" and not is_spaced):
            continue
        if index and _may_break(before, after, is_spaced):
            yield paragraph[start:index]
            start = index
        before = "AL" if after == "CM" else after
    yield paragraph[start:]


def clusters(word: str) -> list[str]:
    """The word's letters, each with its combining marks."""
    found: list[str] = []
    for letter in word:
        if found and _class_of(letter) == "CM":
            found[-1] += letter
        else:
            found.append(letter)
    return found


def _may_break(before: str, after: str, is_spaced: bool) -> bool:
    if before == "ZW":
        return after != "ZW"
    if after in NEVER_FIRST or before == "OP" or (before, after) in JOINED_ACROSS_SPACES:
        return False
    if is_spaced or (after == "GL" and before in ("BA", "HY")):
        return True
    if before in ("BB", "GL", "QU", "WJ") or after in ("BA", "GL", "HY", "NS", "QU"):
        return False
    return after not in JOINED.get(before, "").split()


@lru_cache(4096)
def _class_of(letter: str) -> str:
    category = unicodedata.category(letter)
    if name := CLASS_OF_LETTER.get(letter) or CLASS_OF_CATEGORY.get(category):
        return name
    if letter == "\u200d":
        return "CM"
    if unicodedata.east_asian_width(letter) in "WF":
        return "ID"
    return "NU" if category == "Nd" else "AL"
