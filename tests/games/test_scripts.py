"""The tests that are written in .blk, beside the libraries and the games."""

import pytest

from blockvm.tools import bundled
from blockvm.tools.commands import main

FILES = [*bundled.STDLIB.glob("tests/*.blk"), *bundled.PROJECTS.glob("*/tests/*.blk")]


@pytest.mark.parametrize("file", sorted(FILES), ids=lambda file: f"{file.parent.parent.name}-{file.stem}")
def test_blk_tests_pass(file):
    assert main(["test", str(file), "--engine", "python"]) == 0
