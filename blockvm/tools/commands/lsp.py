"""`blockvm lsp`: the language server, which an editor starts and talks to on standard input and output."""

import argparse
import gc
from importlib.metadata import version

from blockvm.tools.editor.server.protocol import Server
from blockvm.translation import tr

ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help=tr("has no effect, but some editors add it"))


def main(options: argparse.Namespace) -> int:
    # Each edit builds a new model with few cycles. At the default threshold, collecting takes a third of the time.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    Server(version("blockvm")).start_io()
    return 0
