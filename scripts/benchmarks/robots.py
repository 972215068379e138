"""Takes every URDF under a folder through `check`, `init`, the hold sweep and `tune`.

Arguments: the program, a scratch folder, and the folder of robots. It prints a table, and exits 1
if too few hold, if one passes though it strays, or if one fails with no word of its file.
"""

import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HELD_DEG = 3
STRAYED_DEG = 5
LEAST_HELD_SHARE = 62 / 69


@dataclass
class Outcome:
    joints: int = 0
    error_deg: float | None = None  # The worst of any run that passed.
    tuned: str = ""
    init_s: float = 0
    tune_s: float = 0
    fault: str = ""

    def holds(self) -> bool:
        return not self.fault and (self.error_deg or 0) <= HELD_DEG


def program(folder: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [Path(sys.argv[1]).resolve(), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def fault_in(model: Path, messages: str) -> str:
    """The first error or warning of a fault, as `line N: what`, if it has a place in the file."""
    found = re.search(
        rf"{re.escape(model.name)}:(\d+):\d+: (error: .*|.*cannot hold its[^;]*)", messages
    )
    return f"line {found[1]}: {found[2].removeprefix('error: ')}" if found else "UNEXPLAINED"


def passing_runs(folder: Path, sweep: Path) -> list[Any]:
    done = program(folder, sweep, "--format", "json", "--record", "none")
    return [run for run in json.loads(done.stdout)["runs"] if run["passed"]]


def survey(model: Path, folder: Path) -> Outcome:
    checked = program(folder, "check", model, "--format", "json")
    if checked.returncode != 0:
        return Outcome(fault=fault_in(model, checked.stderr))
    outcome = Outcome(joints=json.loads(checked.stdout)["dofs"])
    start = time.monotonic()
    started = program(folder, "init", model)
    started.check_returncode()
    outcome.init_s = time.monotonic() - start
    sweep = folder / "sweeps" / f"{model.stem}-{'hold' if outcome.joints else 'settle'}.yaml"
    passed = passing_runs(folder, sweep)
    start = time.monotonic()
    tuning = program(folder, "tune", sweep, "--no-cost", "--no-confirm", "--format", "json")
    outcome.tune_s = time.monotonic() - start
    tuned = []
    if tuning.returncode == 0:
        outcome.tuned = json.loads(tuning.stdout)["winner"]["label"].replace("params.", "")
        tuned = passing_runs(folder, folder / "results" / sweep.stem / "tuned.yaml")
    errors = [run["metrics_max"].get("error_deg", 0) for run in passed + tuned]
    outcome.error_deg = max(errors, default=None)
    if not passed or not tuned:
        outcome.fault = fault_in(model, started.stderr)
    return outcome


def main() -> int:
    outcomes: list[Outcome] = []
    print("| Robot | Joints | Worst pass, ° | `init`, s | `tune`, s | Winner, or the fault |")
    print("|---|--:|--:|--:|--:|---|")
    for model in sorted(Path(sys.argv[3]).resolve().rglob("*.urdf")):
        folder = Path(sys.argv[2]).resolve() / f"robot-{len(outcomes)}"
        folder.mkdir()
        outcome = survey(model, folder)
        outcomes.append(outcome)
        error = "" if outcome.error_deg is None else f"{outcome.error_deg:.2f}"
        print(
            f"| {model.parents[1].name.split('_')[0]}/{model.stem} | {outcome.joints} | {error} "
            f"| {outcome.init_s:.1f} | {outcome.tune_s:.1f} | {outcome.fault or outcome.tuned} |",
            flush=True,
        )
    held = sum(outcome.holds() for outcome in outcomes)
    strayed = sum((outcome.error_deg or 0) > STRAYED_DEG for outcome in outcomes)
    unexplained = sum(outcome.fault == "UNEXPLAINED" for outcome in outcomes)
    print(
        f"\n{held} of {len(outcomes)} hold within {HELD_DEG}°, {strayed} pass with over "
        f"{STRAYED_DEG}°, and {unexplained} fail with no fault named in their file."
    )
    return int(
        not held or held < LEAST_HELD_SHARE * len(outcomes) - 0.5 or strayed + unexplained > 0
    )


if __name__ == "__main__":
    sys.exit(main())
