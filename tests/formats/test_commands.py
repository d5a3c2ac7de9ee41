"""Import and export never harm what is there."""

import shutil
from pathlib import Path

import pytest
from formats.saved import block, blockvm, errors_of, load, project, read_files, target, write_files, write_sb3


@pytest.fixture
def game(tmp_path):
    """A folder that holds an imported cat and the user's own files, beside a dog.sb3."""
    assert blockvm("import", write_sb3(tmp_path / "cat.sb3", project()), tmp_path / "game") == 0
    write_sb3(tmp_path / "dog.sb3", project(name="Dog"))
    return write_files(tmp_path / "game", {".git/HEAD": "main", "README.md": "mine"})


def test_nothing_is_replaced_without_force(game, tmp_path, capsys):
    before = read_files(tmp_path)
    assert blockvm("import", tmp_path / "dog.sb3", game) == blockvm("export", game, tmp_path / "dog.sb3") == 2
    assert capsys.readouterr().err.count("add --force") == 2
    assert read_files(tmp_path) == before


def test_swapped_arguments_are_refused_even_with_force(game, tmp_path):
    before = read_files(tmp_path)
    assert blockvm("import", game, tmp_path / "dog.sb3", "--force") == 2
    assert blockvm("export", tmp_path / "dog.sb3", game / "Cat.blk", "--force") == 2
    assert read_files(tmp_path) == before


def test_force_replaces_the_project_and_keeps_everything_else(game, tmp_path):
    assert blockvm("import", tmp_path / "dog.sb3", game, "--force") == 0
    assert blockvm("import", tmp_path / "dog.sb3", tmp_path / "fresh") == 0
    assert read_files(game) == read_files(tmp_path / "fresh") | {".git/HEAD": b"main", "README.md": b"mine"}
    assert not (game / "costumes/Cat").exists()


def test_a_new_repository_counts_as_empty(game, tmp_path):
    assert blockvm("import", tmp_path / "dog.sb3", write_files(tmp_path / "new", {".git/HEAD": "main"})) == 0


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("moves_before", range(3))
def test_an_import_that_is_cut_short_changes_nothing(game, tmp_path, monkeypatch, fault, moves_before):
    before, replace, moves = read_files(tmp_path), Path.replace, iter(range(100))

    def failing_replace(path, destination):
        if next(moves) == moves_before:
            raise fault
        return replace(path, destination)

    monkeypatch.setattr(Path, "replace", failing_replace)
    assert blockvm("import", tmp_path / "dog.sb3", game, "--force") in (1, 130)
    assert read_files(tmp_path) == before


def test_a_failed_export_or_import_leaves_the_old_work(game, tmp_path):
    write_files(tmp_path, {"game/Cat.blk": "no such block\n", "cat.sb3": "PK"})
    before = read_files(tmp_path)
    assert blockvm("export", game, tmp_path / "dog.sb3", "--force") == 1
    assert blockvm("import", tmp_path / "cat.sb3", game, "--force") == 1
    assert read_files(tmp_path) == before


def test_import_does_not_write_through_a_link(tmp_path, link):
    (tmp_path / "game").mkdir()
    (tmp_path / "elsewhere").mkdir()
    link(tmp_path / "game/costumes", tmp_path / "elsewhere")
    assert blockvm("import", write_sb3(tmp_path / "cat.sb3", project()), tmp_path / "game", "--force") == 1
    assert read_files(tmp_path / "elsewhere") == {}


@pytest.fixture
def sprite3(tmp_path):
    blocks = {
        "a": block("data_showvariable", "b", top=True, fields={"VARIABLE": ["score", "x"]}, x=7, y=8),
        "b": block("data_showlist", fields={"LIST": ["names", "y"]}),
    }
    return write_sb3(tmp_path / "Cat.sprite3", target(blocks=blocks, x=12), "sprite.json")


@pytest.mark.parametrize(
    "manifest",
    [
        "# Mine.\nsprites:\n    Cat:\n        x: 1  # left\n\n# Shown.\nmonitors: [{variable: score}]\n",
        "sprites:\r\n  Cat:\r\n    x: 1\r\n",
        "sprites:\n  Cat: {x: 1}",
        "sprites:\n  Cat:",
    ],
)
def test_a_sprite_joins_a_project_under_a_free_name_and_disturbs_nothing(tmp_path, sprite3, manifest):
    script = "shared variable [score v] = 7   // untidy\n"
    game = write_files(tmp_path / "game", {"project.yaml": manifest, "Cat.blk": script})
    assert blockvm("import", sprite3, game) == 0
    loaded, files = load(game), read_files(game)
    assert [(sprite.name, sprite.layer) for sprite in loaded.sprites] == [("Cat", 1), ("Cat2", 2)]
    assert (loaded.sprites[1].x, loaded.sprites[1].scripts[0].position) == (12, (7, 8))
    assert (loaded.stage.variables, loaded.stage.lists) == ({"score": 7.0}, {"names": []})
    lines = iter(files["project.yaml"].decode().split("\n"))
    assert files["Cat.blk"].decode() == script and all(line in lines for line in manifest.split("\n"))


@pytest.mark.parametrize("files", [{}, {"project.yaml": ""}, {"project.yaml": "sprites:\nformat: 1\n"}])
def test_a_sprite_can_be_a_projects_first(tmp_path, sprite3, files):
    assert blockvm("import", sprite3, write_files(tmp_path / "game", files)) == 0
    assert [sprite.name for sprite in load(tmp_path / "game").sprites] == ["Cat"]


def test_force_keeps_a_library_that_shares_a_sprites_name(game, tmp_path):
    write_files(game, {"dog.blk": "define bark\n"})
    for _ in range(2):
        assert blockvm("import", tmp_path / "dog.sb3", game, "--force") == 0
        assert sorted(path.name for path in game.glob("*.blk")) == ["Dog-2.blk", "Stage.blk", "dog.blk"]
    assert (game / "dog.blk").read_text() == "define bark\n" and load(game).sprites[0].name == "Dog"


def test_whatever_force_replaces_can_be_got_back(game, tmp_path, capsys):
    before = read_files(write_files(game, {"Cat.blk": "when flag clicked\n"}))
    assert blockvm("import", tmp_path / "dog.sb3", game, "--force") == 0
    [backup] = (game / ".blockvm/backups").iterdir()
    assert str(backup) in capsys.readouterr().out
    shutil.copytree(backup, game, dirs_exist_ok=True)
    assert before.items() <= read_files(game).items()


def test_a_strangers_unfinished_change_reaches_only_the_project(game, tmp_path, link):
    write_files(game, {".blockvm/pending/new/.git/HEAD": "theirs", ".blockvm/pending/removed/.git/HEAD": ""})
    link(game / ".blockvm/pending/new/secret.txt", tmp_path / "dog.sb3")
    before = read_files(tmp_path)
    load(game)
    assert read_files(tmp_path) == before
    for destination in tmp_path, game / ".git":
        write_files(game, {".blockvm/pending/new/door/HEAD": "theirs"})
        link(game / "door", destination)
        assert "link" in errors_of(game)[0].title
        (game / "door").unlink()
        assert read_files(tmp_path) == before
