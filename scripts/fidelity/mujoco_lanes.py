"""Measures `mujoco_lanes` against the real MuJoCo, and prints the tables.

Arguments: the program, a scratch folder, a folder that has the packages dm_control and gymnasium,
a folder with go1.xml and walk.yaml, and optionally the names of the tables to make.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

PROGRAM, WORK, PACKAGES, WALKING = (Path(word).resolve() for word in sys.argv[1:5])
ROOT = Path(__file__).resolve().parents[2]
SUITE, GYM = PACKAGES / "dm_control/suite", PACKAGES / "gymnasium/envs/mujoco/assets"
GO1, HUMANOID = WALKING / "go1.xml", SUITE / "humanoid.xml"
MODELS = [GO1, HUMANOID]
MODELS += [SUITE / f"{name}.xml" for name in ("cheetah", "walker", "hopper", "finger")]
MODELS += [SUITE / f"{name}.xml" for name in ("ball_in_cup", "manipulator", "quadruped")]
MODELS += [GYM / f"{name}.xml" for name in ("ant", "half_cheetah", "humanoidstandup")]
STATES, STRIDE = 100, 5


def run_file(file: Path, *flags: str) -> dict[str, Any]:
    command: list[str | Path] = [PROGRAM, file, "--format", "json", "--record", "none", *flags]
    done = subprocess.run(command, cwd=WORK, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    return dict(json.loads(done.stdout))


def run(sweep: dict[str, Any], *flags: str) -> dict[str, Any]:
    file = WORK / "sweep.yaml"
    file.write_text(json.dumps(sweep))
    return run_file(file, *flags)


def scene_of(file: Path) -> dict[str, Any]:
    return {"import": [{"file": str(file)} | ({"keyframe": "home"} if file == GO1 else {})]}


def shadowed(file: Path, push: float, seconds: float | None = None) -> list[list[str]]:
    """Both take the file's own options, but for RK4, which gives way to Euler."""
    model, log = mujoco.MjModel.from_xml_path(str(file)), WORK / "shadow.log"
    log.write_text("")
    dt = model.opt.timestep
    steps = round(seconds / dt) if seconds else STATES * STRIDE
    shadow: dict[str, Any] = {
        "python": str(Path(__file__).with_name("mujoco_shadow.py")),
        "class": "Shadow",
    }
    shadow["args"] = {"file": str(file), "log": str(log), "push": push}
    scene = scene_of(file) | {"duration": (steps + 1) * dt, "controller": shadow}
    settings = {"solver": "mujoco_lanes", "fps": 1 / dt, "substeps": 1}
    if model.opt.integrator == mujoco.mjtIntegrator.mjINT_RK4:
        settings["integrator"] = "euler"
    if model.opt.solver == mujoco.mjtSolver.mjSOL_PGS:
        settings["engine.solver"] = "newton"
    run({"scene": scene, "set": settings}, "--no-cost")
    return [line.split() for line in log.read_text().splitlines()]


def steps() -> None:
    print(
        "| Model | States | With constraints | Within 1e-3 | Median error | Contacts of the rest |"
    )
    print("|---|--:|--:|--:|--:|---|")
    errors = []
    for file in MODELS:
        rows = shadowed(file, push=1)[::STRIDE]
        own = [float(row[0]) for row in rows]
        kinds = Counter(kind for row in rows if float(row[0]) > 1e-3 for kind in row[2:])
        names = [
            " on ".join(mujoco.mjtGeom(int(end)).name[7:].lower() for end in kind.split("-")[::-1])
            for kind, _ in kinds.most_common(3)
        ]
        print(
            f"| {file.parts[-3].replace('mujoco', 'gymnasium') if file != GO1 else 'Unitree'} "
            f"{file.stem} | {len(own)} | {sum(row[1] != '0' for row in rows)} "
            f"| {sum(error <= 1e-3 for error in own)} | {np.median(own):.0e} | {', '.join(names)} |"
        )
        errors += own
    print(f"\n{sum(error <= 1e-3 for error in errors)} of {len(errors)} states are within 1e-3.")


def pairs() -> None:
    """Each shape is dropped askew on a fixed one, and shoved about."""
    shapes = {
        "sphere": 'type="sphere" size="0.1"',
        "capsule": 'type="capsule" size="0.1 0.2" euler="0 90 0"',
        "box": 'type="box" size="0.2 0.15 0.1"',
        "cylinder": 'type="cylinder" size="0.15 0.1"',
        "ellipsoid": 'type="ellipsoid" size="0.2 0.15 0.1"',
    }
    bases = {
        "plane": 'type="plane" size="0 0 1"',
        "box": 'type="box" size="0.6 0.6 0.2" pos="0 0 -0.2"',
        "narrow box": 'type="box" size="0.12 0.6 0.2" pos="0 0 -0.2"',
        "cylinder": 'type="cylinder" size="0.6 0.2" pos="0 0 -0.2"',
    }
    print("| Steps within 1e-3 | " + " | ".join(f"On a {base}" for base in bases) + " |")
    print("|---|" + "--:|" * len(bases))
    file = WORK / "pair.xml"
    for name, shape in shapes.items():
        shares = []
        for base in bases.values():
            file.write_text(
                f'<mujoco><worldbody><geom {base}/><body pos="0.01 0 0.125" euler="2 4 20">'
                f"<freejoint/><geom {shape}/></body></worldbody></mujoco>"
            )
            errors = [float(row[0]) for row in shadowed(file, push=0.5) if row[1] != "0"]
            shares.append(f"{np.mean(np.array(errors) <= 1e-3):.0%}")
        print(f"| {name} | {' | '.join(shares)} |")


def standing() -> None:
    print("| Left to itself for 0.3 s | Farthest body from MuJoCo's, mm |\n|---|--:|")
    for file in GO1, HUMANOID, SUITE / "walker.xml", GYM / "ant.xml":
        gap = max(float(row[0]) for row in shadowed(file, push=0, seconds=0.3))
        print(f"| {file.stem} | {1e3 * gap:.4f} |")


def verdicts() -> None:
    tasks = {
        "Grasp": (ROOT / "sweeps/tune/gripper.yaml", "1,4,16", "slip_mm"),
        "Stack": (ROOT / "sweeps/tune/stack.yaml", "1,4,16", "sag_mm"),
        "Walk": (WALKING / "walk.yaml", "1,2,5", "travel_m"),
    }
    print(
        "| Task | Runs | MuJoCo passes | MuJoCo blows up | Same verdict | Same status "
        "| Figure | Median gap | Greatest gap |"
    )
    print("|---|--:|--:|--:|--:|--:|---|--:|--:|")
    for name, (file, substeps, metric) in tasks.items():
        grid = ["solver=mujoco,mujoco_lanes", f"substeps={substeps}", "iterations=1,2,100"]
        grid += [
            "cone=pyramidal,elliptic",
            "impratio=1,10,30" if name == "Grasp" else "impratio=1,10",
        ]
        runs = run_file(file, "--no-cost", *(word for axis in grid for word in ("--set", axis)))[
            "runs"
        ]
        theirs, ours = runs[: len(runs) // 2], runs[len(runs) // 2 :]
        pairs = list(zip(theirs, ours, strict=True))
        counts = [
            sum(one["passed"] for one in theirs),
            sum(one["status"] == "diverged" for one in theirs),
        ]
        counts += [sum(a[key] == b[key] for a, b in pairs) for key in ("passed", "status")]
        gaps = [
            abs(b["metrics"][metric] / a["metrics"][metric] - 1)
            for a, b in pairs
            if a["status"] == b["status"] == "ok"
        ]
        print(
            f"| {name} | {len(pairs)} | {' | '.join(map(str, counts))} | `{metric}` "
            f"| {np.median(gaps):.1%} | {max(gaps):.1%} |"
        )
    own = run_file(WALKING / "walk.yaml", "--no-cost", "--set", "solver=mujoco,mujoco_lanes")
    there, here = (one["metrics"]["travel_m"] for one in own["runs"])
    print(f"\nAt its own settings the Go1 walks {here:.2f} m, and {there:.2f} m in MuJoCo.")


def speed() -> None:
    print(
        "| 64 worlds, one thread | Lanes | Ours, µs | MuJoCo, µs | Ratio |\n|---|--:|--:|--:|--:|"
    )
    for file in GO1, HUMANOID:
        settings = {"duration": 2, "jitter_xy": 0.01, "jitter_yaw": 0.3}
        sweep: dict[str, Any] = {
            "scene": scene_of(file),
            "set": settings,
            "cost": {"worlds": [64], "rounds": 7},
        }
        sweep["grid"] = {"solver": ["mujoco_lanes", "mujoco"]}
        for lanes in "16", "8":
            costs = run(sweep, "--threads", "1", "--lanes", lanes)["cost"]
            ours, theirs = (1e3 * row["ms_per_step"] / row["worlds"] for row in costs)
            print(f"| {file.stem} | {lanes} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    print(f"With MuJoCo {mujoco.__version__}. ", end="")
    print("[The manual](../docs/mujoco-lanes.md#how-close-and-how-fast-it-is) has the method.\n")

    for table in sys.argv[5:] or ["steps", "pairs", "standing", "verdicts", "speed"]:
        globals()[table]()
        print()
