"""Loads the native rasteriser.

Importing numba and compiling take seconds, so another process does that once and leaves the machine code in the
user's cache folder. From there llvmlite loads it at once. Until then, the plain rasteriser draws the same pixels.
"""

import ctypes
import hashlib
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from blockvm.stage.processor import target_machine

ENTRY = "draw_strokes"
DIGEST_BYTES = 32
SOURCES = ("kernel.py", "shape.py", "native.py", "../strokes.py", "../drawable.py", "../processor.py")


class NativeRasteriser:
    @staticmethod
    def is_installed() -> bool:
        return bool(find_spec("llvmlite") and find_spec("numba"))

    def __init__(self) -> None:
        self._draw: Callable[[int, int, int], None] | None = None
        self._compiler: subprocess.Popen[bytes] | None = None
        if code := _cached_code():
            self._load(code)
        else:
            self._output = TemporaryFile()  # noqa: SIM115
            # With -P, no module is taken from the current folder, which may be a stranger's project.
            command = [sys.executable, "-P", "-m", "blockvm.stage.pen.kernel"]
            self._compiler = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=self._output, stderr=subprocess.DEVNULL
            )

    def is_ready(self, wait: bool = False) -> bool:
        if self._compiler and (status := self._compiler.wait() if wait else self._compiler.poll()) is not None:
            self._compiler = None
            with self._output as output:
                if status == 0:
                    output.seek(0)
                    self._load(output.read())
        return self._draw is not None

    def draw(self, pixels: np.ndarray, strokes: np.ndarray) -> None:
        assert self._draw
        self._draw(pixels.ctypes.data, strokes.ctypes.data, len(strokes))

    def _load(self, code: bytes) -> None:
        import llvmlite.binding as llvm

        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(effort=3))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        prototype = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
        self._draw = prototype(self._engine.get_function_address(ENTRY))


def keep_in_cache(code: bytes) -> None:
    """With nowhere to keep it, it is compiled again at each start."""
    path = _cache_file()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(code).digest() + code)


def _cached_code() -> bytes | None:
    """The digest shows up a file that is damaged or still being written, which would crash the loader."""
    try:
        kept = _cache_file().read_bytes()
    except OSError:
        return None
    digest, code = kept[:DIGEST_BYTES], kept[DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == digest else None


def _cache_file() -> Path:
    """It is named after all that the machine code depends on, as a home folder may serve several computers."""
    import llvmlite
    import llvmlite.binding as llvm
    from platformdirs import user_cache_path

    machine = llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features()
    sources = b"".join((Path(__file__).parent / name).read_bytes() for name in SOURCES)
    return user_cache_path("blockvm") / f"pen-{hashlib.sha256(repr(machine).encode() + sources).hexdigest()[:24]}.o"
