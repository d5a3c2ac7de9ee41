#!/usr/bin/env python
"""Exports projects, and checks that Scratch's editor shows each whole and that merging its save changes nothing."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from blockvm.tools import bundled
from blockvm.tools.commands import main as blockvm
from blockvm.tools.merging import merge

HERE = Path(__file__).parent
ONLY_IN_TURBOWARP = ("tw_", "pointerlock_")
sys.path.insert(0, str(HERE.parent))


def make_folders(options, work):
    from formats.random_scripts import random_script
    from formats.saved import write_files

    for name, folder in bundled.projects().items():
        shutil.copytree(folder, work / name)
    for file in options.files:
        assert blockvm(["import", str(file), str(work / file.stem)]) == 0
    for seed in range(options.random):
        files = {
            "project.yaml": "sprites:\n  Cat:\n",
            "Cat.blk": random_script(Random(seed), without=ONLY_IN_TURBOWARP),
        }
        write_files(work / f"random-{seed}", files)
    return sorted(work.iterdir())


def is_changed_by(file, folder):
    result = merge(file, folder, None, print)
    return bool(result.files or result.obsolete or result.log.conflicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=".sb3 files to import, beside the bundled projects")
    parser.add_argument("--random", type=int, default=0, metavar="N", help="add N seeded random programs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        folders = make_folders(options, work)
        exports = [work / f"{folder.name}.sb3" for folder in folders]
        for folder, export in zip(folders, exports, strict=True):
            assert blockvm(["export", str(folder), str(export)]) == 0
        status = subprocess.run([HERE / "editor", *exports, "--save", work / "saved"]).returncode
        # A random program can start by itself, and so change its own state.
        still = [folder for folder in folders if not folder.name.startswith("random-")]
        changed = [folder.name for folder in still if is_changed_by(work / "saved" / f"{folder.name}.sb3", folder)]
        print(f"{len(still) - len(changed)} of {len(still)} are unchanged by a merge", *changed)
        return status or int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
