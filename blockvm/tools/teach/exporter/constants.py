"""Names the constants. Each goes in the module of the only sprite that uses it, or else in the stage's."""

from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.members import LOCALS
from blockvm.tools.teach.exporter.nodes import NamedConstant
from blockvm.tools.teach.exporter.text import Namespace, identifier
from blockvm.tools.teach.exporter.traversal import expressions_in


class Constants:
    def __init__(self, constants: list[NamedConstant], targets: list[ir.Target]) -> None:
        self.users: dict[NamedConstant, set[ir.Target]] = {}
        for target in targets if constants else ():
            for each in expressions_in(target):
                if isinstance(each, NamedConstant):
                    self.users.setdefault(each, set()).add(target)
        self.owners = {each: next(iter(users)) if len(users) == 1 else targets[0] for each, users in self.users.items()}
        self.names: dict[NamedConstant, str] = {}
        namespaces = {target: Namespace(LOCALS) for target in targets}
        # Any module may import the stage's constants, so their names are reserved first, in every module.
        for each in sorted(filter(self.owners.get, constants), key=lambda each: self.owners[each] is not targets[0]):
            wanted = identifier(each.name.rpartition("._")[2], "CONSTANT")
            for target in targets if self.owners[each] is targets[0] else [self.owners[each]]:
                self.names[each] = namespaces[target].claim(wanted)

    def used_by(self, target: ir.Target) -> list[NamedConstant]:
        return [each for each in self.names if target in self.users[each] or target is self.owners[each]]
