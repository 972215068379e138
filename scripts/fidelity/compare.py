"""Runs a fidelity sweep, and prints our figures beside the real Steel's as Markdown.

    python3 scripts/fidelity/compare.py PROGRAM SWEEP REFERENCE [--record]

`--record` first runs `newton.steel` and writes its figures to REFERENCE.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Figure = list[float]  # The mean, least and greatest over the worlds.

ORDERS = ("by_pair", "interleaved")
# By the first word of a metric's name: the share by which ours may miss, and the least miss that
# counts. Float32 cannot tell positions a micrometre apart.
AIMS = {"exact": (0.01, 0.001), "settled": (0.15, 0.01), "rows": (0.15, 0.0), "stands": (0.0, 0.0)}
TITLES = {
    "exact": "Single contacts and joints, within 1%",
    "settled": "Settled sag and slip, within 15% or 0.01 mm",
    "stands": "The same verdict: stands or falls, holds or slides",
    "rows": "Most rows, within 15%",
}


def kind_of(metric: str) -> str:
    return metric.partition("_")[0]


def run_sweep(program: str, sweep: str, *settings: str) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        command = [program, sweep, "--format=json", "--record=none", f"--out={folder}"]
        command += [f"--set={setting}" for setting in settings]
        results: Json = json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        )
    return results


def run(program: str, sweep: str, *settings: str) -> Json:
    results = run_sweep(program, sweep, *settings)
    for one in results["runs"]:
        if one["status"] != "ok":
            sys.exit(f"{one['label']} with {settings}: {one['message']}")
    return results


def figures_of(results: Json) -> dict[str, dict[str, Figure]]:
    return {
        one["label"]: {
            name: [
                float(f"{one[key][name]:.6g}") for key in ("metrics", "metrics_min", "metrics_max")
            ]
            for name in one["metrics"]
            if kind_of(name) in AIMS
        }
        for one in results["runs"]
    }


def record(program: str, sweep: str, path: Path) -> None:
    results = run(program, sweep, "solver=newton.steel")
    heading = {
        "command": "scripts/record-fidelity",
        "engine": results["runs"][0]["engine"],
        "processor": results["machine"]["device"],
        "figure": "mean, least and greatest over the worlds",
    }
    lines = [f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in heading.items()]
    runs = [
        f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in figures_of(results).items()
    ]
    path.write_text("{\n" + "".join(lines) + ' "runs": {\n' + ",\n".join(runs) + "\n }\n}\n")


def meets_aim(metric: str, theirs: float, ours: float) -> bool:
    if metric == "stands":
        return (theirs >= 0.5) == (ours >= 0.5)
    share, least = AIMS[kind_of(metric)]
    return abs(ours - theirs) <= max(share * abs(theirs), least)


def cell(metric: str, figure: Figure) -> str:
    mean, low, high = figure
    if metric == "stands":
        return {0.0: "no", 1.0: "yes"}.get(mean, f"{mean:.0%} of worlds")
    scattered = high - low > max(0.1 * abs(mean), AIMS[kind_of(metric)][1])
    return f"{mean:.4g}" + (f" [{low:.3g}, {high:.3g}]" if scattered else "")


def print_tables(reference: Json, ours: dict[str, dict[str, dict[str, Figure]]]) -> None:
    rows = []
    counts: Counter[tuple[str, str]] = Counter()
    for label, figures in reference["runs"].items():
        for metric, theirs in figures.items():
            if metric == "settled_sag" and figures["stands"][0] < 1:
                continue  # A fallen tower has no sag to speak of.
            counts[kind_of(metric), "all"] += 1
            cells = [label, metric.split("_", 1)[-1], cell(metric, theirs)]
            for order in ORDERS:
                figure = ours[order][label][metric]
                met = meets_aim(metric, theirs[0], figure[0])
                counts[kind_of(metric), order] += met
                cells.append(cell(metric, figure) if met else f"**{cell(metric, figure)}**")
            rows.append(f"| {' | '.join(cells)} |")
    versions = ", ".join(" ".join(item) for item in reference["engine"]["versions"].items())
    print(f"Recorded with {versions}, on the device `{reference['engine']['device']}`.\n")
    print("| Aim | Figures | Met with `by_pair` | Met with `interleaved` |\n|---|---|---|---|")
    for kind, title in TITLES.items():
        print(f"| {title} | {' | '.join(str(counts[kind, key]) for key in ('all', *ORDERS))} |")
    print("\nLengths are in mm and angles in degrees. A figure is the mean over the worlds,")
    print("with their range if it is over a tenth of that. Misses are in bold.\n")
    print("| Scene | Figure | `newton.steel` | `by_pair` | `interleaved` |\n|---|---|---|---|---|")
    print("\n".join(rows))


def main() -> None:
    program, sweep, reference = sys.argv[1:4]
    if "--record" in sys.argv:
        record(program, sweep, Path(reference))
    ours = {
        order: figures_of(run(program, sweep, "solver=steel", f"contact_order={order}"))
        for order in ORDERS
    }
    print_tables(json.loads(Path(reference).read_text()), ours)


if __name__ == "__main__":
    main()
