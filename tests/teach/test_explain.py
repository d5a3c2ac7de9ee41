import re

import pytest
from teach.exported import script_file

from blockvm.tools.commands import main


def test_each_block_and_its_lines_share_a_number(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = script_file(tmp_path, "when flag clicked\nforever\nmove (10) steps\nend")
    assert main(["explain", str(project), "--language", "zh"]) == 0
    page = (tmp_path / "Cat.html").read_text(encoding="utf-8")
    twins = {}
    for number, inside in re.findall(r'data-blocks="(\d+)">(.*?)</div>', page):
        twins.setdefault(number, []).append(re.sub("<.*?>", "", inside).strip())
    assert list(twins.values()) == [
        ["当绿旗被点击", "@when_flag_clicked", "def start(self):"],
        ["重复执行", "", "while True:", "self.refresh()"],
        ["移动10步", "self.move(10)"],
    ]
    assert not re.search("https?:|src=", page)


def test_it_replaces_only_its_own_page(tmp_path):
    command = ["explain", str(script_file(tmp_path, "when flag clicked")), str(page := tmp_path / "page.html")]
    assert main(command) == main(command) == 0
    page.write_text("homework")
    with pytest.raises(SystemExit):
        main(command)
    assert page.read_text() == "homework"
