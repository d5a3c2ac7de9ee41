import re
from html import unescape

import pytest
from teach.exported import script_file

from blockvm.tools.commands import main


def linked_texts(page):
    """The text of each block, followed by its lines of Python."""
    texts = {}
    for number, inside in re.findall(r'data-blocks="(\d+)">(.*?)</div>', page):
        texts.setdefault(number, []).append(unescape(re.sub("<.*?>", "", inside)).strip())
    return list(texts.values())


def test_each_block_and_its_lines_share_a_number(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = script_file(tmp_path, "when flag clicked\nforever\nmove (10) steps\nend")
    assert main(["explain", str(project), "--language", "zh"]) == 0
    page = (tmp_path / "Cat.html").read_text(encoding="utf-8")
    assert linked_texts(page) == [
        ["当绿旗被点击", "@when_flag_clicked", "def start(self):"],
        ["重复执行", "", "while True:", "self.refresh()"],
        ["移动10步", "self.move(10)"],
    ]
    assert not re.search("https?:|src=", page)


def test_the_forms_of_the_language_are_drawn_as_written(tmp_path):
    script = """
        constant TOP = 2
        list xs = 1, 2
        define raise :: without screen refresh
        local best = 0
        for i = 1 to TOP
          xs[i] += max(i, best)
          break
        end
        for x in xs
          log (x)
        end
        return true
    """
    page = tmp_path / "page.html"
    assert main(["explain", str(script_file(tmp_path, script)), str(page)]) == 0
    pairs = {texts[0]: texts[-1] for texts in linked_texts(page.read_text(encoding="utf-8"))}
    assert pairs.items() >= {
        ("constantTOP=2", "TOP = 2"),
        ("localbest=0", "best = 0"),
        ("fori=1toTOP", "for i in range(1, TOP + 1):"),
        ("xs[i] +=maxibest", "self.xs[i - 1] += max(i, best)"),
        ("break", "break"),
        ("forxinxs", "for x in self.xs:"),
        ("logx", "self.log(x)"),
        ("returntrue", "return True"),
    }


def test_it_replaces_only_its_own_page(tmp_path):
    command = ["explain", str(script_file(tmp_path, "when flag clicked")), str(page := tmp_path / "page.html")]
    assert main(command) == main(command) == 0
    page.write_text("homework")
    with pytest.raises(SystemExit):
        main(command)
    assert page.read_text() == "homework"
