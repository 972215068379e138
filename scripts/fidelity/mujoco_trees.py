"""Draws random trees, and prints each as a scene beside MuJoCo's dynamics for it, as JSON.

The MJCF is written here, and not by the program, so that the two share no code. Only axes that have
a coordinate are listed: a ball's and a floating root's are measured differently in each engine.
"""

import json
import random
from typing import Any

import mujoco
import numpy as np

Json = dict[str, Any]

TREE_COUNT = 12


class Dice(random.Random):
    def number(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 3)

    def vector(self, size: float) -> list[float]:
        return [self.number(-size, size) for _ in range(3)]

    def axis(self, kind: str, direction: list[float]) -> Json:
        motion = {"q": self.number(-1, 1), "qd": self.number(-3, 3)}
        return {"type": kind, "axis": direction, "armature": self.number(0, 0.02)} | motion


def draw_joint(dice: Dice, with_balls: bool) -> Json:
    kind = dice.choice(["revolute", "revolute", "prismatic", "d6", "fixed"] + ["ball"] * with_balls)
    if kind == "d6":
        slide, *turns = dice.sample([[1.0, 0, 0], [0, 1.0, 0], [0, 0, 1.0]], 3)
        axes = [dice.axis("prismatic", slide)] + [dice.axis("revolute", turn) for turn in turns]
        return {"type": kind, "axes": axes}
    if kind == "ball":
        return {"type": kind, "qd": dice.vector(3)}
    return {"type": kind} if kind == "fixed" else dice.axis(kind, dice.vector(1))


def draw_bodies(seed: int) -> list[Json]:
    dice = Dice(seed)
    bodies: list[Json] = []
    for index in range(dice.randint(3, 7)):
        shape = {"box": [dice.number(0.03, 0.2) for _ in range(3)], "position": dice.vector(0.1)}
        shape["rpy"] = dice.vector(3)
        body: Json = {"name": f"b{index}", "mass": dice.number(0.2, 5), "shapes": [shape]}
        if index > 0 or seed % 3 != 2:
            joint = draw_joint(dice, seed % 3 != 0)
            parent = f"b{dice.randint(max(index - 3, 0), index - 1)}" if index else "world"
            frame = {"parent_anchor": dice.vector(0.3), "parent_rpy": dice.vector(3)}
            body["joint"] = joint | frame | {"parent": parent, "child_anchor": dice.vector(0.2)}
        else:
            body["angular_velocity"] = dice.vector(3)
        bodies.append(body)
    return bodies


def axes_of(joint: Json) -> list[Json]:
    return list(joint.get("axes", [joint] if "axis" in joint else []))


def spaced(numbers: list[float]) -> str:
    return " ".join(map(str, numbers))


def to_mjcf(bodies: list[Json], parent: str = "world") -> str:
    """Each link is a frame at its joint, and its box lies at minus the child anchor from there."""
    text = ""
    for body in bodies:
        joint = body.get("joint", {"type": "free", "parent": "world"})
        if joint["parent"] != parent:
            continue
        origin = -np.array(joint.get("child_anchor", [0, 0, 0]))
        place = spaced(joint.get("parent_anchor", [0, 0, 0]))
        text += f'<body pos="{place}" euler="{spaced(joint.get("parent_rpy", [0, 0, 0]))}">'
        if joint["type"] in ("free", "ball"):
            text += f'<joint name="{body["name"]}" type="{joint["type"]}"/>'
        for number, axis in enumerate(axes_of(joint)):
            text += f'<joint name="{body["name"]}.{number}" axis="{spaced(axis["axis"])}" '
            kind = "hinge" if axis["type"] == "revolute" else "slide"
            text += f'type="{kind}" armature="{axis["armature"]}"/>'
        shape = body["shapes"][0]
        text += f'<frame pos="{spaced(origin.tolist())}"><geom type="box" mass="{body["mass"]}" '
        text += f'size="{spaced(shape["box"])}" pos="{spaced(shape["position"])}" '
        text += f'euler="{spaced(shape["rpy"])}"/>{to_mjcf(bodies, body["name"])}</frame></body>'
    return text


def dynamics_of(bodies: list[Json]) -> Json:
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><compiler angle="radian" eulerseq="XYZ"/><option><flag contact="disable"/>'
        f"</option><worldbody>{to_mjcf(bodies)}</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    names, places = [], []
    for body in bodies:
        joint = body.get("joint", {"type": "free"})
        if joint["type"] in ("free", "ball"):
            data.joint(body["name"]).qvel[-3:] = joint.get("qd", body.get("angular_velocity"))
        for number, axis in enumerate(axes_of(joint)):
            state = data.joint(f"{body['name']}.{number}")
            state.qpos[0], state.qvel[0] = axis["q"], axis["qd"]
            names.append([body["name"], number])
            places.append(model.jnt_dofadr[state.id])
    mujoco.mj_forward(model, data)
    mass = np.zeros((model.nv, model.nv))
    for row, unit in zip(mass, np.eye(model.nv), strict=True):
        mujoco.mj_mulM(model, data, row, unit)
    rounded = np.vectorize(lambda value: float(f"{value:.8g}"))
    return {
        "axes": names,
        "mass": rounded(mass[np.ix_(places, places)]).tolist(),
        "bias": rounded(data.qfrc_bias[places]).tolist(),
        "acceleration": rounded(data.qacc[places]).tolist(),
    }


def main() -> None:
    trees = [draw_bodies(seed) for seed in range(TREE_COUNT)]
    lines = [json.dumps({"bodies": bodies} | dynamics_of(bodies)) for bodies in trees]
    print(f'{{"command": "scripts/record-fidelity", "mujoco": "{mujoco.__version__}", "trees": [')
    print(",\n".join(lines) + "\n]}")


if __name__ == "__main__":
    main()
