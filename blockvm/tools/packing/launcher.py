"""What a packed program does when it is started."""

import multiprocessing
import os
import re
import runpy
import site
import subprocess
import sys
from pathlib import Path

from blockvm.tools import commands
from blockvm.tools.commands.terminal import Parser, language_in, prepare_streams
from blockvm.tools.packing import layout
from blockvm.tools.packing.console import fill_streams, has_terminal, with_errors_seen
from blockvm.translation import set_language, tr

_PROGRAM = re.compile(rb"^\s*from\s+blockvm\s+import\s+(\*|(\([^)]*|[\w, ]*)\b(Sprite|Stage|play)\b)", re.MULTILINE)
"""Matches a blockvm program. That goes to `run`, whose error messages say more than Python's."""


def main() -> int:
    has_streams = sys.stderr is not None
    fill_streams()
    _emulate_python()
    internal = layout.own_internal()
    assert internal
    settings, arguments = layout.Settings.read(internal), sys.argv[1:]
    if language := language_in(arguments)[0] or settings.language:
        set_language(language)
    prepare_streams()
    if settings.project:
        return with_errors_seen(settings.name, lambda: _play(settings, internal), has_streams and bool(arguments))
    if arguments and (arguments[0] in commands.COMMANDS or not Path(arguments[0]).exists()):
        return commands.main(arguments)
    return with_errors_seen(settings.name, lambda: _open(arguments), is_typed=len(arguments) > 1)


def _emulate_python() -> None:
    """blockvm starts its other processes with `sys.executable`, which here is this program."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PATH", os.defpath)  # On Windows, pygame cannot start without one.
    # Pupils call `exit()` and `help()`.
    site.setquit()
    site.sethelper()
    multiprocessing.freeze_support()
    match sys.argv[1:]:
        case ["-P", "-m", module]:
            runpy.run_module(module, run_name="__main__")
            sys.exit()
        case ["-P", "-c", code]:
            exec(code, {})
            sys.exit()


def _play(settings: layout.Settings, internal: Path) -> int:
    from blockvm.tools.commands import playing, run, run_flags
    from blockvm.tools.saves import saves_folder

    parser = Parser(description=tr("Plays this project."))
    run_flags.add_arguments(parser)
    path = internal / layout.GAME / settings.project
    flags = dict(settings.flags)
    for flag, folder in ("saves", internal.parent), ("input", internal):
        if flag in flags:
            flags[flag] = folder / flags[flag]
    branding = playing.Branding(settings.name, internal / layout.ICON)
    parser.set_defaults(**flags, project=str(path), watch=False, branding=branding, refuse=parser.error)
    options = parser.parse_args()
    if settings.saves and not (options.saves or options.headless):
        options.saves = saves_folder() / settings.saves
    if path.suffix.lower() == ".py":
        # A program opens its own files by their bare names.
        vars(options).update({name: each.absolute() for name, each in vars(options).items() if isinstance(each, Path)})
        os.chdir(path.parent)
    return commands.exit_status(lambda: run.main(options))


def _open(arguments: list[str]) -> int:
    """Handles a file that was dropped on the tools, or a double click with no file."""
    if not arguments:
        return commands.main(["--help"]) if has_terminal() else commands.exit_status(_open_drop_window)
    path = Path(arguments[0]).absolute()
    if path.suffix.lower() != ".py" or path.is_dir():
        return commands.main(["run", *arguments])
    if not has_terminal() and len(arguments) == 1:
        os.chdir(path.parent)
    if _PROGRAM.search(path.read_bytes().removeprefix(b"\xef\xbb\xbf")):
        return commands.main(["run", str(path), *arguments[1:]])
    return _run_as_python(path, arguments[1:])


def _run_as_python(path: Path, arguments: list[str]) -> int:
    from blockvm.tools.api.hints import explain_error

    sys.argv[:] = [str(path), *arguments]
    sys.path.insert(0, str(path.parent))
    try:
        runpy.run_path(str(path), run_name="__main__")
    except Exception as error:
        commands.show(explain_error(error))
        return 1
    return 0


def _open_drop_window() -> int:
    """Opens a window to drop files on. Each runs in its own process, since it may be any Python program."""
    from contextlib import closing

    from blockvm.interpreter.player import Player
    from blockvm.model import Block, Costume, Project, Script, Target
    from blockvm.tools import gallery
    from blockvm.tools.formats.assets import default_backdrop
    from blockvm.tools.window import Window

    words = str(tr("Drop a Scratch file, a project's folder or a .py file here."))
    script = Script([Block("event_whenflagclicked"), Block("looks_say", {"MESSAGE": words})])
    picture = gallery.find("costume", "robot")
    assert picture
    host = Target("robot", scripts=[script], costumes=[Costume("robot", picture.read_bytes(), "svg")], x=-60, y=-40)
    project = Project(Target("Stage", is_stage=True, costumes=[default_backdrop()]), [host], name=layout.TOOLS)

    def on_drop(dropped: Path | None = None) -> Player:
        if dropped:
            own_console = getattr(subprocess, "CREATE_NEW_CONSOLE", 0)
            subprocess.Popen([sys.executable, dropped.absolute()], creationflags=own_console)
        return Player(project, commands.show, real_time=True, engine="python")

    with closing(Window(layout.TOOLS, 1.0, None, False, commands.show)) as window:
        window.play(on_drop(), None, on_drop)
    return 0
