"""The .blk language, from text to the project model and back. docs/language.md is its manual.

`project` drives these phases:

1. `syntax` parses each line by itself, with `brackets` and `formulas`, into `nodes`.
2. `names` collects the declarations into each file's `scope`, and `reparsing` redoes the lines that depend on them.
3. `blocks` turns each line into a block, and `scripts` stacks the blocks up. `hints` words their errors.
4. `lints` looks for valid lines that are probably mistakes.

`printer` goes the other way. Both take their words from `wording`.
"""

from blockvm.tools.language.items import parse_items, print_items
from blockvm.tools.language.printer import print_target
from blockvm.tools.language.project import parse_project, standard_library
from blockvm.tools.language.syntax import Source
from blockvm.tools.language.wording import LANGUAGES

__all__ = ["LANGUAGES", "Source", "parse_items", "parse_project", "print_items", "print_target", "standard_library"]
