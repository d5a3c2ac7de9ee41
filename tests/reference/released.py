#!/usr/bin/env python
"""Checks the promises of the last release: what it wrote opens whole, and what its manual shows still runs."""

import argparse
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from blockvm.model import Project
from blockvm.tools.formats import load_project

RELEASE = "2761d4f"
CHECKOUT = Path(__file__).resolve().parents[2]
BLOCKVM = [sys.executable, "-m", "blockvm"]
BRIEFLY = ["--headless", "--frames", "30", "--seed", "1"]


def failure_of(*command: object, folder: Path) -> str | None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=folder)
    is_wrong = done.returncode or re.search("^(error|Traceback)", done.stderr, re.MULTILINE)
    return f"{command[-3:]}: {(done.stdout + done.stderr)[-500:]}" if is_wrong else None


def install_release(work: Path) -> tuple[Path, Path]:
    """Gives its source and its command."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(source := work / "source", filter="data")
    venv.create(work / "venv", with_pip=True)
    subprocess.run([work / "venv/bin/pip", "install", "-q", source], check=True, stderr=subprocess.DEVNULL)
    return source, work / "venv/bin/blockvm"


def contents(project: Project) -> list[object]:
    return [
        (
            [replace(script, position=None) for script in target.scripts],
            {name: repr(value) for name, value in (*target.variables.items(), *target.lists.items())},
            [(asset.name, asset.data) for asset in target.assets()],
            (target.name, target.x, target.y, target.size, target.direction, target.visible, target.costume),
        )
        for target in project.targets
    ]


def check_import(file: Path, released: Path, work: Path) -> str | None:
    """The folder that the release makes of a file must hold what the release's own export of it does."""
    folder, export = work / file.stem, work / f"{file.stem}.sb3"
    for command in ("import", file, folder), ("export", folder, export):
        if failure_of(released, *command, folder=work):
            return None
    if failure := failure_of(*BLOCKVM, "run", folder, *BRIEFLY, folder=work):
        return failure
    opened, wanted = (contents(load_project(path, lambda _: None)) for path in (folder, export))
    return None if opened == wanted else f"{file.name}: its folder does not open as it did"


def commands(source: Path, released: Path, work: Path) -> Iterator[list[object]]:
    for page in sorted((source / "docs").glob("*.md")):
        for index, (kind, code) in enumerate(re.findall(r"```(blk|python)\n(.*?)```", page.read_text(), re.DOTALL)):
            (path := work / f"{page.stem}_{index}.{kind.replace('python', 'py')}").write_text(code)
            command = ["run", path, *BRIEFLY] if kind == "blk" else [path, *BRIEFLY]
            # Some are only fragments.
            if not failure_of(released if kind == "blk" else released.with_name("python"), *command, folder=work):
                yield [*(BLOCKVM if kind == "blk" else [sys.executable]), *command]
    for language in "en", "zh":
        subprocess.run([released, "new", work / language, "--language", language], check=True, capture_output=True)
        yield [*BLOCKVM, "test", work / language]
    for project in [work / "en", work / "zh", *(path.parent for path in source.glob("projects/*/project.yaml"))]:
        yield [*BLOCKVM, "run", project, *BRIEFLY]
        subprocess.run([released, "python", project, work / f"{project.name}-py"], check=True, capture_output=True)
        yield [sys.executable, work / f"{project.name}-py/main.py", *BRIEFLY]
    # Copied away from the release's libraries, its tests of them run on today's.
    yield [*BLOCKVM, "test", shutil.copytree(source / "stdlib/tests", work / "libraries/tests").parent]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=".sb3 files for the release to import")
    files = [file.resolve() for file in parser.parse_args().files]
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(os.cpu_count()) as pool:
        source, released = install_release(work := Path(temporary))
        checks = [pool.submit(check_import, file, released, work) for file in files]
        checks += [pool.submit(failure_of, *command, folder=work) for command in commands(source, released, work)]
        failures = [failure for check in checks if (failure := check.result())]
    print(*failures, f"{len(checks) - len(failures)} of {len(checks)} promises of {RELEASE} are kept", sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
