"""Runs a sweep of tasks, and prints our verdicts beside the real Steel's as Markdown.

    python3 scripts/fidelity/verdicts.py PROGRAM SWEEP REFERENCE [--record]

`--record` first runs `newton.steel` and writes its verdicts to REFERENCE.
"""

import json
import sys
from pathlib import Path

from compare import ORDERS, Json, run_sweep


def verdicts_of(results: Json) -> Json:
    return {
        run["label"]: {
            "passed": run["passed"],
            "worst": {
                name: value and float(f"{value:.3g}") for name, value in run["metrics_max"].items()
            },
        }
        for run in results["runs"]
    }


def record(program: str, sweep: str, path: Path) -> None:
    results = run_sweep(program, sweep, "solver=newton.steel")
    runs = [f"  {json.dumps(key)}: {json.dumps(one)}" for key, one in verdicts_of(results).items()]
    engine = json.dumps(results["runs"][0]["engine"])
    path.write_text(f'{{\n "engine": {engine},\n "runs": {{\n' + ",\n".join(runs) + "\n }\n}\n")


def cell(verdict: Json, theirs: Json) -> str:
    figures = ", ".join("none" if one is None else f"{one:g}" for one in verdict["worst"].values())
    text = f"{'pass' if verdict['passed'] else 'fail'}: {figures}"
    return text if verdict["passed"] == theirs["passed"] else f"**{text}**"


def main() -> None:
    program, sweep, path = sys.argv[1:4]
    if "--record" in sys.argv:
        record(program, sweep, Path(path))
    theirs = json.loads(Path(path).read_text())["runs"]
    ours = [
        verdicts_of(run_sweep(program, sweep, "solver=steel", f"contact_order={order}"))
        for order in ORDERS
    ]
    same = [sum(one[key]["passed"] == theirs[key]["passed"] for key in theirs) for one in ours]
    passed = sum(verdict["passed"] for verdict in theirs.values())
    print(
        f"The real Steel passes {passed} of these {len(theirs)} tasks. The verdict is the same on"
    )
    print(
        f"{same[0]} with `by_pair`, and on {same[1]} with `interleaved`. Each figure is the worst"
    )
    print("world's, in mm. Other verdicts are in bold.\n")
    print("| Task | Figures | `newton.steel` | `by_pair` | `interleaved` |\n|---|---|---|---|---|")
    for label, verdict in theirs.items():
        names = ", ".join(name.removesuffix("_mm") for name in verdict["worst"])
        cells = [cell(one[label], verdict) for one in (theirs, *ours)]
        print("| " + " | ".join([label, names, *cells]) + " |")


if __name__ == "__main__":
    main()
