"""Prints `fit` beside MuJoCo's toolbox, and how often its intervals hold the truth.

Arguments: the program, and a scratch folder.
"""

import functools
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import mujoco

from fit_logs import STEP, Robot, Values, arm, chirp, clean_log, leg, with_noise, write_fit
from fit_toolbox import fit_with_toolbox

LOG_STEPS = (STEP / 10, STEP)  # The first stands for a real robot, which has no step.
TRIALS = 100


def fit(robot: Robot, log: Any, step: float = 0) -> Any:
    folder = Path(sys.argv[2])
    command = [sys.argv[1], "fit", str(write_fit(folder, robot, log, step)), "--format=json"]
    done = subprocess.run([*command, f"--out={folder / 'out'}"], check=True, capture_output=True)
    return json.loads(done.stdout)["parameters"]


def fit_with_ours(robot: Robot, log: Any, step: float) -> Values:
    return {key: one["value"] for key, one in fit(robot, log, step).items()}


def contest(name: str, robot: Robot, step: float, logs: int) -> None:
    clean = clean_log(robot, chirp(robot), step)
    cells, seconds = [], []
    # The toolbox has the very model that made a log in its own step, so `fit` is told that step.
    ours = functools.partial(fit_with_ours, step=step if step == STEP else 0)
    for method in (ours, fit_with_toolbox):
        errors, start = [], time.perf_counter()
        for seed in range(logs):
            found = method(robot, with_noise(clean, seed))
            errors += [100 * abs(found[key] / truth - 1) for key, truth in robot.truth.items()]
        seconds.append((time.perf_counter() - start) / logs)
        cells += [f"{seconds[-1]:.2f}", f"{statistics.mean(errors):.2f} ({max(errors):.2f})"]
    row = [name, f"{1000 * step:g}", str(logs), *cells, f"{seconds[1] / seconds[0]:.0f}"]
    print("| " + " | ".join(row) + " |", flush=True)


def coverage(step: float) -> dict[str, int]:
    robot = leg()
    clean, held = clean_log(robot, chirp(robot), step), dict.fromkeys(robot.truth, 0)
    for seed in range(TRIALS):
        for key, one in fit(robot, with_noise(clean, 1000 + seed)).items():
            held[key] += one["identifiable"] and one["low"] <= robot.truth[key] <= one["high"]
    return held


def main() -> None:
    print(f"The toolbox is that of MuJoCo {mujoco.__version__}, and simulates in 1 ms steps.\n")
    print(
        "| Robot | The log's step, ms | Logs | `fit`, s | Its error, % | Toolbox, s "
        "| Its error, % | Times as fast |\n|---|---|---|---|---|---|---|---|"
    )
    for step in LOG_STEPS:
        contest("Leg, 7 unknowns", leg(), step, 5)
        contest("Arm, 29 unknowns", arm(1), step, 1)
    print("\nAn error is the mean over all values, with the worst in brackets.")
    print(f"Of {TRIALS} logs of the leg, the 95% interval held the truth in this many:\n")
    counts = [coverage(step) for step in LOG_STEPS]
    print("| Unknown | " + " | ".join(f"{1000 * step:g} ms" for step in LOG_STEPS) + " |")
    print("|---|---|---|")
    for key in counts[0]:
        print(f"| `{key}` | " + " | ".join(str(one[key]) for one in counts) + " |")


if __name__ == "__main__":
    main()
