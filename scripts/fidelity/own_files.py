"""Holds `solver: mujoco` to MuJoCo run directly, on each MJCF under the given folders.

Usage: own_files.py PROGRAM FOLDER...   It needs the engines' Python.

It prints a line for each file, with the greatest distance between a body's two positions after
half a second, and then the status and that distance under `steel`, which are not judged.
"""

from __future__ import annotations

import base64
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

DURATION = 0.5  # s
TOLERANCE = 1e-6  # m


def load(file: Path) -> Any:
    """Returns None for a file that is no model by itself, or in which nothing moves."""
    name = file if file.suffix == ".xml" else file.with_suffix(".xml")
    try:
        spec = mujoco.MjSpec.from_file(str(name), include={str(name): file.read_bytes()})
        model = spec.compile()
    except ValueError:
        return None
    return model if model.nv > 0 and b"<mujoco" in file.read_bytes() else None


def direct_positions(model: Any) -> Any:
    """Returns the position of each body that can move."""
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, round(DURATION * (1 / model.opt.timestep)))
    mujoco.mj_kinematics(model, data)
    moves = (model.body_weldid > 0) & (model.body_mocapid < 0)
    return data.xpos[moves].astype(np.float32)  # As a replay stores them.


def distance(variant: dict[str, Any], positions: Any) -> float:
    """Our bodies are MuJoCo's in the same order, with massless links between some of them."""
    poses = np.frombuffer(base64.b64decode(variant["poses"]), np.float32)
    ours = poses.reshape(variant["frames"], -1, 7)[-1, :, :3]
    gaps = np.linalg.norm(positions[:, None] - ours, axis=2)
    if len(ours) == len(positions):
        return float(gaps.diagonal().max())
    return float(gaps.min(axis=1).max())


def compare(program: str, file: Path, model: Any) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        settings = ["--set=solver=mujoco,steel", f"--set=duration={DURATION}", "--record=all"]
        command = [program, str(file), *settings, "--no-cost", "--out", folder]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            print(f"FAILED {file}: {done.stderr.strip()}")
            return False
        runs = json.loads(Path(folder, "results.json").read_text())["runs"]
        variants = json.loads(Path(folder, "replay.json").read_text())["variants"]
    positions = direct_positions(model)
    gaps = {variant["label"]: distance(variant, positions) for variant in variants}
    own, steel = (gaps.get(run["label"], np.inf) for run in runs)
    holds = own <= TOLERANCE and "loader" in runs[0]["engine"]
    print(
        f"{'ok' if holds else 'FAILED'} {file}: mujoco {runs[0]['status']}, {own:.1e} m; "
        f"steel {runs[1]['status']}, {steel:.1e} m"
    )
    for run in runs:
        if run.get("message"):
            print(f"    {run['label']}: {run['message']}")
    return holds


def main() -> int:
    program, *folders = sys.argv[1:]
    files = [file for folder in folders for file in sorted(Path(folder).rglob("*"))]
    models = ((file, load(file)) for file in files if file.suffix in {".xml", ".mjcf"})
    verdicts = [compare(program, file, model) for file, model in models if model is not None]
    print(f"{sum(verdicts)} of {len(verdicts)} files are within {TOLERANCE} m")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
