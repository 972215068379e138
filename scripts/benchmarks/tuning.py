"""Prints `tune` beside an exhaustive search. Arguments: the program, and a scratch folder."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

# Trying all of the usual knobs would take the better part of an hour.
FEWER_KNOBS = """
search: {substeps: [1, 2, 4, 8, 12, 16], iterations: [1, 2, 4, 8, 16, 32, 48],
         relaxation: [1, 1.4], nesterov_momentum: [false, true]}
"""


def tune(sweep: Path, *flags: str) -> Any:
    command = [sys.argv[1], "tune", str(sweep), "--format", "json", "--out", sys.argv[2]]
    command += ["--no-confirm", *flags]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def row_for(sweep: Path) -> list[str]:
    text = sweep.read_text().replace("../../", f"{Path.cwd()}/")
    fewer = Path(sys.argv[2]) / sweep.name
    fewer.write_text(text if "search:" in text else text + FEWER_KNOBS)
    first, again, whole = tune(fewer), tune(fewer, "--no-cost"), tune(fewer, "--exhaustive")
    winner = first["winner"]
    times = {entrant["label"]: entrant["measured_cost"] for entrant in whole["finalists"]}
    return [
        sweep.stem,
        f"{tune(sweep)['wall_s']:.1f}",
        winner["label"].replace("nesterov_momentum=false", "").replace("relaxation=1 ", ""),
        f"{first['tried']} of {first['candidates']}",
        f"{first['wall_s']:.1f}",
        f"{whole['wall_s']:.1f}",
        f"{winner['modelled_cost'] / whole['winner']['modelled_cost']:.2f}",
        f"{times[winner['label']] / min(times.values()):.2f}",
        "yes" if again["winner"]["label"] == winner["label"] else "NO",
    ]


print(
    "| Sweep | As it is, s | Winner | Tried | s | Exhaustive, s | Modelled | Measured | Repeats |"
)
print("|---|---:|---|---:|---:|---:|---:|---:|---|")
for path in sorted(Path("sweeps/tune").glob("*.yaml")):
    if path.stem != "solvers":  # Its search is over the usual knobs of several.
        print(f"| {' | '.join(row_for(path))} |")
