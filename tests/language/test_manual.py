import re
from pathlib import Path

import pytest
from language.support import read, reread

from blockvm.interpreter.desugaring import desugared

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join(page.read_text(encoding="utf-8") for page in sorted(DOCS.glob("language*.md")))


@pytest.mark.parametrize("example", re.findall(r"```blk\n(.*?)```", MANUAL, re.DOTALL), ids=lambda text: text[:12])
def test_the_examples_of_the_manual_are_scripts(example):
    project = read(example)
    assert project.sprites[0].scripts
    assert desugared(reread(project, "zh")) == desugared(project)
