"""What `check` tells a beginner. After changing a message, run this file to write the new ones, and read them."""

import re
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from blockvm.tools.editor.checking import check

SNAPSHOTS = Path(__file__).with_name("mistakes.txt")
CASES = re.findall(r"(?ms)^=== (.*?)\n(.*?)(?:^---\n(.*?)\n?)?(?=^=== |\Z)", SNAPSHOTS.read_text(encoding="utf-8"))


def messages(script):
    with TemporaryDirectory() as folder, chdir(folder):
        Path("Cat.blk").write_text(script, encoding="utf-8")
        return "".join(f"{problem.render()}\n" for problem in check(Path("Cat.blk")))


@pytest.mark.parametrize(("script", "expected"), [case[1:] for case in CASES], ids=[case[0] for case in CASES])
def test_the_message_is_the_one_that_was_approved(script, expected):
    assert messages(script).strip() == expected.strip() != ""


if __name__ == "__main__":
    cases = (f"=== {name}\n{script}---\n{messages(script)}" for name, script, _ in CASES)
    SNAPSHOTS.write_text("\n".join(cases), encoding="utf-8", newline="\n")
