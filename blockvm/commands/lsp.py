"""`blockvm lsp`: the language server, which an editor starts and talks to on standard input and output."""

import argparse
from importlib.metadata import version

from blockvm.editor.server.protocol import Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="has no effect, but some editors add it")


def main(options: argparse.Namespace) -> int:
    Server(version("blockvm")).start_io()
    return 0
