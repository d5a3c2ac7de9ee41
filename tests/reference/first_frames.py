#!/usr/bin/env python3
"""Times the first 300 frames of each .sb3 given, loading aside but compiling included, here and in TurboWarp."""

import argparse
import json
import statistics
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from blockvm.interpreter.player import Player
from blockvm.tools.formats import load_project
from blockvm.tools.formats.input_file import read_events

HERE = Path(__file__).resolve().parent
FRAMES = 300


def blockvm_ms(project: Path) -> float:
    player = Player(load_project(project, print), print, seed=1, events=read_events(HERE / "input.json"))
    began = time.perf_counter()
    player.runtime.green_flag()
    for _ in range(FRAMES):
        player.step()
    return 1000 * (time.perf_counter() - began) / FRAMES


def turbowarp_ms(project: Path) -> float:
    flags = ["--engine", "turbowarp", "--frames", str(FRAMES), "--input", HERE / "input.json", "--no-draw"]
    return json.loads(subprocess.check_output([HERE / "scratch", "time", project, *flags]))["frame_ms"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    ratios = []
    # A new process for each, so that none finds the compiler already loaded.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for project in parser.parse_args().projects:
            ours, theirs = pool.submit(blockvm_ms, project).result(), turbowarp_ms(project)
            ratios.append(theirs / ours)
            print(
                f"{project.stem:18} blockvm {ours:7.3f} ms   turbowarp {theirs:7.3f} ms   {ratios[-1]:6.2f}x",
                flush=True,
            )
    print(f"{statistics.geometric_mean(ratios):.2f}x turbowarp (geometric mean)")


if __name__ == "__main__":
    main()
