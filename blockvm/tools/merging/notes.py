"""Merges the comments that belong to no block."""

from blockvm.model import Note
from blockvm.tools.language.characters import spell_comment
from blockvm.tools.merging.buffers import TextBuffer
from blockvm.tools.merging.log import reason_for, verb_for
from blockvm.tools.merging.pairing import Pairing, Winner, versions_of, winner_by
from blockvm.tools.merging.workspace import TargetMerge, Workspace


def merge_notes(work: Workspace, part: TargetMerge) -> None:
    for versions in versions_of(part.base.notes, part.ours.notes, part.theirs.notes, _text, _pair):
        if (winning := winner_by(versions, _text)) is Winner.OURS:
            continue
        ours, theirs = versions.ours, versions.theirs
        shown, place = ours or theirs, ours.place if ours else None
        assert shown
        lines = spell_comment(theirs.text) if theirs else []
        if reason := work.read_only_reason(part, place) or (winning is Winner.NEITHER and reason_for(ours, theirs)):
            work.log.conflict(part.name, reason, "comment", shown.text, place).theirs = lines
            continue
        buffer = work.buffers[work.script_of(part)]
        if place:
            _replace(buffer, place.line, place.line + shown.text.count("\n"), lines)
        else:
            buffer.append(lines)
        work.log.done(part.name, verb_for(ours, theirs), "comment", shown.text)


def _text(note: Note) -> str:
    return note.text


def _pair(pairing: Pairing[Note]) -> Pairing[Note]:
    pairing.by(lambda note: (note.text, note.box)).by(_text)
    pairing.by(lambda note: note.box and (int(note.box.x), int(note.box.y)))
    return pairing.by_similarity(lambda note: set(zip(note.text, note.text[1:], strict=False)), least=0.5)


def _replace(buffer: TextBuffer, first: int, last: int, lines: list[str]) -> None:
    line = buffer.line(first)
    if line.code:
        gap = line.comment[: len(line.comment) - len(line.comment.lstrip())]
        line.comment = gap + lines[0] if len(lines) == 1 else ""
        if len(lines) > 1:
            line.before += [""] * buffer.is_comment(first - 1) + [line.indent + each for each in lines] + [""]
        return
    for number in range(first, last + 1):
        buffer.remove(number)
    if lines:
        line.is_removed, line.comment = False, lines[0]
        line.after += [line.indent + each for each in lines[1:]]
    else:
        buffer.remove_gap(first, last)
