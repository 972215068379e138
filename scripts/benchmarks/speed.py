"""Prints a step's speed beside the fastest peer and version 0.1.0, and the times of whole commands.

Arguments: the build folder, the program of version 0.1.0, a scratch folder, and a folder with
go1.xml and walk.yaml.
"""

import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

BUILD, RELEASE, WORK, WALKING = (Path(word).resolve() for word in sys.argv[1:5])
PROGRAM, ROOT = BUILD / "steel-sweep", Path(__file__).resolve().parents[2]
REPEATS = 3
# The aims are for AVX2. A batch's is this many times as high with AVX-512.
WIDE_FACTOR = 1.4
INSTRUCTION_SETS = {4: ("SSE2", "sse2"), 8: ("AVX2", "avx2"), 16: ("AVX-512", "avx512dq")}


@dataclass
class Work:
    label: str
    scene: Any
    worlds: int
    aim: float
    settings: dict[str, Any]
    is_robot: bool = False


STACK, PILE = (str(ROOT / "scenes" / name) for name in ("stack.yaml", "pile.yaml"))
GO1 = {"duration": 2, "import": [{"file": str(WALKING / "go1.xml"), "keyframe": "home"}]}
ROOM = {"free_body_constraint_max": 2048}
AS_ROWS = {"drive_mode": "rows", "enable_joint_limits": True, "enable_joint_friction": True}
WORKS = [
    Work("Stack, 256 worlds", STACK, 256, 7, {}),
    Work("Pile, 64 worlds", PILE, 64, 3.6, ROOM),
    Work("Pile, jittered", PILE, 64, 2.2, ROOM | {"jitter_xy": 0.005, "jitter_yaw": 0.1}),
    Work("One stack", STACK, 1, 1.2, {}),
    Work("Go1, 64 worlds", GO1, 64, 5, AS_ROWS, is_robot=True),
    Work("Humanoid, 64 worlds", str(ROOT / "results/humanoid.yaml"), 64, 4, AS_ROWS, is_robot=True),
    Work("One Go1", GO1, 1, 0.8, AS_ROWS, is_robot=True),
]


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=WORK, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return done.stdout


def sweep_file(sweep: dict[str, Any]) -> Path:
    file = WORK / "sweep.yaml"
    file.write_text(json.dumps(sweep))
    return file


def step_costs(program: Path, work: Work, lanes: int, *others: dict[str, Any]) -> list[float]:
    """The µs of a world-step with the work's settings, and then with each of the others."""
    variants = [
        {"label": f"run{index}", "set": one} for index, one in enumerate([work.settings, *others])
    ]
    cost = {"worlds": [work.worlds], "rounds": 9}
    file = sweep_file({"scene": work.scene, "variants": variants, "cost": cost})
    width = ["--lanes", str(lanes)] if work.worlds > 1 else []
    flags = ["--threads", "1", "--format", "json", "--record", "none", *width]
    rows = json.loads(output_of(program, file, *flags))["cost"]
    return [1e3 * row["ms_per_step"] / work.worlds for row in rows]


def beside_peers(work: Work, lanes: int) -> tuple[float, float, str]:
    """The fastest peer's time over ours, our µs, and that peer's name."""
    if work.is_robot:
        mujoco = {"solver": "mujoco"} | (
            {} if work.scene is GO1 else {"integrator": "implicitfast"}
        )
        ours, theirs = step_costs(PROGRAM, work, lanes, mujoco)
        return theirs / ours, ours, "MuJoCo"
    settings = work.settings | {"worlds": work.worlds}
    file = sweep_file({"scene": work.scene, "set": settings, "cost": {"worlds": [1], "rounds": 9}})
    table = output_of(BUILD / "steel-peers", "steps", file, str(lanes), "mujoco")
    rows = [line.split("|") for line in table.splitlines()[2:] if line.startswith("|")]
    theirs, name = min((float(row[3]), row[2].split()[0]) for row in rows[1:])
    return theirs / float(rows[0][3]), float(rows[0][3]), name.replace("`mujoco`", "MuJoCo")


def beside_release(work: Work, lanes: int) -> float:
    old = replace(work, scene=work.scene.replace(str(ROOT), str(RELEASE.parents[1])))
    return statistics.median(
        step_costs(RELEASE, old, lanes)[0] / step_costs(PROGRAM, work, lanes)[0]
        for _ in range(REPEATS)
    )


def print_steps(lanes: int) -> None:
    print(f"| {INSTRUCTION_SETS[lanes][0]} | µs a world-step | Fastest peer ", end="")
    print("| Times its speed | Aim | Times 0.1.0's |")
    print("|---|--:|---|--:|--:|--:|")
    for work in WORKS:
        ratio, ours, peer = statistics.median_low(beside_peers(work, lanes) for _ in range(REPEATS))
        aim = work.aim * (WIDE_FACTOR if lanes == 16 and work.worlds > 1 else 1)
        verdict = "" if lanes == 4 else f"{aim:.2g}" + ("" if ratio >= aim else ", missed")
        release = "" if work.is_robot else f"{beside_release(work, lanes):.2f}"
        print(
            f"| {work.label} | {ours:.3g} | {peer} | {ratio:.2f} | {verdict} | {release} |",
            flush=True,
        )
    print()


def seconds_of(*command: str | Path) -> float:
    start = time.perf_counter()
    output_of(*command)
    return time.perf_counter() - start


def print_commands() -> None:
    commands: dict[str, list[str | Path]] = {
        "`sweeps/stack.yaml`": [ROOT / "sweeps/stack.yaml", "--no-cost"],
        "`tune` on the arm": ["tune", ROOT / "sweeps/tune/arm.yaml", "--no-confirm"],
        "`tune` on the walk": ["tune", WALKING / "walk.yaml", "--no-confirm"],
        "`fit` on the leg": ["fit", ROOT / "sweeps/fit/leg.yaml"],
    }
    print("| Whole command, on all threads | Seconds |\n|---|--:|")
    for label, words in commands.items():
        print(f"| {label} | {min(seconds_of(PROGRAM, *words) for _ in range(REPEATS)):.2f} |")


if __name__ == "__main__":
    processor = Path("/proc/cpuinfo").read_text()
    print(processor.split("model name")[1].splitlines()[0].strip("\t: "), end=", one thread. ")
    print("[The manual](../docs/performance.md#on-a-cpu) has the method.\n")
    for width, (_, flag) in INSTRUCTION_SETS.items():
        if flag in processor:
            print_steps(width)
    print_commands()
