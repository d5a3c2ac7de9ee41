"""Names the variables, lists, scripts and custom blocks of one sprite."""

import re
from keyword import iskeyword

import blockvm
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.tools.api.sprites import REPLACEABLE, RESERVED
from blockvm.tools.teach.exporter.text import Namespace, identifier

IMPORTED = frozenset(blockvm.__all__)
# Linters mistake the last of these for unittest's deprecated methods.
TAKEN = RESERVED | REPLACEABLE | IMPORTED | {"assert_", "assertEquals", "assertNotEquals", "failIf", "failUnless"}
LOCALS = IMPORTED | {"self", "math", "outcome", "_"}
LOCALS |= {
    "abs",
    "enumerate",
    "float",
    "int",
    "isinstance",
    "len",
    "list",
    "map",
    "max",
    "min",
    "range",
    "round",
    "str",
}
LINKING_WORDS = frozenset(["a", "along", "and", "as", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with"])
HAT_WORDS = {
    "event_whenflagclicked": "start",
    "event_whenkeypressed": "on key",
    "event_whenthisspriteclicked": "on click",
    "event_whenstageclicked": "on click",
    "event_whenbackdropswitchesto": "on backdrop",
    "event_whenbroadcastreceived": "on",
    "event_whentouchingobject": "on touch",
    "event_whengreaterthan": "on signal",
    "control_start_as_clone": "start as clone",
}
_SLOT = re.compile("%[snb]")
_LIBRARY = re.compile(r"^([\w -]+)\.(?=_)")


class Members:
    def __init__(self, target: ir.Target) -> None:
        self.namespace = Namespace(TAKEN)
        self.of: dict[ir.Variable | ir.List | ir.Procedure, str] = {}
        holders: list[ir.Variable | ir.List] = [*target.variables.values(), *target.lists.values()]
        # Names that are already valid identifiers are claimed first, so that they stay unchanged.
        for holder in sorted(holders, key=lambda holder: not holder.name.isidentifier()):
            noun = "variable" if isinstance(holder, ir.Variable) else "list"
            self.of[holder] = self._claim(noun, holder.name, f"{holder.name} {noun}")
        called = CallGraph().reach_of_all(target.all_procedures())
        for code, procedure in target.procedures.items():
            first, *others = _SLOT.split(code)
            significant = [label for label in others if label.strip(" :,").lower() not in LINKING_WORDS]
            self.of[procedure] = name = self._claim(
                "block", " ".join([first, *significant]), " ".join([first, *others])
            )
            if procedure not in called and not procedure.parameters and name[0] != "_":
                # Otherwise the API would warn that it is a script with no hat.
                self.of[procedure] = self.namespace.claim(f"_unused_{name}")
        for script in target.scripts:
            words = f"{HAT_WORDS.get(script.procedure.source.opcode, 'script')} {script.option}"
            self.of[script.procedure] = self.namespace.claim(identifier(words, "script"))

    def _claim(self, noun: str, name: str, longer: str) -> str:
        """A library's private name drops the library's prefix, unless that makes two names clash."""
        wanted = [identifier(each, noun) for each in (_LIBRARY.sub("", name), _LIBRARY.sub(r"_\1", name), longer)]
        if wanted[0] in TAKEN or iskeyword(wanted[0]):
            wanted = [f"my_{wanted[0]}"]
        return self.namespace.claim(next(filter(self.namespace.is_free, wanted), wanted[0]))
