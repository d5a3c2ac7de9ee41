#!/usr/bin/env python3
"""Times a frame of each benchmark in blockvm, Scratch and TurboWarp, one after another. See README.md."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import cases_in, outcome_problem, recording

HERE = Path(__file__).resolve().parent
ONLY_DRAWN = {"clones", "swarm", "pixels"}
"""These are mostly drawing, which a peer skips when its drawing is off."""
DRAWN = ONLY_DRAWN | {"raycast", "penlines"}


def peer_ms(project: Path, engine: str, drawn: bool) -> float:
    with tempfile.TemporaryDirectory() as work:
        if project.suffix != ".sb3":
            subprocess.run(["blockvm", "export", project, f"{work}/peer.sb3"], check=True, stdout=subprocess.DEVNULL)
            project = Path(work, "peer.sb3")
        command = [str(HERE / "scratch"), "time", str(project), "--engine", engine, *([] if drawn else ["--no-draw"])]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["frame_ms"]


def blockvm_ms(project: Path, options: argparse.Namespace) -> float:
    """The extra time that extra frames cost a whole process, so start-up and warm-up cancel out."""
    command = [*shlex.split(options.blockvm), "run", str(project), "--seed", "1"]
    command += ["--fps", "0", "--scale", "1"] if options.drawn else ["--headless"]
    command += ["--engine", options.engine] if options.engine else []
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}

    def seconds(frames: int, *flags: str) -> float:
        began = time.perf_counter()
        subprocess.run(
            [*command, "--frames", str(frames), *flags], check=True, env=environment, stdout=subprocess.DEVNULL
        )
        return time.perf_counter() - began

    with tempfile.TemporaryDirectory() as work:
        seconds(recording(project)["frame"], "--state", f"{work}/out.json", "--screenshot", f"{work}/out.png")
        if problem := outcome_problem(project, Path(work)):
            sys.exit(f"{project.stem} gives a wrong result: {problem}")
    start_up, frames = min(seconds(1), seconds(1)), 20
    while (short := seconds(frames)) < start_up + 1 and frames < 10**6:
        frames *= 3
    while (extra := seconds(3 * frames) - short) < 1.5 and frames < 10**7:
        frames, short = 3 * frames, short + extra
    return 1000 * extra / (2 * frames)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=HERE.parent / "bench")
    parser.add_argument("--drawn", action="store_true", help="time whole frames, drawing included")
    parser.add_argument("--peer", choices=["turbowarp", "scratch"], default="turbowarp")
    parser.add_argument("--engine", help="passed on to blockvm run")
    parser.add_argument("--blockvm", default="blockvm", help="the command to test")
    parser.add_argument("--need", type=float, default=0, help="the mean ratio needed for exit status 0")
    parser.add_argument("--need-each", type=float, default=0, help="the least ratio needed")
    options = parser.parse_args()
    ratios = {}
    for project in cases_in(options.folder):
        if project.stem in DRAWN if options.drawn else project.stem not in ONLY_DRAWN:
            ours, theirs = blockvm_ms(project, options), peer_ms(project, options.peer, options.drawn)
            ratios[project.stem] = theirs / ours
            print(
                f"{project.stem:12} blockvm {ours:8.3f} ms   {options.peer} {theirs:8.3f} ms   {theirs / ours:6.2f}x",
                flush=True,
            )
    mean, worst = statistics.geometric_mean(ratios.values()), min(ratios, key=ratios.__getitem__)
    print(f"{mean:.2f}x {options.peer} (geometric mean); worst {ratios[worst]:.2f}x on {worst}")
    return 0 if mean >= options.need and ratios[worst] >= options.need_each else 1


if __name__ == "__main__":
    sys.exit(main())
