"""Draws tasks of the kinds that users tune: towers, grasps, wheeled bases, arms and legged robots.

Each limit comes from a closed form. Every target and metric is an expression that Python reads as
steel-sweep does, so that a benchmark can steer and judge a task with none of our code.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from draw_scenes import Dice, Json


@dataclass
class Task:
    duration: float
    bodies: list[Json] = field(default_factory=list)
    robot: list[Json] = field(default_factory=list)  # Links, each after its parent.
    ground: bool = True
    material: Json = field(default_factory=dict)
    metrics: Json = field(default_factory=dict)
    limits: Json = field(default_factory=dict)

    def limit(self, name: str, body: str, value: str, most: float, **window: float | str) -> None:
        self.metrics[name] = {"kind": "expression", "body": body, "value": value, "reduce": "max"}
        self.metrics[name] |= window
        self.limits[name] = {"max": most}

    def scene(self) -> Json:
        return {
            "duration": self.duration,
            "ground": self.ground,
            "material": self.material,
            "bodies": self.robot + self.bodies,
            "metrics": self.metrics,
        }


def rounded(*numbers: float) -> list[float]:
    return [round(number, 6) + 0.0 for number in numbers]


def prism(sides: int, half: list[float], taper: float = 1) -> list[list[float]]:
    """The corners of a prism along z, whose top is `taper` times as wide as its foot."""
    turns = [2 * math.pi * (corner + 0.5) / sides for corner in range(sides)]
    return [
        rounded(scale * half[0] * math.cos(turn), scale * half[1] * math.sin(turn), z)
        for scale, z in ((1, -half[2]), (taper, half[2]))
        for turn in turns
    ]


def solid(dice: Dice, kind: str, half: list[float]) -> Json:
    if kind == "hull":
        return {"hull": prism(dice.choice([4, 8, 12]), half, dice.choice([1, 1, 0.9]))}
    return {kind: {"box": half, "cylinder": [half[0], half[2]], "sphere": half[2]}[kind]}


def floor(dice: Dice, task: Task, kinds: list[str]) -> None:
    """Makes the level z = 0 of the ground, of one slab, of flush tiles or of triangles."""
    kind = dice.choice(kinds)
    task.ground = kind == "ground"
    static: Json = {"name": "floor", "type": "static"}
    if kind == "slab":
        task.bodies.append(static | {"box": [3, 3, 0.1], "position": [0, 0, -0.1]})
    if kind == "tiles":
        static |= {"repeat": {"i": 2}, "position": ["3 * i - 1.1", 0, -0.1]}
        task.bodies.append(static | {"box": [1.5, 1.5, 0.1]})
    if kind == "mesh":
        corners = [[x, y, 0] for x in (-2, 0.4, 3) for y in (-2.5, 2)]
        triangles = [[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]
        task.bodies.append(static | {"mesh": {"vertices": corners, "triangles": triangles}})


def tower(dice: Dice) -> Task:
    task = Task(2, material={"mu": dice.between(0.4, 1)})
    size, count, height = dice.between(0.04, 0.1), dice.randint(3, 6), 0.0
    kinds = dice.choice([["box"], ["cylinder"], ["hull"], ["box", "cylinder", "hull"]])
    for level in range(count):
        half = [dice.between(size, 1.4 * size) for _ in range(2)] + [dice.between(0.5 * size, size)]
        aside = [dice.between(-0.1 * size, 0.1 * size) for _ in range(2)]
        is_top = level == count - 1
        task.bodies.append(
            {"name": "top" if is_top else f"level{level}"}
            | solid(dice, dice.choice(kinds), half)
            | {"position": rounded(*aside, height + half[2]), "rpy": [0, 0, dice.between(-1, 1)]}
            | {"density": dice.between(1000, 10000 if is_top else 2000)}
        )
        height += 2 * half[2]
    task.limit("sag_mm", "top", "1000 * abs(z - z0)", dice.choice([0.5, 1, 2]), **{"from": 1})
    task.limit("drift_mm", "top", "1000 * hypot(x - x0, y - y0)", dice.choice([3, 10]))
    return task


def link(name: str, shape: Json, mass: float, **joint: object) -> Json:
    return {"name": name, "shapes": [shape], "mass": mass, "joint": joint}


def grasp(dice: Dice) -> Task:
    """Two fingers close on an object, lift it by 0.1 m and shake it sideways."""
    mu, mass, size = dice.between(0.5, 1), dice.between(0.1, 1), dice.between(0.02, 0.04)
    task = Task(2.5, material={"mu": mu})
    grip = round(dice.between(3, 6) * mass * 9.81 / (2 * mu), 2)
    shape = solid(dice, dice.choice(["box", "cylinder", "sphere", "hull"]), [size, size, size])
    task.bodies.append({"name": "object", "position": [0, 0, size], "mass": mass} | shape)
    pad: Json = dice.choice(
        [{"box": [0.006, 0.015, size]}, {"hull": prism(8, [0.006, 0.015, size])}]
    )
    stiff: Json = {"type": "prismatic", "ke": 1e5, "kd": 1000}
    shake = f"{dice.between(0.005, 0.02)} * (1 - cos(4 * pi * min(max(t - 1.2, 0), 1)))"
    lift = "0.05 * (1 - cos(2 * pi * min(max(t - 0.5, 0), 0.5)))"
    place, overhead = rounded(0, 0, 4 * size), {"sphere": 0.005, "position": [0, 0, 0.2]}
    task.robot = [
        link("slide", overhead, 0.5, **stiff, axis="y", parent_anchor=place, target=shake),
        link("hand", {"sphere": 0.005}, 0.5, **stiff, axis="z", parent="slide", target=lift),
    ]
    for name, side in (("left", -1), ("right", 1)):
        # The drive presses with `grip` once it has closed the 5 mm to the object.
        drive = {"ke": round(grip / 0.02, 1), "kd": 20, "target": "0.025 * min(t / 0.3, 1)"}
        anchor = rounded(side * (size + 0.011), 0, -2.7 * size)
        joint = {"type": "prismatic", "axis": [-side, 0, 0], "parent": "hand"}
        task.robot.append(link(name, pad, 0.1, **joint, parent_anchor=anchor, **drive))
    most = dice.choice([1, 2, 4])
    task.limit("slip_mm", "object", "1000 * abs(z - z0 - 0.1)", most, **{"from": 1.2})
    return task


def wheeled(dice: Dice) -> Task:
    """A skid steer that drives straight, or turns in place."""
    task = Task(3, material={"mu": dice.between(0.5, 1), "gap": dice.choice([0.01, 0.1])})
    radius, width = dice.between(0.06, 0.12), dice.between(0.015, 0.04)
    base, track, speed = dice.between(0.14, 0.2), dice.between(0.22, 0.3), dice.between(3, 6)
    turns = dice.random() < 0.5
    floor(dice, task, ["ground", "ground", "slab"] + ([] if turns else ["mesh", "tiles"]))
    chassis = solid(dice, dice.choice(["box", "hull"]), rounded(base, track - 0.06, 0.03))
    task.robot = [
        {"name": "chassis", "shapes": [chassis], "mass": dice.between(5, 25)}
        | {"position": [0, 0, radius]}
    ]
    wheel = {"cylinder": [radius, width], "rpy": [math.pi / 2, 0, 0]}
    for number, (x, y) in enumerate([(1, 1), (1, -1), (-1, 1), (-1, -1)]):
        drive = {"kd": 200, "target_velocity": f"{-y * 2 if turns else speed} * min(t, 1)"}
        joint = {"type": "revolute", "axis": "y", "parent": "chassis"}
        anchor = [x * base, y * track, 0]
        task.robot.append(link(f"wheel{number}", wheel, 1, **joint, parent_anchor=anchor, **drive))
    travel = 0 if turns else round(2.5 * radius * speed, 5)
    miss = f"1000 * hypot(x - x0 - {travel}, y - y0)"
    task.limit("miss_mm", "chassis", miss, dice.choice([10, 20]), reduce="final")
    task.limit("bump_mm", "chassis", "1000 * abs(z - z0)", dice.choice([0.5, 1]))
    return task


def arm(dice: Dice) -> Task:
    """An arm swings a tray about its base, and the load on the tray has to ride along."""
    task = Task(2, material={"mu": dice.between(0.6, 1), "gap": dice.choice([0.01, 0.1])})
    bone, size, swing = dice.between(0.15, 0.25), dice.between(0.02, 0.04), dice.between(0.2, 0.4)
    kind = dice.choice(["box", "hull"])
    beam = solid(dice, kind, rounded(0.4 * bone, 0.02, 0.02)) | {"position": [bone / 2, 0, 0]}
    tray = solid(dice, kind, [0.08, 0.08, 0.005]) | {"position": [0.08, 0, 0]}
    stiff: Json = {"type": "revolute", "ke": 2e4, "kd": 100, "limits": [-2, 2]}
    angle, tip = f"{swing} * (1 - cos(pi * t))", [bone, 0, 0]
    post = {"cylinder": [0.01, 0.01]}
    task.robot = [
        link("turret", post, 1, **stiff, axis="z", parent_anchor=[0, 0, 0.5], target=angle),
        link("upper", beam, dice.between(0.5, 2), **stiff, axis="y", parent="turret"),
        link("lower", beam, 0.5, **stiff, axis="y", parent="upper", parent_anchor=tip),
        link("tray", tray, 0.2, **stiff, axis="x", parent="lower", parent_anchor=tip),
    ]
    reach, shape = round(2 * bone + 0.08, 5), dice.choice(["box", "cylinder", "hull"])
    task.bodies.append(
        {"name": "load", "position": rounded(reach, 0, 0.505 + size), "mass": dice.between(0.2, 2)}
        | solid(dice, shape, [size, size, size])
    )
    miss = f"1000 * hypot(x - {reach} * cos({angle}), y - {reach} * sin({angle}))"
    task.limit("miss_mm", "load", miss, dice.choice([6, 10]))
    task.limit("sag_mm", "load", "1000 * abs(z - z0)", dice.choice([1.5, 3]), **{"from": 0.5})
    return task


def legged(dice: Dice) -> Task:
    """A quadruped squats on planted feet, or trots on the spot."""
    task = Task(2, material={"mu": dice.between(0.6, 1), "gap": dice.choice([0.01, 0.1])})
    bone, bend, toe = dice.between(0.15, 0.22), dice.between(0.6, 0.8), 0.02
    trots, hertz, depth = dice.random() < 0.5, dice.choice([2, 2.5]), dice.between(0.1, 0.2)
    floor(dice, task, ["ground", "ground", "slab", "mesh"])
    trunk = solid(dice, dice.choice(["box", "hull"]), [0.2, 0.07, 0.04])
    height = 2 * bone * math.cos(bend) + toe
    task.robot = [
        {"name": "trunk", "shapes": [trunk], "mass": dice.between(4, 10)}
        | {"position": rounded(0, 0, height)}
    ]
    thigh = solid(dice, dice.choice(["cylinder", "hull"]), rounded(0.015, 0.015, 0.3 * bone))
    feet: list[Json] = [{"sphere": toe}, {"cylinder": [toe, 0.01], "rpy": [math.pi / 2, 0, 0]}]
    foot = dice.choice(feet)
    thigh["position"], foot["position"] = [0, 0, -bone / 2], [0, 0, -bone]
    motor: Json = {"type": "revolute", "axis": "y", "ke": dice.between(150, 400), "kd": 4}
    motor |= {"effort_limit": 40, "limits": [-2.6, 2.6]}
    for leg, (x, y) in enumerate([(1, 1), (1, -1), (-1, 1), (-1, -1)]):
        step = f"max({x * y} * sin({2 * hertz} * pi * t), 0)^2"
        fold = f"({bend} + {depth} * {step if trots else '(1 - cos(2 * pi * t))'})"
        hip = {"parent": "trunk", "parent_anchor": [0.19 * x, 0.12 * y, 0], "q": bend}
        knee = {"parent": f"thigh{leg}", "parent_anchor": [0, 0, -bone], "q": -2 * bend}
        task.robot += [
            link(f"thigh{leg}", thigh, 0.8, **motor, **hip, target=fold),
            link(f"shin{leg}", foot, 0.2, **motor, **knee, target=f"-2 * {fold}"),
        ]
    stray = dice.choice([120, 150] if trots else [15, 25])
    task.limit("stray_mm", "trunk", "1000 * hypot(x - x0, y - y0)", stray)
    # The foot is at (0, 0, -bone) in its shin's frame.
    sink = f"1000 * ({toe} - z + {bone} * (1 - 2 * (qx^2 + qy^2)))"
    task.limit("sink_mm", "shin0", sink, dice.choice([0.2, 0.5, 1]))
    return task


def seam(dice: Dice) -> Task:
    """A body slides without friction from one half of a flat floor on to the other."""
    task = Task(0.6, material={"mu": 0, "gap": dice.choice([0, 0.01, 0.1, 0.1])})
    floor(dice, task, ["tiles", "tiles", "mesh"])
    size, speed = dice.between(0.05, 0.15), dice.between(1.5, 4)
    shape = solid(dice, dice.choice(["box", "sphere", "cylinder", "hull"]), [size, size, size])
    task.bodies.append(
        {"name": "puck", "position": [0, 0, size], "velocity": [speed, 0, 0]} | shape
    )
    task.limit("hop_mm", "puck", "1000 * abs(z - z0)", 1)
    return task


KINDS: list[Callable[[Dice], Task]] = [tower, grasp, wheeled, arm, legged]
