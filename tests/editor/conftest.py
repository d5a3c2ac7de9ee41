import pytest
from editor.client import Editor


@pytest.fixture(scope="session")
def running_editor():
    yield (editor := Editor())
    editor.quit()


@pytest.fixture
def editor(running_editor, tmp_path):
    running_editor.folder = tmp_path / "我的 game"
    yield running_editor
    running_editor.close_files()
