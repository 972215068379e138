"""Times hulls, cylinders and meshes against what they stand in for, and prints the tables.

Arguments: the program, a scratch folder, the folder of public robots, and optionally the names of
the tables to make. It exits 1 if a figure misses its goal.
"""

import json
import math
import os
import struct
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PROGRAM, WORK, ROBOTS = (Path(word).resolve() for word in sys.argv[1:4])
ROUNDS = 2


def program(*arguments: str | Path, folder: Path = WORK) -> subprocess.CompletedProcess[str]:
    cache = {"XDG_CACHE_HOME": str(WORK / "cache")}
    return subprocess.run(
        [PROGRAM, *arguments],
        cwd=folder,
        env=os.environ | cache,
        capture_output=True,
        text=True,
        check=False,
    )


def step_costs(sweep: dict[str, Any], *flags: str) -> list[float]:
    """The µs of a world-step of each run, from the cost table of one thread."""
    file = WORK / "sweep.yaml"
    file.write_text(json.dumps(sweep))
    done = program(file, "--threads", "1", "--format", "json", "--record", "none", *flags)
    if not done.stdout:
        sys.exit(done.stderr)
    return [1e3 * row["ms_per_step"] / row["worlds"] for row in json.loads(done.stdout)["cost"]]


def towers() -> bool:
    turns = [math.pi * corner / 4 for corner in range(8)]
    prism = [[0.05 * math.cos(a), 0.05 * math.sin(a), z] for a in turns for z in (-0.05, 0.05)]
    forms = {"box": [0.05] * 3, "hull": prism, "cylinder": [0.05, 0.05]}
    body = {"repeat": {"i": 8}, "position": [0, 0, "0.05 + i * 0.1002"]}
    scene = {"duration": 2, "ground": True, "material": {"mu": 0.6}}
    variants = [
        {"label": name, "scene": scene | {"bodies": [body | {name: size}]}}
        for name, size in forms.items()
    ]
    print("| Tower of 8, 256 worlds | Boxes, µs | Hulls | Cylinders |\n|---|--:|--:|--:|")
    worst = 0.0
    for lanes in ("auto", "8"):
        for jitter in (0, 1):
            settings = {"jitter_xy": 0.002 * jitter, "jitter_yaw": 0.1 * jitter}
            sweep = {"variants": variants, "set": settings, "cost": {"worlds": [256], "rounds": 7}}
            box, hull, cylinder = step_costs(sweep, "--lanes", lanes)
            print(
                f"| {'Jittered' if jitter else 'Alike'}, lanes {lanes} | {box:.2f} "
                f"| {hull / box:.2f}× | {cylinder / box:.2f}× |"
            )
            worst = max(worst, hull / box, cylinder / box)
    return worst <= 2


def panda() -> bool:
    folder = WORK / "panda"
    folder.mkdir()
    program("init", next(ROBOTS.rglob("panda.urdf")), folder=folder).check_returncode()
    # At its zero pose the hand is inside the forearm, so `init` switches self-collision off.
    scene = folder / "scenes" / "panda.yaml"
    scene.write_text(scene.read_text().replace("self_collision: false", "self_collision: true"))
    ready = {"joint2": -0.785, "joint4": -2.356, "joint6": 1.571, "finger_joint?": 0.02}
    pose = {f"joints.panda_{j}.{key}": q for j, q in ready.items() for key in ("q", "target")}
    sweep = {"scene": str(scene), "set": pose, "grid": {"solver": ["steel", "mujoco"]}}
    sweep["cost"] = {"worlds": [64], "rounds": 7}
    print("| Panda with self-collision, 64 worlds | Ours, µs | MuJoCo, µs | Ratio |")
    print("|---|--:|--:|--:|")
    least = math.inf
    for lanes in ("auto", "8"):
        ours, theirs = step_costs(sweep, "--lanes", lanes)
        print(f"| Lanes {lanes} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}× |")
        least = min(least, theirs / ours)
    return least >= 3


def seconds_of(*arguments: str | Path, folder: Path = WORK) -> float:
    start = time.monotonic()
    program(*arguments, folder=folder)
    return time.monotonic() - start


def hold_sweeps() -> bool:
    rows = []
    for number, model in enumerate(sorted(ROBOTS.rglob("*.urdf"))):
        folder = WORK / f"robot-{number}"
        folder.mkdir()
        sweep = folder / "sweeps" / f"{model.stem}-hold.yaml"
        if program("init", model, folder=folder).returncode != 0 or not sweep.exists():
            continue
        flags = ("--record", "none", "--no-cost", "--set")
        hull, true = (
            min(seconds_of(sweep, *flags, form, folder=folder) for _ in range(ROUNDS))
            for form in ("collide_as=hull", "collide_as=auto")
        )
        rows.append((true / hull, model.stem, hull, true))
    total = sum(row[3] for row in rows) / sum(row[2] for row in rows)
    print("| Hold sweep | As hulls, s | As true shapes, s | Ratio |\n|---|--:|--:|--:|")
    print(f"| All {len(rows)} | {sum(row[2] for row in rows):.1f} ", end="")
    print(f"| {sum(row[3] for row in rows):.1f} | {total:.2f}× |")
    for ratio, name, hull, true in sorted(rows, reverse=True)[:5]:
        print(f"| {name} | {hull:.2f} | {true:.2f} | {ratio:.2f}× |")
    return max(rows)[0] <= 2


def write_torus(file: Path, count: int) -> None:
    """A binary STL of 2·count² triangles."""

    def point(i: int, j: int) -> tuple[float, float, float]:
        around, across = (2 * math.pi * (index % count) / count for index in (i, j))
        radius = 0.1 + 0.03 * math.cos(across)
        return radius * math.cos(around), radius * math.sin(around), 0.03 * math.sin(across)

    with file.open("wb") as stream:
        stream.write(struct.pack("<80xI", 2 * count * count))
        for i in range(count):
            for j in range(count):
                a, b, c, d = point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)
                stream.write(struct.pack("<12x9f14x9f2x", *a, *b, *c, *a, *c, *d))


def seconds_and_megabytes(scene: Path, *flags: str) -> tuple[float, float, int]:
    start = time.monotonic()
    with subprocess.Popen(
        [PROGRAM, scene, "--record", "none", *flags],
        cwd=WORK,
        env=os.environ | {"XDG_CACHE_HOME": str(WORK / "cache")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return time.monotonic() - start, usage.ru_maxrss / 1e3, os.waitstatus_to_exitcode(status)


def large_meshes() -> bool:
    print("| Triangles | First run, s | MB | Cached, s | Refused, s |\n|--:|--:|--:|--:|--:|")
    each = []
    for count in (224, 708):
        write_torus(WORK / f"torus-{count}.stl", count)
        scene = WORK / "torus.yaml"
        ring = {"mesh": f"torus-{count}.stl", "position": [0, 0, 0.031]}
        ball = {"sphere": 0.08, "position": [0, 0, 0.09]}
        scene.write_text(json.dumps({"duration": 0.1, "ground": True, "bodies": [ring, ball]}))
        seconds, megabytes, status = seconds_and_megabytes(scene)
        cached = seconds_and_megabytes(scene)[0]
        refused, _, refusal = seconds_and_megabytes(scene, "--max-triangles", "99999")
        print(
            f"| {2 * count**2:,} | {seconds:.2f} | {megabytes:.0f} | {cached:.2f} | {refused:.2f} |"
        )
        each.append((seconds / count**2, megabytes / count**2, status == 0 and refusal == 2))
    small, large = each
    return small[2] and large[2] and large[0] < 1.5 * small[0] and large[1] < 1.5 * small[1]


def height_fields() -> bool:
    foot = {"box": [0.1, 0.05, 0.02], "position": [0, 0, 0.03]}
    grounds = {"Flat": 0, "Rough": "0.004 * sin(40 * x) * sin(30 * y)"}
    variants = []
    for label, height in grounds.items():
        field = {"size": [1, 1], "cells": [200, 200], "height": height}
        bodies = [{"type": "static", "heightfield": field}, foot]
        variants.append({"label": label, "scene": {"bodies": bodies}})
    costs = step_costs({"variants": variants, "cost": {"worlds": [1]}})
    print("| One foot on 1 cm cells | µs a step | Times real time |\n|---|--:|--:|")
    for label, cost in zip(grounds, costs, strict=True):
        print(f"| {label} | {cost:.0f} | {1e6 / 240 / cost:.0f}× |")
    return max(costs) < 1e6 / 240


def main() -> int:
    missed = 0
    for table in (towers, panda, hold_sweeps, height_fields, large_meshes):
        if table.__name__ in (sys.argv[4:] or [table.__name__]):
            missed += not table()
            print(flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
