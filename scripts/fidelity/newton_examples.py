"""Captures each rigid-body example that is installed with Newton, and prints a table of how it
went.

Usage: newton_examples.py PROGRAM [NAME...]   It needs the engines' Python.

An example runs with --test, so it is captured only if its own test passes. The sweep is then run
under the example's solver, and must leave every body where the example did. To suit a CPU, one
with many worlds is given four.
"""

from __future__ import annotations

import importlib.util
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PATIENCE = 300  # s, for one answer from the worker
SAME_PLACE = 1e-6  # m
OUT_OF_SCOPE = re.compile(
    r"download_|add_cloth|add_soft|add_particle|add_rod|add_cable|MPM|SolverCoupled"
)


def examples() -> list[Path]:
    """Those that step a solver, need no download, and have no particles or rods."""
    spec = importlib.util.find_spec("newton")
    folder = Path(str(spec and spec.origin)).parent / "examples"
    texts = {file: file.read_text() for file in sorted(folder.rglob("example_*.py"))}
    return [
        file
        for file, text in texts.items()
        if re.search(r"solver\w*\.step\(", text) and not OUT_OF_SCOPE.search(text)
    ]


def row(program: str, example: Path, folder: Path) -> tuple[bool, str]:
    sweep = folder / "sweep.yaml"
    patience = f"--engine-timeout={PATIENCE}"
    launcher = folder / "launch.py"  # Some run only by `python -m newton.examples NAME`.
    launcher.write_text("import newton.examples\nnewton.examples.main()\n")
    command = [program, "capture", str(launcher), "-o", str(sweep), "--duration=60", patience]
    command += ["--", example.stem.removeprefix("example_"), "--viewer=null", "--test"]
    command += ["--world-count=4"] * bool(
        re.search(r"world_count=(\d\d+|None)", example.read_text())
    )
    for frames in ([], ["--num-frames=300"]):  # Some tests need the scene to have settled.
        done = subprocess.run(
            command + frames, capture_output=True, text=True, check=False, cwd=folder
        )
        if not re.search(r"script failed: (Value|Assertion)Error", done.stderr):
            break
    summary = re.search(r"Captured (\S+) s of (\d+) .* under (\S+)\. .* end (\S+) m", done.stderr)
    if summary is None:
        cause = re.findall(r"error: (.*)", done.stderr)[0]
        return False, f"| | | | Not captured: {cause}"
    duration, bodies, solver, error = summary.groups()
    subprocess.run(
        [program, str(sweep), "--no-cost", "--record=none", patience, "--out", str(folder)],
        capture_output=True,
        check=False,
    )
    run = json.loads((folder / "results.json").read_text())["runs"][0]
    verdict = (
        f"{run['status']}: {run['message'].partition(';')[0]}"
        if run.get("message")
        else run["status"]
    )
    return float(error) <= SAME_PLACE, f"`{solver}` | {bodies} | {duration} | {error} | {verdict}"


def main() -> None:
    program, *names = sys.argv[1:]
    print(
        "| Example | Solver | Bodies | Seconds | Distance (m) | Status of the sweep "
        "|\n|---|---|---|---|---|---|"
    )
    verdicts = []
    for example in examples():
        if (name := example.stem.removeprefix("example_")) in names or not names:
            with tempfile.TemporaryDirectory() as folder:
                holds, cells = row(program, example, Path(folder))
            verdicts.append(holds)
            print(f"| {name} | {cells} |", flush=True)
    print(
        f"\n{sum(verdicts)} of {len(verdicts)} end within {SAME_PLACE} m of the example's own run."
    )


if __name__ == "__main__":
    main()
