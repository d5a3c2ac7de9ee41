"""The command line. Each command is a module with `add_arguments(parser)` and `main(options)`."""

import argparse
import importlib
import os
import sys
from collections.abc import Callable, Sequence

from blockvm.diagnostics import Diagnostic, ProjectError, system_failure
from blockvm.tools.commands.garbage_collection import collector_paused, skip_final_collection
from blockvm.tools.commands.terminal import Parser, language_in, prepare_streams
from blockvm.translation import titled, tr, tr_noop, using_language

# Name: (module, summary). A module is imported only when its command is called, so that starting stays quick.
COMMANDS = {
    "run": ("run", tr_noop("play a project")),
    "import": ("import_", tr_noop("turn a Scratch file into a folder of text")),
    "export": ("export", tr_noop("turn a project into a file that Scratch opens")),
    "merge": ("merge", tr_noop("bring the changes made in Scratch back into a project's folder")),
    "new": ("new", tr_noop("start a small project")),
    "check": ("check", tr_noop("find mistakes in projects, without running them")),
    "fmt": ("fmt", tr_noop("tidy or translate scripts")),
    "lsp": ("lsp", tr_noop("serve a text editor, as a language server")),
    "test": ("test", tr_noop("run a project's test scripts")),
    "mark": ("mark", tr_noop("run a file of tests on each pupil's project in a folder")),
    "python": ("python", tr_noop("turn a project into a Python program")),
    "explain": ("explain", tr_noop("write a page that shows a project's blocks beside their Python")),
    "pack": ("pack", tr_noop("make a program that needs no Python, from a project or from blockvm itself")),
}


class _Version(argparse.Action):
    """Looks the version up only when asked, unlike argparse's action. The lookup would double start-up time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("blockvm", version("blockvm"))
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # numpy would start threads that blockvm never uses, and they would spin on the cores that the compiler needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    if not any(argument.lower().endswith(".py") for argument in arguments):
        skip_final_collection()
    chosen, others = language_in(arguments)
    with using_language(chosen):
        with collector_paused():
            parser = _parser(others[:1])
        options = parser.parse_args(arguments)
        return exit_status(lambda: options.main(options))


def _parser(called: list[str]) -> Parser:
    parser = Parser(prog="blockvm", description=tr("Scratch for people who have outgrown dragging blocks."))
    parser.add_argument("--version", action=_Version, nargs=0, help=tr("show blockvm's version and exit"))
    commands = parser.add_subparsers(title=tr("commands"), metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        description = tr("{summary}.", summary=tr(summary)[0].upper() + tr(summary)[1:])
        subparser = commands.add_parser(name, help=tr(summary), description=description)
        if called == [name]:
            module = importlib.import_module(f"blockvm.tools.commands.{module_name}")
            module.add_arguments(subparser)
            subparser.set_defaults(main=module.main, refuse=subparser.error)
    return parser


def exit_status(command: Callable[[], int]) -> int:
    """Runs a command, and turns a fault in the project into a message."""
    try:
        return command()
    except ProjectError as error:
        for diagnostic in error.diagnostics:
            show(diagnostic)
        return 1
    except OSError as error:
        show(Diagnostic(system_failure(error)))
        return 1
    except MemoryError:
        show(Diagnostic(titled("out-of-memory", "there is not enough memory for this project")))
        return 1
    except KeyboardInterrupt:
        return 130


def show(diagnostic: Diagnostic) -> None:
    print(diagnostic.render(), end="\n\n", file=sys.stderr)
