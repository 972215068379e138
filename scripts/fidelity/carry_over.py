"""Measures how often an answer of `tune` holds in the real Newton, and prints it as Markdown.

    ENGINES/bin/python scripts/fidelity/carry_over.py PROGRAM SEED [TASKS_OF_A_KIND [FOLDER]]

Each task is tuned twice, without and with confirming. The answer's apply.py then builds the model,
which this script steps, steers and judges by itself.
"""

import json
import math
import runpy
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import newton
import warp as wp

from draw_scenes import Dice, Json
from robot_files import scene_with_urdf
from tasks import KINDS, Task


def evaluate(expression: str, **values: float) -> float:
    return float(eval(expression.replace("^", "**"), dict(vars(math)), values))


def steer(task: Task, dofs: dict[str, tuple[int, int]], control: Any, time: float) -> None:
    for key, array, slot in (
        ("target", control.joint_target_q, 0),
        ("target_velocity", control.joint_target_qd, 1),
    ):
        values = array.numpy()
        for body in task.robot:
            if key in body.get("joint", {}):
                values[dofs[body["name"]][slot]] = evaluate(body["joint"][key], t=time)
        array.assign(values)


def failure_in_newton(task: Task, script: Path) -> str:
    """Returns the first limit that the task breaks under the answer, or an empty string."""
    answer = runpy.run_path(str(script))
    model, solver, pipeline, dt = answer["build"]()
    names = [label.split("/")[-1] for label in model.body_label]
    joints = (model.joint_child, model.joint_q_start, model.joint_qd_start)
    dofs = {
        names[child]: (q, qd) for child, q, qd in zip(*(a.numpy() for a in joints), strict=False)
    }
    state, following, control = model.state(), model.state(), model.control()
    contacts, start = pipeline.contacts(), state.body_q.numpy().tolist()
    steps = round(task.duration / dt)
    for step in range(steps):
        steer(task, dofs, control, step * dt)
        state.clear_forces()
        if step % answer["collide_every"]() == 0:
            pipeline.collide(state, contacts)
        solver.step(state, following, control, contacts, dt)
        state, following, time = following, state, (step + 1) * dt
        if solver.constraint_overflow.numpy().any():
            return "rows overflow"
        for name, metric in task.metrics.items():
            if time < metric.get("from", 0) or (metric["reduce"] == "final" and step < steps - 1):
                continue
            body = names.index(metric["body"])
            pose = [*start[body][:3], *state.body_q.numpy()[body].tolist()]
            keys = ("x0", "y0", "z0", "x", "y", "z", "qx", "qy", "qz", "qw")
            value = evaluate(metric["value"], t=time, **dict(zip(keys, pose, strict=True)))
            if not value <= task.limits[name]["max"]:
                return f"{name} {value:.3g} > {task.limits[name]['max']} at {time:.2f} s"
    return ""


@dataclass
class Outcome:
    settings: str
    failure: str  # Empty if the answer held.
    seconds: float
    confirm_seconds: float


def tune_and_apply(program: str, task: Task, sweep: Path, *flags: str) -> Outcome | None:
    """Returns None if the built-in solver finds no answer."""
    out = sweep.parent / ("unconfirmed" if flags else "confirmed")
    command = [program, "tune", str(sweep), "--no-cost", "--format=json", f"--out={out}", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    tuning = json.loads(done.stdout)
    if tuning["accepted"] == 0:
        return None
    winner, times = tuning["winner"], (tuning["wall_s"], tuning["confirm_s"])
    if winner is None:
        return Outcome("none", "no candidate was confirmed", *times)
    return Outcome(winner["label"], failure_in_newton(task, out / "apply.py"), *times)


def write_sweep(task: Task, dice: Dice, folder: Path) -> Path:
    """Three robots in four come as a URDF."""
    folder.mkdir(parents=True, exist_ok=True)
    as_file = task.robot and dice.random() < 0.75
    scene: Json = scene_with_urdf(task, folder) if as_file else task.scene()
    (folder / "task.yaml").write_text(json.dumps({"scene": scene, "limits": task.limits}, indent=1))
    return folder / "task.yaml"


def print_summary(outcomes: dict[str, tuple[Outcome, Outcome]], unsolved: list[str]) -> None:
    print("| Kind | Tasks | Held unconfirmed | Held once confirmed | Tuning, s | Confirming, s |")
    print("|---|---|---|---|---|---|")
    for kind in [*(draw.__name__ for draw in KINDS), ""]:
        pairs = [pair for label, pair in outcomes.items() if label.startswith(kind)]
        held = [sum(not pair[side].failure for pair in pairs) for side in (0, 1)]
        times = [pair[0].seconds for pair in pairs], [pair[1].confirm_seconds for pair in pairs]
        spans = [f"{statistics.median(one):.1f} ({max(one):.1f})" if one else "" for one in times]
        print("| " + " | ".join(map(str, [kind or "all", len(pairs), *held, *spans])) + " |")
    print("\nTimes are the median, with the longest in brackets.")
    if unsolved:
        print(f"`tune` found no answer for {', '.join(unsolved)}, which are not counted.")
    for label, pair in outcomes.items():
        for side, outcome in zip(("Unconfirmed", "Confirmed"), pair, strict=True):
            if outcome.failure:
                print(f"\n- {side}, {label} with `{outcome.settings}`: {outcome.failure}.", end="")
    print()


def measure(program: str, seed: str, count: int, root: Path) -> None:
    outcomes, unsolved = {}, []
    for number in range(1, count + 1):
        for draw in KINDS:
            label = f"{draw.__name__}-{number}"
            dice = Dice(f"{seed} {label}")
            task = draw(dice)
            sweep = write_sweep(task, dice, root / label)
            unconfirmed = tune_and_apply(program, task, sweep, "--no-confirm")
            confirmed = unconfirmed and tune_and_apply(program, task, sweep)
            print(label, unconfirmed, confirmed, file=sys.stderr)
            if unconfirmed and confirmed:
                outcomes[label] = unconfirmed, confirmed
            else:
                unsolved.append(label)
    print(f"Seed {seed}, with Newton {newton.__version__} on the device `{wp.get_device()}`.\n")
    print_summary(outcomes, unsolved)


def main() -> None:
    wp.config.log_level = wp.LOG_WARNING
    program, seed, *rest = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        measure(program, seed, int(rest[0]) if rest else 13, Path(rest[1] if rest[1:] else folder))


if __name__ == "__main__":
    main()
