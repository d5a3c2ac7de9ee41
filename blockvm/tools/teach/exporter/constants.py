"""Names the constants, and gives each a module: that of the one sprite which uses it, or else the stage's."""

from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.members import LOCALS
from blockvm.tools.teach.exporter.nodes import Named
from blockvm.tools.teach.exporter.text import Namespace, identifier
from blockvm.tools.teach.exporter.traversal import expressions_in


class Constants:
    def __init__(self, constants: list[Named], targets: list[ir.Target]) -> None:
        self.users: dict[Named, set[ir.Target]] = {}
        for target in targets if constants else ():
            for each in expressions_in(target):
                if isinstance(each, Named):
                    self.users.setdefault(each, set()).add(target)
        self.homes = {each: next(iter(users)) if len(users) == 1 else targets[0] for each, users in self.users.items()}
        self.names: dict[Named, str] = {}
        namespaces = {target: Namespace(LOCALS) for target in targets}
        # Every module may import the stage's, so those have the first claim to their names everywhere.
        for each in sorted(filter(self.homes.get, constants), key=lambda each: self.homes[each] is not targets[0]):
            wanted = identifier(each.name.rpartition("._")[2], "CONSTANT")
            for target in targets if self.homes[each] is targets[0] else [self.homes[each]]:
                self.names[each] = namespaces[target].claim(wanted)

    def used_by(self, target: ir.Target) -> list[Named]:
        return [each for each in self.names if target in self.users[each] or target is self.homes[each]]
