"""The files that a project can be: an .sb3 or .sb2, a folder with a project.yaml, or a lone .blk."""

from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.model import Project
from blockvm.tools.formats.folder import is_text_project
from blockvm.translation import titled


def load_project(path: Path, report: Report) -> Project:
    """Reads a project of any kind. Errors are raised together as a `ProjectError`, and warnings go to `report`."""
    if not (path.is_dir() or path.is_file()):
        raise ProjectError(Diagnostic(titled("missing-file", 'there is no file or folder called "{path}"', path=path)))
    # Each reader is imported late, so that neither pays for the other's parsers.
    if is_text_project(path):
        from blockvm.tools.formats.folder.loader import TextProject

        return TextProject(path, report).load()
    from blockvm.tools.formats.sb3.reader import read_sb3

    return read_sb3(path, report)
