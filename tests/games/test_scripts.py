"""The tests that are written in .blk, beside the libraries and the games."""

from textwrap import dedent

import pytest

from blockvm.tools import bundled
from blockvm.tools.commands import main

FILES = [*bundled.STDLIB.glob("tests/*.blk"), *bundled.PROJECTS.glob("*/tests/*.blk")]


@pytest.mark.parametrize("file", sorted(FILES), ids=lambda file: f"{file.parent.parent.name}-{file.stem}")
def test_blk_tests_pass(file):
    assert main(["test", str(file), "--engine", "python"]) == 0


@pytest.mark.parametrize(
    "own",
    [
        "define break",
        "define return (x)",
        "define len (x)\nreturn 0",
        "define min (a) (b)\nreturn 0",
        "variable levels = 3",
        'variable [" v]',
    ],
)
def test_a_sprites_names_do_not_change_what_the_library_means(own, write, blockvm):
    script = """
        use [levels]
        use [maths]
        list [levels v] = [level 1], [101], [level 2], [111]
        when flag clicked
        load level (1)
        min of (7) and (8)
        say (join (mapRows) (result))
    """
    write("Cat.blk", f"{dedent(script)}\n{own}")
    assert blockvm("run", "Cat.blk", "--headless") == (0, "Cat: 1017\n", "")
