"""Resolves names in one sprite, for both the parser and the printer."""

from collections import ChainMap
from dataclasses import dataclass, field

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import CONSTANT, LOCAL
from blockvm.model import DATA_FIELDS, Literal, Signature, Target
from blockvm.tools.language.characters import key
from blockvm.tools.language.signatures import booleans_of, key_of, labels_of
from blockvm.tools.language.wording import vocabulary

TEXT_ARGUMENT = "argument_reporter_string_number"
BOOLEAN_ARGUMENT = "argument_reporter_boolean"
NAME_FIELDS = DATA_FIELDS | {TEXT_ARGUMENT: "VALUE", BOOLEAN_ARGUMENT: "VALUE", CONSTANT: "NAME"}
"""The reporters that are written as just a name, and the field that holds it."""
RESULT = "result"
"""The variable in which a custom block leaves its value when it stands on a line of its own."""


@dataclass(eq=False)
class Constant:
    place: Place
    value: Literal | None = None
    """None until it is evaluated."""


@dataclass
class Scope:
    target: Target
    stage: Target
    definitions: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    """The codes of the custom blocks, by the key of their words."""
    reporting: set[str] = field(default_factory=set)
    """The codes of the custom blocks that have a line `return (value)`, and so can stand in a slot."""
    parameters: dict[str, str] = field(default_factory=dict)
    """The opcode of the reporter of each parameter of the current definition."""
    locals: dict[str, str] = field(default_factory=dict)
    """The current script's locals so far, each with its name in the model."""
    constants: ChainMap[str, Constant] = field(default_factory=lambda: ChainMap({}, {}))
    """The sprite's own, and then the shared ones."""
    library: str | None = None
    """The library whose text is being read, if it is not the sprite's own."""
    library_names: set[str] = field(default_factory=set)
    """The variables, lists and custom blocks that come from the sprite's libraries."""
    is_standard: bool = False
    """The text is the standard library's, whose `break`, `len(xs)` and so on no name in the project may override."""
    standard_names: set[str] = field(default_factory=set)
    """The lists and custom blocks that come from the standard library."""
    maybe_assigned: set[str] = field(default_factory=set)
    """Names that a line which could not be read may have set."""
    maybe_defined: set[str] = field(default_factory=set)
    """Custom blocks that such a line may have defined."""
    parameter_owners: dict[str, str] = field(default_factory=dict)
    """The code of a custom block that has each parameter, for the hint when one is used outside it."""
    sprites: list[Target] = field(default_factory=list)
    """For the hint when a name is another sprite's."""

    def define(self, code: str) -> None:
        if code not in (codes := self.definitions.setdefault(key_of(code), [])):
            codes.append(code)

    def enter(self, signature: Signature | None) -> None:
        """Starts on a script, which may be a definition."""
        self.parameters, self.locals = {}, {}
        if signature:
            booleans = dict(enumerate(booleans_of(signature.code)))
            for index, name in enumerate(signature.parameters):
                self.parameters[name] = BOOLEAN_ARGUMENT if booleans.get(index) else TEXT_ARGUMENT

    def full_name(self, name: str) -> str:
        """The name in the project, where a library's private names start with the library's own."""
        return f"{self.library}.{name}" if self.library and name.startswith("_") else name

    def names(self, kind: str) -> list[str]:
        """Every variable, or every list, that the sprite can see."""
        return [*self.target.declared(kind), *self.stage.declared(kind)]

    def has(self, kind: str, name: str) -> bool:
        return name in self.target.declared(kind) or name in self.stage.declared(kind)

    def reporter(self, name: str) -> str | None:
        """The opcode of the reporter that an unmarked name resolves to, or `LOCAL`."""
        if name in self.locals:
            return LOCAL
        if name in self.parameters:
            return self.parameters[name]
        if (name := self.full_name(name)) in self.constants and name not in self.target.variables:
            return CONSTANT
        if self.has("list", name) and (not self.has("variable", name) or self._is_standard_name(name)):
            return "data_listcontents"
        return "data_variable" if self.has("variable", name) or self.is_result(name) else None

    def _is_standard_name(self, name: str) -> bool:
        return self.is_standard and name in self.standard_names

    def is_result(self, name: str) -> bool:
        """Whether it is undeclared, and is some language's word for `RESULT`."""
        has_result = bool(self.reporting) or self.has("variable", RESULT)
        return has_result and name in vocabulary().results and not self.has("variable", name)

    def hides_built_in(self, name: str) -> bool:
        """Whether a name wins over a block of Scratch's. A sprite's names do not change what its libraries mean."""
        return self.library is None or name in self.library_names or name in self.parameters or name in self.locals

    def codes(self, labels: tuple[str, ...]) -> list[str]:
        """The custom blocks that these words could call: those spelt exactly so, or else those with the same key."""
        labels = (self.full_name(labels[0]), *labels[1:])
        alike = self.definitions.get(tuple(map(key, labels)), [])
        if alike and self.is_standard:
            alike = list(filter(self._is_standard_name, alike))
        return alike if len(alike) < 2 else [code for code in alike if labels_of(code) == labels] or alike
