"""A further human language takes one file, as docs/architecture.md says."""

import shutil
import subprocess
import sys
from pathlib import Path

import blockvm

FRENCH = {
    "looks_say: say": "looks_say: dire",
    "$OPERAND1 and $OPERAND2": "$OPERAND1 et $OPERAND2",
    "test: test": "test: essai",
    "WHIRL: whirl": "WHIRL: tourbillon",
    "looks_seteffectto: set": "looks_seteffectto: mettre",
}


def test_one_wording_file_is_enough(tmp_path):
    shutil.copytree(Path(blockvm.__file__).parent, tmp_path / "blockvm")
    shutil.copytree(Path(blockvm.__file__).parents[1] / "stdlib", tmp_path / "stdlib")
    wordings = tmp_path / "blockvm/tools/language/wordings"
    text = (wordings / "en.yaml").read_text(encoding="utf-8")
    for english, french in FRENCH.items():
        assert english in text
        text = text.replace(english, french)
    (wordings / "fr.yaml").write_text(text, encoding="utf-8")

    def call(*arguments):
        done = subprocess.run([sys.executable, "-m", "blockvm", *arguments], cwd=tmp_path, capture_output=True)
        return (done.stdout + done.stderr).decode()

    script = tmp_path / "Cat.blk"
    script.write_text("when flag clicked\nv = 1\nsay (v and v)\n")
    call("fmt", "Cat.blk", "--language", "fr")
    assert "dire (v et v)" in script.read_text()
    assert call("run", "Cat.blk", "--headless").strip() == "Cat: true"

    script.write_text("when flag clicked\nmettre [xyz v] effect to (1)\n")
    assert "tourbillon" in call("check", "Cat.blk")

    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/sums.blk").write_text("use [testing]\ndefine essai des sommes\nexpect (1 + 1) to be (2)\n")
    assert "ok    des sommes" in call("test", "tests")
