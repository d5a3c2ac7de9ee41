"""A project put together with its compiled scripts, ready to be played frame by frame."""

from collections.abc import Callable, Iterable
from typing import Literal

from blockvm import model
from blockvm.diagnostics import Report
from blockvm.interpreter.compiler.inference import widen_variable_types
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.compiler.lowering import lower
from blockvm.interpreter.desugaring import desugared, is_sugar, without_uncalled
from blockvm.interpreter.native.cpython import why_not_native
from blockvm.interpreter.native.tiering import Tiering
from blockvm.interpreter.runtime.clock import Clock, RealClock
from blockvm.interpreter.runtime.events import Event, Replay
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.stage.audio.speaker import Speaker

Engine = Literal["auto", "python", "native"]
SENSING_OPCODES = frozenset(
    {
        *("sensing_touchingobject", "sensing_touchingcolor", "sensing_coloristouchingcolor", "motion_ifonedgebounce"),
        *("event_whenthisspriteclicked", "event_whenstageclicked", "event_whentouchingobject"),
    }
)
"""A project with one of these blocks, or in a window, loads the sensing code at the start, to avoid a stall later."""


def has_native_extra() -> bool:
    return why_not_native() is None


class Player:
    """Call `runtime.green_flag()`, then call `step` for each frame.

    With `editable`, a caller may put any kind of value in any variable, and scripts run a little more slowly.
    `adapt` transforms the project before it is compiled, for example to apply settings or a saved game.
    """

    def __init__(
        self,
        project: model.Project,
        report: Report,
        *,
        real_time: bool = False,
        frame_rate: float | None = None,
        speaker: Speaker | None = None,
        seed: int | None = None,
        engine: Engine = "auto",
        events: Iterable[Event] = (),
        editable: bool = False,
        profiled: bool = False,
        adapt: Callable[[model.Project], model.Project] | None = None,
    ) -> None:
        self.project = project
        project = adapt(project) if adapt else project
        opcodes = {block.opcode for target in project.targets for block in target.blocks()}
        if any(map(is_sugar, opcodes)):
            project = desugared(without_uncalled(project))
        native = engine != "python" and has_native_extra()
        clock = (RealClock if real_time else Clock)(frame_rate or project.frame_rate)
        self.runtime = Runtime(project, report, clock, speaker, seed)
        self._replay = Replay(events, self.runtime)
        targets = lower(project, report, self.runtime)
        if editable:
            widen_variable_types(targets)
        self.linker = Linker(targets, self.runtime)
        self.linker.attach_scripts()
        if "tw_getLastKeyPressed" in opcodes:
            # Such a project was made for TurboWarp, where Shift and Backspace count as "any" key.
            self.runtime.keyboard.ignored_by_any = frozenset()
        if real_time or opcodes & SENSING_OPCODES:
            self.runtime.scene.prepare()
        self.tiering = Tiering(self.linker, profiled) if native else None
        if self.tiering and engine == "native":
            self.tiering.compile_everything()

    def step(self) -> None:
        if self.tiering:
            self.tiering.poll()
        self.runtime.step(self._replay.play_frame)

    def close(self) -> None:
        self.runtime.stop_all()
        self.runtime.scheduler.remove_finished()
        if self.tiering:
            self.tiering.close()
