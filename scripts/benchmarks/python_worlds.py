"""Times `Worlds.step` beside the program's cost table and `mujoco.batch`, on one MJCF.

Usage: python_worlds.py MODEL.xml KEYFRAME [WORLDS [THREADS]]
It needs a Python with steel_sweep and a MuJoCo that has `mujoco.batch`.
"""

from __future__ import annotations

import statistics
import sys
import timeit
from collections.abc import Callable

import mujoco
import mujoco.batch
import numpy as np
import steel_sweep as ss

SUBSTEPS = 5
RATES = {"fps": 50, "substeps": SUBSTEPS}
ROUNDS = 11


def ms_per_step(frame: Callable[[], object], frames: int = 100) -> float:
    """Takes the median, as the cost table does."""
    return 1e3 * statistics.median(timeit.repeat(frame, number=1, repeat=frames)) / SUBSTEPS


def main(file: str, keyframe: str, count: int, threads: int) -> None:
    scene = {"import": [{"file": file, "keyframe": keyframe}]}
    worlds = ss.Worlds(scene, count, RATES, threads=threads)
    target = worlds.state.q

    model = mujoco.MjModel.from_xml_path(file)
    model.opt.timestep = 1 / (RATES["fps"] * SUBSTEPS)
    batch = mujoco.batch.Batch(model, count, threads)
    control, positions, key = batch.bind("ctrl"), batch.bind("qpos"), model.key(keyframe)
    positions[:] = key.qpos

    def step_and_read() -> object:
        worlds.step(target=target)
        return worlds.state

    def step_mujoco() -> None:
        control[:] = key.ctrl
        batch.step(nstep=SUBSTEPS)

    def table() -> float:
        sweep = {"scene": scene, "set": RATES, "cost": {"worlds": [count]}}
        return float(ss.run(sweep, threads=threads, device="cpu")["cost"][0]["ms_per_step"])

    timers: dict[str, Callable[[], float]] = {
        "cost table": table,
        "Worlds.step": lambda: ms_per_step(lambda: worlds.step(target=target)),
        "Worlds.step and state": lambda: ms_per_step(step_and_read),
        "mujoco.batch": lambda: ms_per_step(step_mujoco),
    }
    for frame in step_and_read, step_mujoco:
        ms_per_step(frame, 50)  # The robots settle, as they do for the table.
    rounds = np.array([[timer() for timer in timers.values()] for _ in range(ROUNDS)])
    for name, times in zip(timers, rounds.T, strict=True):
        ratio = statistics.median(times / rounds[:, 0])
        print(f"{name:22} {statistics.median(times):7.2f} ms a step  {ratio:5.2f} of the table")
    print(f"trunk height: {worlds.state.position[0, 0, 2]:.4f} here, {positions[0, 2]:.4f} there")


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[3:]]
    main(
        sys.argv[1], sys.argv[2], numbers[0] if numbers else 1024, numbers[1] if numbers[1:] else 2
    )
