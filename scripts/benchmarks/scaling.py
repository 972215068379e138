"""Prints how a sweep's cost grows. Arguments: the program, and a scratch folder."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

WORK = Path(sys.argv[2])


def run(*words: str) -> tuple[float, float]:
    """Seconds, and the most memory in MB."""
    start = time.perf_counter()
    command = [sys.argv[1], *words, "--out", str(WORK / "out"), "--record", "none"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def ratio(first: list[str], second: list[str]) -> float:
    return statistics.median(run(*first)[0] / run(*second)[0] for _ in range(5))


def step_of_towers(count: int) -> float:
    """ms for one world of so many 8-box towers."""
    sweep = WORK / "towers.yaml"
    sweep.write_text(f"""
scene:
  ground: true
  duration: 0.5
  bodies:
    - {{repeat: {{i: {count}, k: 8}}, box: [0.05, 0.05, 0.05],
       position: [i % 10, floor(i / 10), 0.05 + 0.1 * k]}}
set: {{free_body_constraint_max: {200 * count}}}
cost: {{worlds: [1]}}
""")
    run(str(sweep), "--threads", "1")
    return float(json.loads((WORK / "out/results.json").read_text())["cost"][0]["ms_per_step"])


stacks = ["scenes/stack.yaml", "--set", "worlds=1024", "--threads"]
few = ["scenes/stack.yaml", "--set", "worlds=256", "--threads", "1"]
many = ["scenes/stack.yaml", "--set", "worlds=2560", "--threads", "1"]
million = ["scenes/ball.yaml", "--set", "duration=0.1"]
for setting in ("relaxation", "cfm"):
    million += ["--set", f"{setting}={{from: 0.5, to: 1, count: 1000}}"]
seconds, memory = run(*million)
towers = step_of_towers(100) / step_of_towers(10)
alone = min(run("scenes/stack.yaml")[0] for _ in range(5))
rows = {
    "1024 stacks, one thread over two": f"{ratio([*stacks, '1'], [*stacks, '2']):.2f}×",
    "2560 stacks over 256": f"{ratio(many, few):.1f}×",
    "A step of 100 towers in one world, over 10": f"{towers:.1f}×",
    "One run of the stack, start to exit": f"{1e3 * alone:.0f} ms",
    "1000 gains on the six-joint arm, 2 s each": f"{run('results/gain-sweep.yaml')[0]:.2f} s",
    "A million runs of a ball, 0.1 s each": f"{seconds:.0f} s, in {memory:.0f} MB",
}
print("| Work | Figure |\n|---|---:|")
for name, figure in rows.items():
    print(f"| {name} | {figure} |")
