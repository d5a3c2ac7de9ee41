"""Parses the brackets of one line, with the grammar in grammar.lark."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree
from lark.lark import PostLex

from blockvm.tools.language.wording import vocabulary

_OPENER_OF = {"CLOSE": "OPEN", "CLOSE_ANGLE": "OPEN_ANGLE"}
_UNPAIRED = 100
"""The cost of a bracket with no partner, which makes it the last resort."""
_BEAM_WIDTH = 16
"""How many candidates the search keeps, which makes it linear in the length of the line."""

_Brackets = tuple[Token, "_Brackets"] | None
"""A linked list of the signs that a candidate takes for brackets, last first."""
_Candidate = tuple[int, _Brackets]
"""The cost and the brackets of one way to read the signs so far. The cheapest is kept for each depth."""


def parse_brackets(line: str) -> Tree[Token]:
    """The line's punctuation must be ASCII already, except for square brackets."""
    return _parser().parse(line)


def span(token: Token) -> tuple[int, int]:
    start = token.start_pos or 0
    return start, start + len(token)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    grammar = grammar.replace("$NO_OPERATOR_WORD", "".join(f"(?<! {word})" for word in vocabulary().infix_words))
    return Lark(grammar, start="line", parser="lalr", lexer="basic", postlex=_Pairing(), maybe_placeholders=False)


class _Pairing(PostLex):
    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        for signs, outermost in _signs_by_level(tokens):
            _find_angle_brackets(tokens, signs, outermost)
        return _balanced(tokens)


def _signs_by_level(tokens: list[Token]) -> Iterator[tuple[list[int], bool]]:
    """The indexes of the < and > signs, grouped by the round brackets round them, and whether there are none."""
    levels: list[list[int]] = [[]]
    for index, token in enumerate(tokens):
        if token.type == "OPEN":
            levels.append([])
        elif token.type == "CLOSE" and len(levels) > 1:
            if signs := levels.pop():
                yield signs, False
        elif token.value in ("<", ">"):
            levels[-1].append(index)
    yield from ((signs, signs is levels[0]) for signs in levels if signs)


def _find_angle_brackets(tokens: list[Token], signs: list[int], outermost: bool) -> None:
    """Marks which signs are brackets, by a beam search for the balanced choice that best fits the spacing."""
    among_words = outermost and not tokens[min(1, len(tokens) - 1)].endswith("=")
    candidates: dict[int, _Candidate] = {0: (0, None)}
    for index in signs:
        sign = tokens[index]
        as_bracket, as_operator = _costs(tokens, index)
        # Among a block's words, only `when [timer v] > (10)` compares.
        outside_brackets = 2 * (among_words and (sign.value == "<" or as_bracket < 3))
        following: dict[int, _Candidate] = {}
        for depth, (cost, brackets) in candidates.items():
            deeper = depth + (1 if sign.value == "<" else -1)
            unpaired = _UNPAIRED * (deeper < 0)
            steps: list[tuple[int, int, _Brackets]] = [(max(deeper, 0), cost + as_bracket + unpaired, (sign, brackets))]
            if as_operator is not None:
                steps.append((depth, cost + as_operator + (outside_brackets if depth == 0 else 0), brackets))
            for reached, total, chosen in steps:
                if reached not in following or total < following[reached][0]:
                    following[reached] = total, chosen
        candidates = dict(sorted(following.items(), key=lambda item: item[1][0])[:_BEAM_WIDTH])
    brackets = candidates[min(candidates, key=lambda depth: candidates[depth][0] + _UNPAIRED * depth)][1]
    while brackets:
        sign, brackets = brackets
        sign.type = "OPEN_ANGLE" if sign.value == "<" else "CLOSE_ANGLE"


def _costs(tokens: list[Token], index: int) -> tuple[int, int | None]:
    """The cost of taking the sign as a bracket, and as a comparison. The second is None if it lacks an operand."""
    if not 0 < index < len(tokens) - 1:
        return 0, None
    before, sign, after = tokens[index - 1 : index + 2]
    space_before, space_after = before.end_pos != sign.start_pos, sign.end_pos != after.start_pos
    words = vocabulary()
    if before.value in ("(", "::") or (before.value != ">" and before.lower() in words.before_operand):
        return 0, None
    if before.endswith("=") or after.type in ("CLOSE", "MARK", "COMMENT"):
        return 0, None
    if after.lower() in words.after_operand and (space_after or after.value != "="):
        return 0, None
    space_outside, space_inside = (space_before, space_after) if sign.value == "<" else (space_after, space_before)
    if space_inside:
        return 3, 0
    return (0, 2) if space_outside or "><" in (before + sign, sign + after) else (1, 0)


def _balanced(tokens: list[Token]) -> Iterator[Token]:
    """The tokens, with every bracket closed and only one `::` in each."""
    opened: list[str] = []
    still_open = {"OPEN": 0, "OPEN_ANGLE": 0}
    comment = [tokens.pop()] if tokens and tokens[-1].type == "COMMENT" else []
    marked: set[int] = set()
    for token in tokens:
        if token.type in still_open:
            opened.append(token.type)
            still_open[token.type] += 1
            marked.discard(len(opened))
        elif opener := _OPENER_OF.get(token.type):
            if not still_open[opener]:
                token.type = "STRAY"
            while token.type != "STRAY":
                still_open[last := opened.pop()] -= 1
                if last == opener:
                    break
                yield Token("MISSING", "", token.start_pos)
        elif token.type == "MARK":
            token.type = "SYMBOL" if len(opened) in marked else "MARK"
            marked.add(len(opened))
        yield token
    yield from (Token("MISSING", "", tokens[-1].end_pos) for _ in opened)
    yield from comment
