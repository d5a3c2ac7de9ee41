"""Finds where a run's time goes, by looking in on it from another thread about a thousand times a second."""

import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread, get_ident
from types import FrameType

from blockvm import model
from blockvm.diagnostics import columns, harmless
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.player import Player
from blockvm.tools.language import print_target
from blockvm.tools.language.languages import language_of_project
from blockvm.translation import tr, tr_noop

INTERVAL = 0.001
MOST_ROWS = 25
# What the time outside scripts is for, by the innermost of these packages on the stack.
CHORES = {
    "blockvm.stage.scene": tr_noop("drawing"),
    "blockvm.interpreter.runtime.runtime": tr_noop("scheduling and input"),
    "blockvm.tools.window": tr_noop("the window, monitors and sound"),
}

Row = tuple[ir.Procedure, str] | str
"""A script or custom block and the tier that ran it, or a chore."""


class Profiler:
    """A script's time includes the blocks that it uses, sensing too, but not the custom blocks that it calls."""

    def __init__(self, player: Player) -> None:
        self.seconds: dict[Row, float] = defaultdict(float)
        self._player = player
        self._watched = get_ident()
        self._stopping = Event()
        self._usual_switch = sys.getswitchinterval()
        sys.setswitchinterval(INTERVAL / 10)
        self._thread = Thread(target=self._sample, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        sys.setswitchinterval(self._usual_switch)

    def _sample(self) -> None:
        # The processor's time, so that waiting for the next frame does not count.
        before = time.process_time() - time.thread_time()
        while not self._stopping.wait(INTERVAL):
            row, now = self._row_for(sys._current_frames()[self._watched]), time.process_time() - time.thread_time()
            self.seconds[row] += now - before
            before = now

    def _row_for(self, frame: FrameType | None) -> Row:
        tiering, chore = self._player.tiering, None
        while frame:
            if tiering and (running := tiering.running_in(frame)):
                return running, tr("native")
            if procedure := self._player.linker.procedures.get(id(frame.f_code)):
                return procedure.whole, "Python"
            module = frame.f_globals.get("__name__", "")
            chore = chore or next((chore for package, chore in CHORES.items() if module.startswith(package)), None)
            if frame.f_code is Linker.define.__code__:
                return tr("compiling")
            frame = frame.f_back
        return tr(chore) if chore else tr("everything else")

    def table(self) -> str:
        frames, total = max(self._player.runtime.clock.frame, 1), sum(self.seconds.values()) or 1
        rows = sorted(self.seconds.items(), key=lambda item: -item[1])
        scripts = [(row, seconds) for row, seconds in rows if not isinstance(row, str)]

        def line(seconds: float, what: str) -> str:
            return harmless(f"{1000 * seconds / frames:9.3f} {seconds / total:6.1%}  {what}")

        lines = [tr("{count:,} frames", count=frames), tr(" ms/frame  share")]
        lines.append(line(sum(seconds for _, seconds in scripts), tr("scripts")))
        lines += [
            line(seconds, f"  {tier}{' ' * (7 - columns(tier))}{self._describe(procedure)}")
            for (procedure, tier), seconds in scripts[:MOST_ROWS]
        ]
        lines += [line(seconds, row) for row, seconds in rows if isinstance(row, str)]
        for subject, error in self._player.tiering.failures.items() if self._player.tiering else ():
            what = self._describe(subject) if subject else tr("the library")
            reason = f"{type(error).__name__}: {error}"
            lines.append(
                harmless(tr("could not be compiled to machine code: {what}: {reason}", what=what, reason=reason))
            )
        return "\n".join(lines)

    def _describe(self, procedure: ir.Procedure) -> str:
        owner, place = procedure.owner.source, procedure.source.place
        if place:
            return f"{place.text[place.column - 1 :][: place.width]}  ({Path(place.file).name}:{place.line})"
        hat = model.Script([replace(procedure.source, comment=None)])
        project = self._player.project
        heading = print_target(model.Target(owner.name, scripts=[hat]), project, language_of_project(project)).strip()
        return f"{heading.partition(' :: ')[0]}  ({owner.name})"
