"""Lets `python -m blockvm` stand for the `blockvm` command."""

import sys

from blockvm.tools.commands import main

sys.exit(main())
