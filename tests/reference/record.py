#!/usr/bin/env python3
"""Exports each .blk file given, and records what real Scratch makes of it, for compare.py and speed.py."""

import argparse
import json
import subprocess
from pathlib import Path

from compare import shortened

HERE = Path(__file__).resolve().parent
FRAMES = 5

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scripts", nargs="+", type=Path)
for script in parser.parse_args().scripts:
    project, expected = script.with_suffix(".sb3"), script.parent / "expected"
    subprocess.run(["blockvm", "export", script, project, "--force"], check=True)
    subprocess.run([HERE / "scratch", "run", project, "--frames", str(FRAMES), "--out", expected], check=True)
    project.unlink()
    state = expected / f"{script.stem}.json"
    state.write_text(json.dumps(shortened(json.loads(state.read_bytes())), indent=1), encoding="utf-8")
