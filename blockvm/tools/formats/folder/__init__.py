"""A project as text: project.yaml, a .blk file for each sprite, and assets under readable names."""

from pathlib import Path

MANIFEST = "project.yaml"


def is_script(path: Path) -> bool:
    return path.suffix.lower() == ".blk" and not path.is_dir()


def is_text_project(path: Path) -> bool:
    """Any other file is taken for one of Scratch's."""
    return path.is_dir() or path.name == MANIFEST or is_script(path)
