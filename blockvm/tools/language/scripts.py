"""Gathers the lines of a file into scripts, fills the mouths of C blocks, and attaches the comments."""

from dataclasses import dataclass, replace
from functools import partial

from blockvm import limits
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import BREAK, CONTINUE, FOR, FOR_IN, LOCAL
from blockvm.interpreter.blocks.table import REPORTS, Shape
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.model import Block, Note, Script
from blockvm.tools.language import hints
from blockvm.tools.language.blocks import BlockReader, marked_text, statement_wording
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.indentation import Outline, dedented_lines
from blockvm.tools.language.nodes import ParseError, Problem, Span
from blockvm.tools.language.scope import RESULT
from blockvm.tools.language.wording import C_BLOCKS
from blockvm.translation import titled, tr


@dataclass(slots=True)
class _Mouth:
    block: Block
    stack: str
    depth: int
    """How deep in the model its blocks are. Each `else if` adds one, though it is not indented."""
    shadowed: tuple[str, str | None] | None = None
    """If the loop's variable shadows a name: that name, and the local to restore at the end, if it was one."""


class ScriptReader:
    def __init__(self, document: Document) -> None:
        self.document, self.target = document, document.scope.target
        self.script: Script | None = None
        self.mouths: list[_Mouth] = []
        self.comments: list[Entry] = []
        self.outline: Outline = []
        self.is_recovering = False
        """The script has a line that could not be read, which may have been a hat, a C block or an `end`."""
        self.loose = False
        self.interruption: Entry | None = None
        """The declaration that ended the last script."""

    def read(self) -> None:
        for entry in self.document.entries:
            line = entry.line
            if line.kind == "continued":
                entry.depth = self.document.entries[entry.number - 2].depth
                continue
            if line.kind == "blank" and line.comment is not None:
                entry.depth = entry.depth or len(self.mouths)
                self.comments.append(entry)
                continue
            try:
                self._line(entry)
            except ParseError as error:
                self.document.report(entry, error.problem)
            if entry.block is None:
                self._flush_comments()
            if line.comment is not None:
                self.comments.append(entry)
            if self.comments and entry.block:
                entry.block.comment = self._take_comments()
            self._flush_comments()
        self._flush_comments()
        self._close_script()

    def _flush_comments(self) -> None:
        if self.comments:
            first = self.comments[0]
            place = self.document.place(first, Span(first.line.comment_start, len(first.line.text)))
            self.target.notes.append(Note(self._take_comments(), place=place))

    def _take_comments(self) -> str:
        entries, self.comments = self.comments, []
        return "\n".join(entry.line.comment or "" for entry in entries)

    def _line(self, entry: Entry) -> None:
        kind = entry.line.kind
        if kind == "blank":
            return
        if kind == "use" and entry.typed.kind != "use":
            # Libraries are opened before quotes are read.
            raise hints.unknown_block(entry.typed, self.document.scope)
        if entry.declaration or kind == "use":
            self.interruption = entry if self.script else self.interruption
            self._close_script()
        elif kind in ("define", "loose"):
            self._open_script(entry.block)
            self.loose = kind == "loose"
        elif kind in ("end", "else", "else if"):
            self._end_or_else(entry)
        else:
            self._statement(entry)

    def _open_script(self, hat: Block | None) -> Script:
        self._close_script()
        self.script = Script([hat] if hat else [])
        self.target.scripts.append(self.script)
        self.document.scripts.append(self.script)
        self.document.scope.enter(hat.signature if hat and hat.opcode == "procedures_definition" else None)
        return self.script

    def _close_script(self) -> None:
        if self.mouths or self.is_recovering:
            for entry, opener in dedented_lines(self.outline):
                self.document.report(entry, hints.missing_end(entry.line, opener.line, opener.number))
        self.script, self.mouths, self.outline, self.is_recovering, self.loose = None, [], [], False, False
        self.document.scope.enter(None)

    def _block(self, entry: Entry, alone: bool = False) -> Block:
        depth = self.mouths[-1].depth if self.mouths else 0
        if depth > limits.NESTING:
            self.mouths[-1].depth = 0
            raise hints.too_deep(entry.line.body)
        reader = BlockReader(entry.line, self.document.scope, partial(self.document.place, entry), depth)
        entry.block = reader.loose_reporter() if alone else reader.statement()
        for problem in reader.problems:
            self.document.report(entry, problem)
        return entry.block

    def _statement(self, entry: Entry) -> None:
        body = entry.line.body
        generic = entry.line.kind == "opcode"
        if (self.document.scope.parameters or self.document.scope.locals) and self._is_hat(entry):
            # The slots of a hat are outside the definition above it.
            self._close_script()
        starts_loose = self.loose and not self.outline
        try:
            block = self._block(
                entry, alone=starts_loose and body.phrase.bare and bool(body.phrase.slots) and not body.marks
            )
            opcode = block.opcode
        except ParseError as error:
            self.document.report(entry, error.problem)
            if keyword := hints.likeliest_keyword(entry.line):
                self.is_recovering = True
                self.outline.append((entry, keyword))
                if keyword == "end" and self.mouths:
                    self._close_mouth()
                return
            # Going on with the likeliest block avoids knock-on errors in the lines around it.
            block = Block(opcode := hints.likeliest_opcode(entry.line, self.document.scope))
        shape = BLOCKS[opcode].shape if opcode in BLOCKS and not generic else Shape.STACK
        is_hat = shape is Shape.HAT or (generic and "hat" in body.marks)
        if is_hat or self.script is None:
            self._open_script(block)
            if not is_hat and entry.block and self.interruption:
                self.document.report(self.interruption, hints.declaration_inside(self.interruption.line))
                self.is_recovering = True
            elif not is_hat and entry.block:
                self.document.report(entry, hints.no_hat(entry.line, opcode))
        else:
            self._stack().append(block)
        if shape in REPORTS and entry.block and not starts_loose:
            self.document.report(entry, hints.reporter_alone(body))
        self.is_recovering |= entry.block is None
        entry.depth = len(self.mouths)
        stack = marked_text(body, "mouth") if generic else "SUBSTACK" if opcode in C_BLOCKS else None
        self.outline.append((entry, "" if stack is None else "opens"))
        if entry.block and opcode in (BREAK, CONTINUE) and not self._is_in_loop():
            self.document.report(entry, hints.outside_loop(entry.line))
        shadowed = self._bind(block) if opcode in (LOCAL, FOR, FOR_IN) and "NAME" in block.fields else None
        if stack is not None:
            self.mouths.append(_Mouth(block, stack, self.mouths[-1].depth + 1 if self.mouths else 1, shadowed))

    def _is_in_loop(self) -> bool:
        return self.is_recovering or any(mouth.block.opcode in LOOPS for mouth in self.mouths)

    def _bind(self, block: Block) -> tuple[str, str | None] | None:
        """Binds the block's name as a local from here on. Returns the binding that it shadows, if any."""
        scope, name = self.document.scope, block.fields["NAME"]
        before, meaning = scope.locals.get(name), scope.reporter(name)
        counters = {mouth.block.fields.get("NAME") for mouth in self.mouths}
        unique = before or name
        while block.opcode != LOCAL and unique in counters:
            unique += "'"
        block.fields["NAME"] = scope.locals[name] = unique
        if block.opcode == LOCAL:
            for mouth in self.mouths:
                mouth.shadowed = None if mouth.shadowed == (name, None) else mouth.shadowed
        return (name, before) if meaning else None

    def _close_mouth(self) -> None:
        match self.mouths.pop().shadowed:
            case name, None:
                del self.document.scope.locals[name]
            case name, str(before):
                self.document.scope.locals[name] = before

    def _is_hat(self, entry: Entry) -> bool:
        body = entry.line.body
        if entry.line.kind == "opcode":
            return "hat" in body.marks
        wording = None if "custom" in body.marks else statement_wording(body, self.document.scope)
        return wording is not None and wording.block.shape is Shape.HAT

    def _stack(self) -> list[Block]:
        if self.mouths:
            return self.mouths[-1].block.stacks.setdefault(self.mouths[-1].stack, [])
        assert self.script
        return self.script.blocks

    def _end_or_else(self, entry: Entry) -> None:
        kind, body = entry.line.kind, entry.line.body
        self.outline.append((entry, kind.removesuffix(" if")))
        entry.depth = max(0, len(self.mouths) - 1)
        mouth = self.mouths[-1] if self.mouths else None
        if mouth and kind == "end":
            self._close_mouth()
        elif mouth and (stack := marked_text(body, "mouth")) is not None:
            mouth.stack = stack
        elif mouth and mouth.block.opcode == "control_if":
            mouth.block.opcode, mouth.stack = "control_if_else", "SUBSTACK2"
            if kind == "else if":
                self._stack().append(inner := self._block(entry))
                self.mouths[-1] = _Mouth(inner, "SUBSTACK", mouth.depth + 1)
        elif kind != "end" and any(late is entry for late, _ in dedented_lines(self.outline)):
            self.is_recovering = True
        elif not self.is_recovering:
            self.document.report(entry, _stray(entry, mouth))
            # The `end` of a stray `else` is not a second mistake.
            self.is_recovering = kind != "end" and mouth is None


def assign_results(document: Document) -> None:
    """A call on a line of its own leaves its value in `result`, if the sprite has that variable."""
    scope = document.scope
    if not (scope.reporting and scope.has("variable", RESULT)):
        return
    for entry in document.of_kind("block"):
        block, body = entry.block, entry.line.body
        is_statement = "custom" not in body.marks and not (body.phrase.bare and body.phrase.slots)
        if block and block.signature and block.signature.code in scope.reporting and is_statement:
            call = replace(block, comment=None)
            block.opcode, block.signature = "data_setvariableto", None
            block.inputs, block.fields = {"VALUE": call}, {"VARIABLE": RESULT}


def _stray(entry: Entry, mouth: _Mouth | None) -> Problem:
    body = entry.line.body
    if entry.line.kind == "end":
        hint = tr('Take it out. Only blocks that hold others, such as "if", "repeat" and "forever", have an "end".')
        return Problem(body.start, body.end, titled("stray-end", 'this "end" has nothing to close'), hint)
    if mouth and mouth.block.opcode == "control_if_else":
        hint = tr('An "if" has one "else", after every "else if". Is an "end" missing above?')
        return Problem(body.start, body.end, titled("second-else", 'this "if" has had its "else" already'), hint)
    hint = tr('An "else" goes between an "if" and its "end". Look above for an "end" too many or too few.')
    return Problem(body.start, body.end, titled("stray-else", 'this "else" has no "if"'), hint)
