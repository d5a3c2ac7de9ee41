"""Mistakes that show in a single block."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import BREAK, CONTINUE
from blockvm.interpreter.blocks.slots import Kind, Menu, Slot
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.interpreter.values import BLANKS, parse_number, to_text
from blockvm.model import DATA_FIELDS, Block, Project, Target
from blockvm.tools.editor.blocks import names_offered
from blockvm.tools.editor.checking.finding import Finding, Site, did_you_mean
from blockvm.tools.language.characters import spell_name
from blockvm.tools.language.suggestions import custom_example
from blockvm.tools.language.wording import FUNCTIONS, OPPOSITES, RETURN
from blockvm.translation import Title, comma_list, titled, tr, tr_noop

_UNCHOSEN = {
    "sprite": tr_noop("no sprite is chosen in this block"),
    "costume": tr_noop("no costume is chosen in this block"),
    "backdrop": tr_noop("no backdrop is chosen in this block"),
    "sound": tr_noop("no sound is chosen in this block"),
}
_UNKNOWN = {
    "sprite": tr_noop('there is no sprite called "{name}"'),
    "costume": tr_noop('"{sprite}" has no costume called "{name}"'),
    "backdrop": tr_noop('there is no backdrop called "{name}"'),
    "sound": tr_noop('"{sprite}" has no sound called "{name}"'),
}
_ALWAYS_THERE = ("next costume", "previous costume", "_stage_")
_NOTHING_CHOSEN = ("", "null")
_POSITIONS = ("last", "all", "random", "any")
_QUESTIONS_FOR_OTHER_PLAYERS = ("is compiled?", "is turbowarp?", "is forkphorus?")
"""Projects use an input with no definition to ask whether they are running in Scratch."""
_NOT_FOR_THE_STAGE = ("looks_show", "looks_hide", "looks_setsizeto", "looks_changesizeby")
_SHOWN_NAMES = 8
_SLOTS_CHECKED = {
    opcode: [
        (name, slot)
        for name, slot in block_type.slots.items()
        if slot.kind in (Kind.NUMBER, Kind.CONDITION) or (slot.menu and slot.menu.offers in _UNKNOWN)
    ]
    for opcode, block_type in BLOCKS.items()
    if opcode != "sensing_of"
}


def slips(sites: Iterable[Site], project: Project, is_whole: bool) -> Iterator[Finding]:
    """Unless the project `is_whole`, lines are missing from it, and so the order of its blocks says nothing."""
    checkers = {id(target): _Checker(target, project) for target in project.targets}
    for site in sites:
        target, script, block = site
        if block.opcode not in DATA_FIELDS:
            for title, hint in checkers[id(target)].check(site):
                yield Finding(site, title, hint)
        if is_whole and ((is_hat := block is script.blocks[0]) or block.stacks):
            for stack in [script.blocks] if is_hat else block.stacks.values():
                yield from _unreachable(site, stack)


def _unreachable(site: Site, stack: list[Block]) -> Iterator[Finding]:
    for block, following in pairwise(stack):
        if block.opcode == "control_forever" and not _can_be_left(block):
            title = titled("unreachable-block", 'this block never runs, because the "forever" above it never ends')
            hint = tr('Move it above the "forever" or inside it, or start another script for it.')
        elif block.opcode == "control_stop" and block.fields.get("STOP_OPTION") in ("all", "this script"):
            title = titled("unreachable-block", 'this block never runs, because the "stop" above it ends the script')
            hint = tr('Move it above the "stop".')
        elif block.opcode == RETURN:
            title = titled(
                "unreachable-block", 'this block never runs, because the "return" above it ends the custom block'
            )
            hint = tr('Move it above the "return".')
        elif block.opcode in (BREAK, CONTINUE):
            title = titled("unreachable-block", "this block never runs, because the line above it ends the round")
            hint = tr('Move it above that line, or put that line in an "if".')
        else:
            continue
        yield Finding(site._replace(block=following), title, hint)
        return


def _can_be_left(loop: Block) -> bool:
    """Whether it has a `break` of its own."""
    blocks = list(loop.stacks.get("SUBSTACK", ()))
    for block in blocks:
        if block.opcode not in LOOPS:
            blocks += (inner for stack in block.stacks.values() for inner in stack)
    return any(block.opcode == BREAK for block in blocks)


class _Checker:
    """Its checks give a title and a hint for each mistake."""

    def __init__(self, target: Target, project: Project) -> None:
        self.target, self.project = target, project
        self.defined = target.definitions()
        self.names = cache(partial(names_offered, target=target, project=project))

    def check(self, site: Site) -> Iterator[tuple[Title, str]]:
        block = site.block
        for name, slot in _SLOTS_CHECKED.get(block.opcode, ()):
            typed = block.inputs.get(name, block.fields.get(name))
            if isinstance(typed, str) and (found := self._typed(block, name, slot, typed)):
                yield found
        if block.opcode == "sensing_of":
            yield from self._property(block)
        elif block.opcode in OPPOSITES:
            yield from self._comparison(block)
        elif block.opcode.startswith("argument_"):
            yield from _argument(block, site.hat)
        elif block.opcode == "procedures_call" and block.signature and block.signature.code not in self.defined:
            title = titled(
                "undefined-block",
                'nothing defines "{block}", so it does nothing',
                block=custom_example(block.signature.code),
            )
            yield title, tr("Each sprite needs its own definition of a custom block.")
        elif block.opcode == RETURN and not site.hat.signature:
            title = titled(
                "return-outside-definition",
                'this "return" is not in a custom block, so it ends the script and nothing gets its value',
            )
            yield title, tr('Put it under a "define", or write "stop [this script v]".')
        elif self.target.is_stage and (block.opcode.startswith("motion_") or block.opcode in _NOT_FOR_THE_STAGE):
            yield (
                titled("not-for-the-stage", "this block does nothing for the stage"),
                tr("The stage cannot move, turn, grow or hide. Use a sprite."),
            )

    def _typed(self, block: Block, name: str, slot: Slot, typed: str) -> tuple[Title, str] | None:
        if slot.kind is Kind.NUMBER:
            is_position = name == "INDEX" and typed in _POSITIONS
            if not (is_position or _is_number(typed) or not typed.strip(BLANKS) or typed in ("-", "NaN")):
                hint = self._for_variable(typed) or tr("Put a number or a variable here.")
                return titled("text-as-number", '"{typed}" is text, so here it counts as 0', typed=typed), hint
        elif slot.kind is Kind.CONDITION:
            hint = tr('Each side of "and" and "or" needs a whole comparison, as in "x = 1 or x = 2".')
            if block.opcode in ("operator_and", "operator_or"):
                return titled("not-a-condition", '"{typed}" is not a condition', typed=typed), hint
        elif slot.menu:
            return self._missing(slot.menu, typed, slot.kind is Kind.FIELD)
        return None

    def _for_variable(self, typed: str) -> str | None:
        if typed in self.target.variables or typed in self.project.stage.variables:
            return tr('For the variable, use round brackets: "({name})".', name=spell_name(typed))
        return None

    def _missing(self, menu: Menu, name: str, any_case: bool) -> tuple[Title, str] | None:
        names, noun = self.names(menu), menu.offers or ""
        if name in names or name in menu.options or name in _ALWAYS_THERE:
            return None
        if any_case and name.upper() in map(str.upper, names):
            return None
        if noun != "sprite" and not any_case and names and _is_number(name):
            return None
        listed = comma_list(f'"{each}"' for each in names[:_SHOWN_NAMES])
        if len(names) > _SHOWN_NAMES:
            otherwise = tr("Add it, or choose from: {names} and more.", names=listed)
        elif names:
            otherwise = tr("Add it, or choose from: {names}.", names=listed)
        else:
            otherwise = tr('Add one. A project.yaml lists them under "{key}:".', key=f"{noun}s")
        if name in _NOTHING_CHOSEN:
            return titled("nothing-chosen", _UNCHOSEN[noun]), otherwise
        title = titled("unknown-" + noun, _UNKNOWN[noun], sprite=self.target.name, name=name)
        return title, did_you_mean(name, names, otherwise)

    def _property(self, block: Block) -> Iterator[tuple[Title, str]]:
        menus = {name: slot.menu for name, slot in BLOCKS["sensing_of"].slots.items() if slot.menu}
        name, owner = block.fields.get("PROPERTY", ""), block.inputs.get("OBJECT", "")
        if isinstance(owner, Block):
            names = self.names(menus["PROPERTY"])
        elif missing := self._missing(menus["OBJECT"], to_text(owner), False):
            yield missing
            return
        else:
            sprites = (sprite for sprite in self.project.sprites if sprite.name == owner)
            names = list(next(sprites, self.project.stage).variables)
        if name in names or name in menus["PROPERTY"].options or name == "background #":
            return
        if isinstance(owner, Block):
            title = titled("unknown-property", '"{name}" is not a function, nor something that a sprite has', name=name)
            yield (
                title,
                did_you_mean(
                    name, [*FUNCTIONS.options, *names], tr("Choose: {options}.", options=comma_list(FUNCTIONS.options))
                ),
            )
        elif name in self.project.stage.variables:
            yield (
                titled("unknown-property", '"{owner}" has no variable "{name}" of its own', owner=owner, name=name),
                tr('It is shared, so write "({name})".', name=spell_name(name)),
            )
        else:
            hint = did_you_mean(name, [*menus["PROPERTY"].options, *names], tr("This always gives 0."))
            if owner == "_stage_":
                yield titled("unknown-property", 'the stage has nothing called "{name}"', name=name), hint
            else:
                yield (
                    titled("unknown-property", '"{sprite}" has nothing called "{name}"', sprite=owner, name=name),
                    hint,
                )

    def _comparison(self, block: Block) -> Iterator[tuple[Title, str]]:
        sides = [side for side in block.inputs.values() if isinstance(side, str)]
        for side in sides if len(sides) == 2 else ():
            if not _is_number(side) and (hint := self._for_variable(side)):
                yield (
                    titled("text-for-variable", 'this compares the word "{word}", and not the variable', word=side),
                    hint,
                )


def _argument(block: Block, hat: Block) -> Iterator[tuple[Title, str]]:
    name = block.fields.get("VALUE", "")
    parameters = hat.signature.parameters if hat.signature else []
    if name not in parameters and name.lower() not in _QUESTIONS_FOR_OTHER_PLAYERS:
        hint = tr('An input has a value only under its own "define". To use it elsewhere, copy it to a variable there.')
        yield (
            titled(
                "input-outside-definition", 'the input "{name}" is outside its definition, so it is always 0', name=name
            ),
            did_you_mean(name, parameters, hint),
        )


def _is_number(text: str) -> bool:
    number = parse_number(text)
    return number == number
