"""Describes Scratch's blocks, from the block table and the sentences in help/. Run it to print docs/blocks.md."""

import sys
from functools import cache
from pathlib import Path

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Menu
from blockvm.tools.language.suggestions import example
from blockvm.tools.language.wording import FUNCTION_WORDS, USUAL_LANGUAGE, read_words, vocabulary

_HELP = Path(__file__).with_name("help")
_INTRODUCTION = """# Blocks

Every block, as it is written in a `.blk` file. [The language](language.md) explains the brackets, and the lines that
are not blocks. A block that holds others is closed by `end` (`结束`). A block marked † is not in Scratch's palette, but
old projects or TurboWarp's hold it. The last column is for [a program in Python](python.md).

这里列出每块积木在 `.blk` 文件里的写法。带 † 的不在 Scratch 的积木区里。
最后一列是它在 [Python 程序](python.zh.md)里的写法。

This page is printed by `python -m blockvm.tools.editor.reference`, from the block table and its help files."""


@cache
def _help(language: str) -> dict[str, dict[str, str]]:
    """A language with no file of its own has the English one."""
    file = _HELP / f"{language}.yaml"
    if not file.exists():
        return _help(USUAL_LANGUAGE)
    sections: dict[str, dict[str, str]] = read_words(file)
    return sections


def help_for(opcode: str, language: str) -> str:
    return _help(language)["blocks"].get(opcode, "")


def keyword_help(name: str, language: str) -> str:
    return _help(language)["keywords"].get(name, "")


def function_inputs(name: str) -> list[str]:
    return ["xs"] if name == "len" else ["a", "b", "…"]


def phrase(name: str, language: str) -> str:
    return _help(language)["phrases"][name]


def starter_translations(language: str) -> dict[str, str]:
    return _help(language)["starter"]


def category_name(category: str, language: str) -> str:
    return _help(language)["categories"].get(category, category)


def block_help(opcode: str, language: str) -> str | None:
    """As Markdown: the block in every language, and what it does."""
    if not (spellings := _spellings(opcode)):
        return None
    about = f"**{category_name(BLOCKS[opcode].category, language)}**. {help_for(opcode, language)}"
    return _markdown(spellings, about, language)


def word_help(name: str, language: str) -> str:
    """The same for a keyword or a function."""
    inputs = f"({', '.join(function_inputs(name))})" * (name in FUNCTION_WORDS)
    slot = "<>" if name == "else if" else ""
    spellings = {code: each.keyword(name, slot).strip() + inputs for code, each in vocabulary().languages.items()}
    return _markdown(spellings, keyword_help(name, language), language)


def _markdown(spellings: dict[str, str], about: str, language: str) -> str:
    lines = "\n".join(spellings[code] for code in sorted(spellings, key=lambda code: code != language))
    return f"```blk\n{lines}\n```\n{about}"


def _spellings(opcode: str) -> dict[str, str]:
    spellings = {}
    for code, language in vocabulary().languages.items():
        if opcode in language.blocks:
            otherwise = f" ... {language.keyword('else')}" * (opcode == "control_if_else")
            spellings[code] = example(language.blocks[opcode][0]) + otherwise
    return spellings


def reference_page() -> str:
    languages = vocabulary().languages
    head = [phrase("language", code) for code in languages]
    sections = [_INTRODUCTION]
    for category in dict.fromkeys([*_help(USUAL_LANGUAGE)["categories"], *(each.category for each in BLOCKS.values())]):
        # The wording files list blocks in the order of Scratch's palette.
        opcodes = [opcode for opcode in languages[USUAL_LANGUAGE].blocks if BLOCKS[opcode].category == category]
        if rows := [_row(opcode) for opcode in sorted(opcodes, key=lambda opcode: BLOCKS[opcode].hidden)]:
            title = " ".join(category_name(category, code) for code in languages)
            sections.append(f"## {title}\n\n{_table([*head, 'Python'], rows)}")
    slots = (slot for opcode in languages[USUAL_LANGUAGE].blocks for slot in BLOCKS[opcode].slots.values())
    menus = dict.fromkeys(slot.menu for slot in slots if slot.menu and slot.menu.options)
    sections.append(f"## Menus\n\n{_table(['Menu', *head], list(map(_menu_row, menus)))}")
    return "\n\n".join(sections) + "\n"


def _row(opcode: str) -> list[str]:
    from blockvm.tools.editor.python_names import python_for  # The language server has no use for the Python API.

    dagger, python = " †" * BLOCKS[opcode].hidden, python_for(opcode)
    return [
        f"`{text}`{dagger}<br>{help_for(opcode, code)}".removesuffix("<br>")
        for code, text in _spellings(opcode).items()
    ] + [f"`{python}`" if python else ""]


def _menu_row(menu: Menu) -> list[str]:
    words = vocabulary()
    shown = (
        [words.menus.show(menu, option, each.menus) for option in menu.options] for each in words.languages.values()
    )
    title = f"{menu.name}, or any {menu.offers}" if menu.offers else menu.name
    return [title, *(", ".join(f"`{each}`" for each in options) for options in shown)]


def _table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page().encode())
