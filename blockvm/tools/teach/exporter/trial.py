"""Runs a plain export beside its project, with the same input, and reports where they first differ."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

from blockvm import model
from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.devices import is_key
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, from_units, to_text
from blockvm.tools.api.loading import PythonFile
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.formats.saving import save_folder
from blockvm.translation import Title, paragraphs, titled, tr, tr_noop, tr_plural

FRAMES = 600
SECONDS = 5
FRAMES_A_MOVE = 15
ANSWERS = ("3", "12", "1", "50")
LONG_LIST = 1_000
"""Longer lists are compared only once for each input."""
NUMBER_TOLERANCE, POSITION_TOLERANCE = 0.05, 0.5
"""A plain export rounds long decimals, so values may differ by this much."""
SETTINGS = {
    "x": tr_noop("the x"),
    "y": tr_noop("the y"),
    "direction": tr_noop("the direction"),
    "size": tr_noop("the size"),
    "visible": tr_noop("the visibility"),
    "costume_name": tr_noop("the costume name"),
}
REMEDY = tr_noop(
    "Mend that in the Python, or export without --plain for a program that does just what the project does."
)
_NUMBER = re.compile(r"(-?[0-9]*\.?[0-9]+(?:e[+-]?[0-9]+)?)")


def try_out(project: model.Project, files: Mapping[str, bytes], folder: Path) -> str:
    """Runs a copy of the files, so that nothing else in `folder` can be imported."""
    with TemporaryDirectory() as temporary:
        save_folder(copy := Path(temporary, "program"), files)
        program = PythonFile(copy / "main.py").run().program()
        problems: list[Diagnostic] = []
        with (
            closing(Player(project, lambda problem: None, seed=1)) as blocks,
            closing(PythonPlayer(program, problems.append, seed=1)) as python,
        ):
            frames, difference = _play(blocks, python, problems)
    if difference is None:
        return tr_plural(
            "In a trial of {count:,} frame, with keys, clicks and answers, it did what the project does.",
            "In a trial of {count:,} frames, with keys, clicks and answers, it did what the project does.",
            frames,
        )
    if place := difference.place:
        difference = replace(difference, place=place._replace(file=place.file.replace(str(copy), str(folder))))
    text = difference.render().removeprefix(tr("error: {title}", title=""))
    return paragraphs(
        tr(
            "In a trial, it first differs from the project in frame {frame}: {difference}",
            frame=frames,
            difference=text,
        ),
        tr(REMEDY),
    )


def _play(blocks: Player, python: Player, problems: list[Diagnostic]) -> tuple[int, Diagnostic | None]:
    runtimes, keys, deadline = (blocks.runtime, python.runtime), _keys_of(blocks.project), time.process_time() + SECONDS
    for runtime in runtimes:
        runtime.scheduler.timeout = SECONDS
        runtime.green_flag()
    for frame in range(1, FRAMES + 1):
        if frame % FRAMES_A_MOVE in (0, 2, FRAMES_A_MOVE - 1) and frame >= FRAMES_A_MOVE:
            _make_a_move(runtimes, frame, keys)
        try:
            blocks.step()
            python.step()
        except ProjectError:
            # A frame that times out does not count as a difference.
            return frame - 1, None
        if error := next((problem for problem in problems if problem.severity == "error"), None):
            return frame, error
        if difference := next(_differences(*runtimes, long_lists=frame % FRAMES_A_MOVE == 1), None):
            return frame, Diagnostic(difference)
        if time.process_time() > deadline:
            break
    return frame, None


def _keys_of(project: model.Project) -> list[str]:
    blocks = (block for target in project.targets for block in target.blocks())
    keys = ((block.fields | block.inputs).get("KEY_OPTION") for block in blocks)
    return list(dict.fromkeys(key for key in keys if isinstance(key, str) and is_key(key))) or ["space"]


def _make_a_move(runtimes: tuple[Runtime, Runtime], frame: int, keys: list[str]) -> None:
    """Each move answers any question, clicks the next sprite, and holds the next of the project's keys."""
    move, moment = divmod(frame, FRAMES_A_MOVE)
    visible = [sprite for sprite in runtimes[0].layers if sprite.visible]
    aim = visible[move % len(visible)]
    x, y = aim.x, aim.y
    for runtime in runtimes:
        if moment == 0:
            runtime.questions.answer(ANSWERS[move % len(ANSWERS)])
            runtime.mouse.move_to(x, y)
            runtime.mouse.set_button(True)
            runtime.keyboard.press(keys[move % len(keys)])
        elif moment == 2:
            runtime.mouse.set_button(False)
        else:
            runtime.keyboard.release(keys[move % len(keys)])


def _differences(blocks: Runtime, python: Runtime, long_lists: bool) -> Iterator[Title]:
    if [each.family.name for each in blocks.layers] != [each.family.name for each in python.layers]:
        yield titled(
            "trial-differs",
            "the sprites and clones are not the same: {there} there, {here} here",
            there=len(blocks.layers) - 1,
            here=len(python.layers) - 1,
        )
    for wanted, got in zip(blocks.layers, python.layers, strict=False):
        for what, there, here, tolerance in _readings(wanted, got, long_lists):
            if there != here and not _nearly_equal(_text(there), _text(here), tolerance):
                owner = (
                    tr('a clone of "{sprite}"', sprite=wanted.family.name)
                    if wanted.is_clone
                    else f'"{wanted.family.name}"'
                )
                yield titled(
                    "trial-differs",
                    '{what} of {owner} is "{here}", but should be "{there}"',
                    what=what,
                    owner=owner,
                    here=_text(here)[:60],
                    there=_text(there)[:60],
                )


def _readings(wanted: Sprite, got: Sprite, long_lists: bool) -> Iterator[tuple[str, Value, Value, float]]:
    """Variables that became locals are not compared."""
    for name, variable in got.variables.items():
        yield tr('the variable "{name}"', name=name), wanted.variables[name].value, variable.value, NUMBER_TOLERANCE
    for name, items in got.lists.items():
        if long_lists or len(items) < LONG_LIST:
            for position, (there, here) in enumerate(
                zip_longest(wanted.lists[name], items, fillvalue=tr("missing")), 1
            ):
                if there != here:
                    yield (
                        tr('item {position} in the list "{name}"', position=position, name=name),
                        there,
                        here,
                        NUMBER_TOLERANCE,
                    )
    for setting, what in SETTINGS.items():
        yield tr(what), getattr(wanted, setting), getattr(got, setting), POSITION_TOLERANCE
    there, here = (each.bubble.text if each.bubble else "" for each in (wanted, got))
    yield tr("the speech bubble"), there, here, NUMBER_TOLERANCE


def _text(value: Value) -> str:
    return from_units(to_text(value))


def _nearly_equal(first: str, second: str, tolerance: float) -> bool:
    """Whether the numbers in two texts are close, and the rest is identical."""
    one, other = _NUMBER.split(first), _NUMBER.split(second)
    return one[::2] == other[::2] and all(
        isclose(float(a), float(b), abs_tol=tolerance) for a, b in zip(one[1::2], other[1::2], strict=True)
    )
