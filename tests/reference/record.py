#!/usr/bin/env python3
"""Exports each .blk file given, and records what real Scratch makes of it, for compare.py and speed.py."""

import json
import subprocess
import sys
from pathlib import Path

from compare import shortened

HERE = Path(__file__).resolve().parent
FRAMES = 5

for script in map(Path, sys.argv[1:]):
    project, expected = script.with_suffix(".sb3"), script.parent / "expected"
    subprocess.run(["blockvm", "export", script, project, "--force"], check=True)
    subprocess.run([HERE / "scratch", "run", project, "--frames", str(FRAMES), "--out", expected], check=True)
    state = expected / f"{script.stem}.json"
    state.write_text(json.dumps(shortened(json.loads(state.read_bytes())), indent=1), encoding="utf-8")
