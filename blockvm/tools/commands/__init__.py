"""The command line. Each command is a module with `add_arguments(parser)` and `main(options)`."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence

from blockvm.diagnostics import Diagnostic, ProjectError

# Name: (module, summary). A module is imported only when its command is called, so that starting stays quick.
COMMANDS = {
    "run": ("run", "play a project"),
    "import": ("import_", "turn a Scratch file into a folder of text"),
    "export": ("export", "turn a project into a file that Scratch opens"),
    "merge": ("merge", "bring the changes made in Scratch back into a project's folder"),
    "new": ("new", "start a small project"),
    "check": ("check", "find mistakes in projects, without running them"),
    "fmt": ("fmt", "tidy or translate scripts"),
    "lsp": ("lsp", "serve a text editor, as a language server"),
    "test": ("test", "run a project's test scripts"),
    "mark": ("mark", "run a file of tests on each pupil's project in a folder"),
    "python": ("python", "turn a project into a Python program"),
    "explain": ("explain", "write a page that shows a project's blocks beside their Python"),
}


class _Version(argparse.Action):
    """Unlike argparse's own, it looks the version up only when asked, which takes as long as the rest of starting."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("blockvm", version("blockvm"))
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # numpy would start threads that blockvm never uses, and that spin while the compiler needs the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="blockvm", description="Scratch for people who have outgrown dragging blocks."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show blockvm's version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if arguments[:1] == [name]:
            module = importlib.import_module(f"blockvm.tools.commands.{module_name}")
            module.add_arguments(subparser)
            subparser.set_defaults(main=module.main, refuse=subparser.error)
    options = parser.parse_args(arguments)
    return exit_status(lambda: options.main(options))


def exit_status(command: Callable[[], int]) -> int:
    """Runs a command, and turns a fault in the project into a message."""
    try:
        return command()
    except ProjectError as error:
        for diagnostic in error.diagnostics:
            show(diagnostic)
        return 1
    except OSError as error:
        show(Diagnostic(f"{error.filename}: {error.strerror}" if error.filename else str(error)))
        return 1
    except MemoryError:
        show(Diagnostic("there is not enough memory for this project"))
        return 1
    except KeyboardInterrupt:
        return 130


def show(diagnostic: Diagnostic) -> None:
    print(diagnostic.render(), end="\n\n", file=sys.stderr)
