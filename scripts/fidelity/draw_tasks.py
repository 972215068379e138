"""Writes sweeps/fidelity-tasks.yaml: the tasks of tasks.py, each under settings drawn with it.

python3 scripts/fidelity/draw_tasks.py [SEED] > sweeps/fidelity-tasks.yaml
"""

import sys

from draw_scenes import Dice, print_variant
from tasks import KINDS, seam

HEADING = """\
# The verdicts of `steel` beside the real Steel's, on curved shapes, meshes and robots in motion.
# Written by scripts/fidelity/draw_tasks.py with seed {seed}.
set: {{worlds: 4, jitter_xy: 1e-4, jitter_yaw: 1e-3}}
grid: {{solver: [steel, newton.steel]}}
gate: none
variants:"""
TASKS_OF_A_KIND = 8


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    print(HEADING.format(seed=seed))
    for draw in [*KINDS, seam]:
        for number in range(1, TASKS_OF_A_KIND + 1):
            label = f"{draw.__name__}-{number}"
            dice = Dice(f"{seed} {label}")
            task = draw(dice)
            options = {"substeps": dice.choice([2, 4, 8]), "iterations": dice.choice([4, 12, 32])}
            print_variant(
                {"label": label, "set": options, "limits": task.limits, "scene": task.scene()}
            )


if __name__ == "__main__":
    main()
