import os
from contextlib import suppress
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

from blockvm.tools.commands import main

# Tests read English, whatever the developer's locale.
os.environ["BLOCKVM_LANGUAGE"] = "en"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test reads or writes the user's saved games."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("BLOCKVM_LANGUAGE", "en")


@pytest.fixture
def chinese(english, monkeypatch):
    monkeypatch.setenv("BLOCKVM_LANGUAGE", "zh")


@pytest.fixture
def link():
    """Makes a symbolic link, or skips the test."""

    def link(path, target):
        with suppress(OSError):
            path.symlink_to(target, target_is_directory=Path(target).is_dir())
        if not path.is_symlink():
            pytest.skip("Wine makes no symbolic links, and Windows only with a privilege")

    return link


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return path

    return write


@pytest.fixture
def blockvm(write, capsys):
    def call(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as refusal:
            status = refusal.code
        return Outcome(status, *capsys.readouterr())

    return call
