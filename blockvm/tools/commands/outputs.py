"""The files that a run writes: --state, --screenshot and --record."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from blockvm.diagnostics import Diagnostic, ProjectError, Report, harmless, unwritten
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.tools.formats.paths import resolved
from blockvm.tools.formats.saving import save_file
from blockvm.tools.signals import handling_stops
from blockvm.tools.state import state_file
from blockvm.translation import tr

if TYPE_CHECKING:
    from blockvm.tools.window.recording import Recording


class _Kind(NamedTuple):
    suffix: str
    start: bytes
    """A pattern for the first bytes of such a file."""


_KINDS = {
    "state": _Kind(".json", rb'\s*\{\s*"frame":\s*\d+,\s*"targets"'),
    "record": _Kind(".gif", rb"GIF8[79]a"),
    "screenshot": _Kind(".png", rb"\x89PNG"),
}
_KNOWN_SUFFIXES = {".blk", ".py", ".sb2", ".sb3", ".sprite3", ".svg", ".yaml"} | {k.suffix for k in _KINDS.values()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--state", type=Path, metavar="OUT.json", help=tr("save the sprites, variables and lists at the end"))
    add("--screenshot", type=Path, metavar="OUT.png", help=tr("save a picture of the stage at the end"))
    add("--record", type=Path, metavar="OUT.gif", help=tr("save the whole run as an animated picture"))


class Outputs:
    """The constructor refuses every path that cannot be written, or where writing would destroy something."""

    def __init__(self, options: argparse.Namespace, report: Report) -> None:
        self._options, self._report = options, report
        self._paths: dict[str, Path] = {flag: path for flag in _KINDS if (path := getattr(options, flag))}
        self._said: list[tuple[str, str]] = []
        self._runtime: Runtime | None = None
        self._recording: Recording | None = None
        taken = {resolved(options.input)} if options.input else set()
        for flag, path in self._paths.items():
            if _is_stream(path):
                continue
            if resolved(path) in taken:
                options.refuse(
                    tr('"{path}" is given twice. Choose a name of its own for --{flag}.', path=path, flag=flag)
                )
            if refusal := _refusal(flag, path):
                options.refuse(refusal)
            taken.add(resolved(path))
        if options.record:
            from blockvm.tools.window import recording

            self._recording = recording.Recording(not options.no_monitors, report)

    def attach(self, player: Player) -> None:
        """Must be called with each new player, before its first frame."""
        for flag, path in self._paths.items():
            if _is_costume(path, player):
                self._runtime = None
                self._options.refuse(
                    tr(
                        '"{path}" is a picture that the project uses. Choose another name for --{flag}.',
                        path=path,
                        flag=flag,
                    )
                )
        self._runtime = player.runtime
        player.runtime.on_log = lambda name, text: print(harmless(f"[{name}] {text}"), file=sys.stderr)
        if self._options.state:
            player.runtime.on_say = lambda name, text: self._said.append((name, text))
        elif self._options.headless:
            player.runtime.on_say = lambda name, text: print(harmless(f"{name}: {text}"))

    def after_frame(self, player: Player) -> None:
        if self._recording:
            self._recording.capture(player.runtime)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Saves what there is, however the run inside it ends."""
        if not self._paths:
            yield
            return
        try:
            with handling_stops(signal.default_int_handler):
                yield
        finally:
            if self._runtime:
                self._save(self._runtime)

    def _save(self, runtime: Runtime) -> None:
        """A failure to write one file does not stop the others."""
        for flag, path in self._paths.items():
            try:
                _write(path, self._contents(flag, runtime))
            except ProjectError as error:
                for diagnostic in error.diagnostics:
                    self._report(diagnostic)
            except OSError as error:
                self._report(Diagnostic(unwritten(path, error)))

    def _contents(self, flag: str, runtime: Runtime) -> bytes:
        if flag == "state":
            return state_file(runtime, self._said)
        if flag == "record":
            assert self._recording
            return self._recording.finish(runtime)
        from blockvm.tools.window.monitors import picture_png

        return picture_png(runtime, not self._options.no_monitors)


def _refusal(flag: str, path: Path) -> str | None:
    kind, suffix = _KINDS[flag], path.suffix.lower()
    if path.is_dir() or (suffix != kind.suffix and (suffix in _KNOWN_SUFFIXES or flag == "record")):
        return tr(
            '--{flag} needs the name of a file that ends in {suffix}, not "{path}"',
            flag=flag,
            suffix=kind.suffix,
            path=path,
        )
    folder = next(parent for parent in resolved(path).parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) or (path.exists() and not os.access(path, os.W_OK)):
        return tr('"{path}" cannot be written. Choose another place for --{flag}.', path=path, flag=flag)
    if path.exists():
        with path.open("rb") as file:
            if (start := file.read(100)) and not re.match(kind.start, start):
                return tr(
                    '"{path}" is another kind of file, and --{flag} would destroy it. Choose another name.',
                    path=path,
                    flag=flag,
                )
    return None


def _is_costume(path: Path, player: Player) -> bool:
    """Compares contents, so that it also catches links and a Python program's pictures."""
    size = path.stat().st_size if path.is_file() else 0
    pictures = (costume.data for target in player.project.targets for costume in target.costumes)
    return size > 0 and any(len(picture) == size and picture == path.read_bytes() for picture in pictures)


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or the file that a shell has sent this program's own output to."""
    if not path.exists() or path.is_dir():
        return False
    with suppress(OSError):
        return not path.is_file() or any(os.path.samestat(path.stat(), os.fstat(number)) for number in (1, 2))
    return False


def _write(path: Path, data: bytes) -> None:
    if not _is_stream(path):
        save_file(path, data)
        return
    sys.stdout.flush()
    with path.open("ab") as stream:
        stream.write(data)
