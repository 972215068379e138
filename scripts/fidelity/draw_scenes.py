"""Writes sweeps/fidelity.yaml: Steel's tutorial scenes, and random ones drawn from a seed.

    python3 scripts/fidelity/draw_scenes.py [SEED] > sweeps/fidelity.yaml

Metric names say how the figure is judged: `exact_...` comes from a single contact or from
joints, `settled_...` is a sag or a slip, and `stands` is 1 for a tower that is up or a box
that holds.
"""

import json
import math
import random
import re
import sys
from typing import Any

Json = dict[str, Any]

HEADING = """\
# `steel` beside the real Steel. Written by scripts/fidelity/draw_scenes.py with seed {seed}.
# Each world but the first starts a micrometre off, which shows how far a figure is left to chance.
set: {{control_hz: 30, sample_hz: 30, worlds: 8, jitter_xy: 1e-6, jitter_yaw: 1e-6,
      free_body_constraint_max: 2048}}
grid: {{solver: [steel, newton.steel]}}
gate: none
allow: [broken-coupling]  # A loop that opens is among the things compared.
variants:"""

TOWER_STANDS = {"kind": "expression", "body": "top", "value": "z > 0.9 * z0"}
HOLDS = {"stands": {"kind": "expression", "body": "box", "value": "settled_slip < 100"}}


def tutorial(label: str, scene: str, metrics: Json, **settings: float | str) -> Json:
    named = {name.replace("__", "."): value for name, value in settings.items()}
    return {"label": label, "scene": f"../scenes/{scene}.yaml", "set": named, "metrics": metrics}


def tutorials() -> list[Json]:
    def renamed(name: str, old: str, body: str) -> Json:
        return {name: {"kind": "expression", "body": body, "value": old}}

    stack = renamed("settled_sag", "sag_mm", "box.last") | {
        "stands": TOWER_STANDS | {"body": "box.last"}
    }
    stack["settled_sag"] |= {"reduce": "mean", "from": 2}
    slope = renamed("settled_slip", "slip_mm", "box") | HOLDS
    ball = {"exact_bounce": {"kind": "bounce", "rest_z": 0.06}}
    depth = {"exact_depth": {"kind": "sag"}}
    hop = {"exact_hop": {"kind": "hop", "rest_z": 0.05}}
    heavy = {"params__count": 5, "params__top_density": 20000}
    late = "contact_friction_position_iterations"
    return [
        tutorial("stack", "stack", stack),
        tutorial("stack-6", "stack", stack, iterations=6),
        tutorial("stack-6-relaxed", "stack", stack, iterations=6, relaxation=1.4),
        tutorial("stack-6-overrelaxed", "stack", stack, iterations=6, relaxation=1.8),
        tutorial("stack-6-cfm", "stack", stack, iterations=6, cfm=0.01),
        tutorial("mass-ratio", "stack", stack, **heavy),
        tutorial("mass-ratio-48", "stack", stack, iterations=48, **heavy),
        tutorial("slope-patch", "slope", slope),
        tutorial("slope-point", "slope", slope, friction_anchor_beta=0),
        tutorial("slope-late-4", "slope", slope, friction_anchor_beta=0, **{late: 4}),
        tutorial("slope-late-1", "slope", slope, friction_anchor_beta=0, **{late: 1}),
        tutorial("ball", "ball", ball),
        tutorial("ball-overrelaxed", "ball", ball, relaxation=1.8),
        tutorial("sphere-soft", "resting-sphere", depth, contact_regularization=0.5),
        tutorial("sphere-soft-cfm", "resting-sphere", depth, contact_regularization=0.5, cfm=1),
        tutorial("overlap", "overlap", hop),
        tutorial("overlap-0.8", "overlap", hop, baumgarte=0.8),
        tutorial("pile", "pile", {}),
        tutorial("pile-touching", "pile", {}, contact_friction_gap_max=0),
    ]


def jointed_tutorials() -> list[Json]:
    peak = {"exact_peak": {"kind": "joint_position", "unit": "deg", "reduce": "max"}}
    gap = {"exact_gap": {"kind": "loop_gap"}}
    error = {"exact_error": {"kind": "tracking_error", "unit": "deg", "from": 0.2}}
    held = {"exact_lift": {"kind": "hop", "body": "object", "reduce": "final"}}
    dip = {"exact_dip": {"kind": "sag", "body": "torso", "reduce": "max", "from": 1}}
    tip = {"exact_swing": {"kind": "drift", "body": "link.last", "reduce": "final"}}
    return [
        tutorial("saturated-drive", "saturated-drive", peak, drive_mode="augmented"),
        tutorial("saturated-drive-rows", "saturated-drive", peak, drive_mode="rows"),
        tutorial("four-bar", "four-bar", gap),
        tutorial("four-bar-2", "four-bar", gap, iterations=2),
        tutorial("four-bar-2-relaxed", "four-bar", gap, iterations=2, relaxation=1.6),
        tutorial("four-bar-eliminated", "four-bar", gap, enable_bilateral_preelimination=True),
        tutorial("arm", "arm", error),
        tutorial("arm-rows", "arm", error, drive_mode="rows", iterations=4),
        tutorial("chain", "chain", tip, duration=1),
        tutorial("gripper", "gripper", held, enable_joint_limits=True),
        tutorial("floating-base", "floating-base", dip),
    ]


class Dice(random.Random):
    def between(self, low: float, high: float) -> float:
        """Rounded, so that the file reads well."""
        return float(f"{self.uniform(low, high):.3g}")

    def options(self) -> Json:
        options: Json = {"iterations": self.choice([6, 8, 12, 12, 16, 24])}
        choices: dict[str, list[float]] = {
            "relaxation": [0.8, 1.2, 1.4],
            "substeps": [4, 6, 12, 16],
            "baumgarte": [0.1, 0.3],
            "velocity_iterations": [2],
            "contact_regularization": [0.02, 0.1],
        }
        for name, values in choices.items():
            if self.random() < 0.25:
                options[name] = self.choice(values)
        return options


def tower(dice: Dice) -> tuple[Json, Json]:
    size, lean = dice.between(0.03, 0.15), dice.choice([0.0, 0.0, 0.1, 0.2, 0.6])
    bodies: list[Json] = []
    height = x = 0.0
    for _ in range(dice.randint(3, 8)):
        half = [dice.between(0.8 * size, 1.3 * size) for _ in range(3)]
        x += lean * size * dice.uniform(0.2, 1)
        place = [round(x, 5), dice.between(-0.1 * size, 0.1 * size), round(height + half[2], 6)]
        turn = [0, 0, dice.between(-0.5, 0.5)]
        bodies.append(
            {"box": half, "position": place, "rpy": turn, "density": dice.between(400, 4000)}
        )
        height += 2 * half[2]
    bodies[-1] = {"name": "top"} | bodies[-1]
    sag = {"kind": "sag", "body": "top", "reduce": "mean", "from": 1.5}
    metrics = {"settled_sag": sag, "stands": TOWER_STANDS}
    material = {"mu": dice.between(0.4, 1)}
    return {
        "duration": 3,
        "material": material,
        "bodies": bodies,
        "metrics": metrics,
    }, dice.options()


def slope(dice: Dice) -> tuple[Json, Json]:
    mu, load = dice.between(0.2, 0.7), dice.choice([0.5, 0.8, 0.9, 0.95, 1.1, 1.3])
    tilt = round(math.atan(load * mu), 4)
    half = [dice.between(0.06, 0.15), dice.between(0.04, 0.15), dice.between(0.02, 0.05)]
    lift = 0.05 + half[2]
    place = [round(lift * math.sin(tilt), 7), 0, round(2 + lift * math.cos(tilt), 7)]
    ramp = {"type": "static", "box": [2.5, 0.5, 0.05], "position": [0, 0, 2], "rpy": [0, tilt, 0]}
    box: Json = {"name": "box", "box": half, "position": place, "rpy": [0, tilt, 0]}
    box["density"] = dice.between(200, 8000)
    options = dice.options()
    # With all its sweeps a box that holds slips by micrometres, which would test nothing.
    options["contact_friction_position_iterations"] = dice.choice([1, 2, 3, -1])
    if dice.random() < 0.7:
        options["friction_anchor_beta"] = 0
    metrics = {"settled_slip": {"kind": "slip"}} | HOLDS
    return {
        "duration": 1.5,
        "material": {"mu": mu},
        "bodies": [ramp, box],
        "metrics": metrics,
    }, options


def drop(dice: Dice) -> tuple[Json, Json]:
    radius = dice.between(0.02, 0.2)
    ball = {"sphere": radius, "position": [0, 0, round(radius + dice.between(0.2, 1.5), 4)]}
    motion = {
        "velocity": [dice.between(-1, 1), dice.between(-1, 1), 0],
        "angular_velocity": [dice.between(-10, 10) for _ in range(3)],
    }
    material = {"restitution": dice.between(0.3, 0.9), "mu": dice.between(0.1, 1)}
    material["density"] = dice.between(100, 8000)
    metrics = {
        "exact_bounce": {"kind": "bounce", "rest_z": radius},
        "exact_travel": {"kind": "drift"},
    }
    return {"material": material, "bodies": [ball | motion], "metrics": metrics}, dice.options()


def pile(dice: Dice) -> tuple[Json, Json]:
    size = dice.between(0.03, 0.08)
    half = [dice.between(0.9 * size, 1.2 * size), dice.between(0.9 * size, 1.2 * size), size]
    pitch, tumble = round(3.2 * size, 4), dice.between(0.02, 0.15)
    boxes = {
        "name": "box",
        "repeat": {"i": dice.randint(2, 3), "j": 2, "k": dice.randint(2, 3)},
        "box": half,
        "position": [f"{pitch} * i", f"{pitch} * j", f"{size} * (1.4 + 2.8 * k)"],
        "rpy": [f"{tumble} * (i - k)", f"{tumble} * j", "0.3 * k"],
        "density": f"{dice.between(300, 2000)} * (1 + k)",
    }
    rest = f"{size} * (2 * {boxes['repeat']['k']} - 1)"  # type: ignore[index]
    sag = {"kind": "sag", "body": "box.last", "rest_z": rest, "reduce": "mean", "from": 1.5}
    stands = {"kind": "expression", "body": "box.last", "value": f"z > 0.9 * {rest}"}
    material = {"mu": dice.between(0.4, 0.9), "gap": dice.choice([0.01, 0.03, 0.1])}
    metrics = {"settled_sag": sag, "stands": stands, "rows": {"kind": "rows"}}
    return {
        "duration": 2.5,
        "material": material,
        "bodies": [boxes],
        "metrics": metrics,
    }, dice.options()


def robot(dice: Dice) -> tuple[Json, Json]:
    """A chain of driven links, high above the ground, that runs into its limits."""
    bodies: list[Json] = []
    for index in range(dice.randint(2, 5)):
        joint: Json = {
            "type": dice.choice(["revolute", "revolute", "prismatic"]),
            "axis": [dice.between(-1, 1) for _ in range(3)],
            "parent": f"link{index - 1}" if index else "world",
            "parent_anchor": [0.1, 0, 0 if index else 5],
            "child_anchor": [-0.1, 0, 0],
            "limits": [dice.between(-0.5, -0.1), dice.between(0.1, 0.5)],
            "target": dice.between(-0.6, 0.6),
        }
        ranges = {"ke": (20, 400), "kd": (1, 10), "effort_limit": (10, 60), "armature": (0, 0.05)}
        joint |= {key: dice.between(*span) for key, span in ranges.items()}
        shape = {"box": [0.1, 0.02, 0.03], "mass": dice.between(0.2, 2), "collide": False}
        bodies.append({"name": f"link{index}"} | shape | {"joint": joint})
    metrics = {"exact_path": {"kind": "slip", "body": bodies[-1]["name"], "reduce": "mean"}}
    options = dice.options() | {"drive_mode": dice.choice(["augmented", "rows"])}
    return {"bodies": bodies, "metrics": metrics}, options | {"enable_joint_limits": True}


def flow(value: object) -> str:
    return re.sub(r'"([\w./-]+)"', r"\1", json.dumps(value))


def print_variant(variant: Json) -> None:
    print(f"  - label: {variant.pop('label')}")
    for key, value in variant.items():
        if key != "scene" or isinstance(value, str):
            print(f"    {key}: {flow(value)}")
            continue
        print("    scene:")
        for part, content in ({"ground": True} | value).items():
            items = (
                "".join(f"\n        - {flow(body)}" for body in content) if part == "bodies" else ""
            )
            print(f"      {part}:{items or ' ' + flow(content)}")


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    print(HEADING.format(seed=seed))
    for variant in tutorials() + jointed_tutorials():
        print_variant(variant)
    for draw, count in ((tower, 16), (slope, 10), (drop, 8), (pile, 6), (robot, 8)):
        for number in range(1, count + 1):
            label = f"{draw.__name__}-{number}"
            scene, options = draw(Dice(f"{seed} {label}"))
            print_variant({"label": label, "set": options, "scene": scene})


if __name__ == "__main__":
    main()
