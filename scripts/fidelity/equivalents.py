"""Prints three of our solvers' figures beside those of their equivalents in Newton, as Markdown.

    python3 scripts/fidelity/equivalents.py PROGRAM SWEEP REFERENCE [--record]

`--record` first runs Newton and writes their figures to REFERENCE. A run that diverged has null.
"""

import json
import sys
from pathlib import Path

from compare import Json, meets_aim, run_sweep

SOLVERS = ("xpbd", "semi_implicit", "featherstone")


def figures_of(results: Json) -> dict[str, float | None]:
    for one in results["runs"]:
        if one["status"] not in ("ok", "diverged"):
            sys.exit(f"{one['label']}: {one['message']}")
    return {
        one["label"]: float(f"{one['metrics']['figure']:.6g}") if one["status"] == "ok" else None
        for one in results["runs"]
    }


def record(program: str, sweep: str, path: Path) -> None:
    results = {name: run_sweep(program, sweep, f"solver=newton.{name}") for name in SOLVERS}
    heading = {"command": "scripts/record-fidelity", "engine": results["xpbd"]["runs"][0]["engine"]}
    figures = {name: figures_of(results[name]) for name in SOLVERS}
    path.write_text(json.dumps(heading | {"solvers": figures}, indent=1) + "\n")


def cell(theirs: float | None, ours: float | None) -> str:
    text = " / ".join("diverges" if one is None else f"{one:.4g}" for one in (theirs, ours))
    if theirs is None or ours is None:
        return text if theirs == ours else f"**{text}**"
    return text if meets_aim("settled", theirs, ours) else f"**{text}**"


def main() -> None:
    program, sweep, reference = sys.argv[1:4]
    if "--record" in sys.argv:
        record(program, sweep, Path(reference))
    theirs = json.loads(Path(reference).read_text())["solvers"]
    ours = {name: figures_of(run_sweep(program, sweep, f"solver={name}")) for name in SOLVERS}
    print("Each cell is Newton's figure, then ours. Those over 15% and 0.01 apart are in bold.\n")
    print(f"| Run | {' | '.join(f'`{name}`' for name in SOLVERS)} |\n|---|---|---|---|")
    for label in ours[SOLVERS[0]]:
        cells = [cell(theirs[name][label], ours[name][label]) for name in SOLVERS]
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
