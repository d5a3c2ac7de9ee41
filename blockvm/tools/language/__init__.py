"""The .blk language, from text to the project model and back. docs/language.md is its manual.

Reading goes line by line through brackets, formulas and syntax, which know nothing of a project. Then names finds
what the project declares, blocks makes each line into a block, and scripts stacks them up.
"""

from blockvm.tools.language.items import parse_items, print_items
from blockvm.tools.language.printer import print_target
from blockvm.tools.language.project import parse_project, standard_library
from blockvm.tools.language.syntax import Source
from blockvm.tools.language.wording import LANGUAGES

__all__ = ["LANGUAGES", "Source", "parse_items", "parse_project", "print_items", "print_target", "standard_library"]
