"""Loads the library, which all projects in a process share.

The first time after an install, another process builds it and leaves it in the user's cache folder. Until it is
there, everything runs in Python.
"""

import ctypes
import hashlib
import marshal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from platformdirs import user_cache_path

from blockvm.interpreter.native import machine
from blockvm.interpreter.native.cpython import make_immortal

INLINE_PREFIX = "copy."
IN_PLACE_OF_INSTRUCTIONS = ("fma", "floor", "ceil")
"""On a processor without these instructions, LLVM calls the C functions."""
DIGEST_BYTES = 32
BUILDS_KEPT = 8
POLL_INTERVAL = 0.02
LONGEST_BUILD = 60
"""Seconds. A build that another process began earlier than this has been killed."""
_PACKAGE = Path(__file__).parents[2]


class Build(NamedTuple):
    """The compiled library and what is needed to call it, as it is stored in the cache."""

    code: bytes
    constants: list[tuple[str, Any]]
    signatures: dict[str, tuple[str, list[tuple[str, ...]], tuple[str, ...]]]
    """For each function that scripts can call: its symbol, and the LLVM types of each parameter and of its result."""
    wrappers: dict[str, str]
    """The symbols by which Python can call functions."""
    declarations: dict[str, str]
    inlinable: dict[str, str]
    """The definitions of small functions, for inlining. Their symbols begin with `INLINE_PREFIX`."""
    metadata: str
    """The attributes and metadata that the declarations and definitions refer to."""
    offsets: dict[str, int]
    """The offset of each field in `library/layout.py`, such as "Cell.value". A struct's size is under "Cell."."""


class BuildError(Exception):
    pass


class Library:
    """A `Build` that has been loaded into this process."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.constants = [
            attrgetter(name)(import_module(module)) if module else name for module, name in build.constants
        ]
        for boolean in True, False:
            make_immortal(boolean)
        # Left to itself on Windows, LLVM may find another C library than Python's, which rounds differently.
        c_library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
        for symbol in (*build.declarations, *IN_PLACE_OF_INSTRUCTIONS):
            if "." not in symbol:
                function = (ctypes.pythonapi if symbol.startswith("Py") else c_library)[symbol]
                llvm.add_symbol(symbol, ctypes.cast(function, ctypes.c_void_p).value)
        self._linker = machine.Linker()
        self._linker.load(build.code)
        self.wrappers = {name: self._linker.address(symbol) for name, symbol in build.wrappers.items()}

    def publish(self) -> None:
        """Makes the library's symbols known to the machine code of scripts."""
        for symbol in self.build.declarations:
            if "." in symbol and not symbol.startswith(("llvm.", "call.")):
                llvm.add_symbol(symbol, self._linker.address(symbol))


def name_of(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


_loaded: list[Library] = []
_loading = Lock()


def library(is_wanted: Callable[[], bool] = lambda: True) -> Library | None:
    """The library, built first if need be. None if `is_wanted` turns false; the build then goes on by itself."""
    while not _loading.acquire(timeout=POLL_INTERVAL):
        if not is_wanted():
            return None
    try:
        if not _loaded and (build := _from_cache() or _built_elsewhere(is_wanted) or _built_now(is_wanted)):
            _loaded.append(Library(build))
            _loaded[0].publish()
    finally:
        _loading.release()
    return _loaded[0] if _loaded else None


def pack(build: Build) -> bytes:
    data = marshal.dumps(tuple(build))
    return hashlib.sha256(data).digest() + data


def unpack(packed: bytes) -> Build | None:
    """None if the digest does not match. A file that is damaged or half written would crash the loader."""
    digest, data = packed[:DIGEST_BYTES], packed[DIGEST_BYTES:]
    return Build(*marshal.loads(data)) if hashlib.sha256(data).digest() == digest else None


def keep_in_cache(packed: bytes) -> None:
    """If the cache cannot be written, the library is built again at each start."""
    with suppress(OSError):
        _cache_file().write_bytes(packed)
        builds = sorted(_cache_file().parent.glob("library-*"), key=lambda path: path.stat().st_mtime)
        for old in builds[:-BUILDS_KEPT]:
            old.unlink()


def _from_cache() -> Build | None:
    try:
        return unpack(_cache_file().read_bytes())
    except OSError:
        return None


def _built_elsewhere(is_wanted: Callable[[], bool]) -> Build | None:
    """Waits for another process's build, which an empty cache file announces."""
    with suppress(OSError):
        while (
            (file := _cache_file().stat()).st_size == 0
            and abs(time.time() - file.st_mtime) < LONGEST_BUILD
            and is_wanted()
        ):
            time.sleep(POLL_INTERVAL)
    return _from_cache()


def _built_now(is_wanted: Callable[[], bool]) -> Build | None:
    if not is_wanted():
        return None
    with suppress(OSError):
        _cache_file().parent.mkdir(parents=True, exist_ok=True)
        _cache_file().write_bytes(b"")
    # With -P, no module is taken from the current folder, which may be a stranger's project.
    command = [sys.executable, "-P", "-m", "blockvm.interpreter.native.building"]
    with TemporaryFile() as output, TemporaryFile() as errors:
        builder = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        while builder.poll() is None:
            if not is_wanted():
                builder.returncode = 0  # Otherwise Python warns that it is still running.
                return None
            time.sleep(POLL_INTERVAL)
        output.seek(0)
        if build := unpack(output.read()):
            return build
        with suppress(OSError):
            _cache_file().unlink()
        errors.seek(0)
        raise BuildError(
            errors.read().decode(errors="replace").strip().rpartition("\n")[2] or f"exit status {builder.returncode}"
        )


@cache
def _cache_file() -> Path:
    """The file is named after a hash of everything that the library depends on."""
    digest = hashlib.sha256(f"{sys.version} {machine.description()}".encode())
    for path in sorted(
        [*_PACKAGE.glob("*.py"), *_PACKAGE.glob("interpreter/**/*.py"), *_PACKAGE.glob("stage/**/*.py")]
    ):
        digest.update(path.read_bytes())
    return user_cache_path("blockvm") / f"library-{digest.hexdigest()[:24]}"
