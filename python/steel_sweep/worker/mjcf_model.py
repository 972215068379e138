"""A compiled MJCF model, with its names, its lines, and the list of what a scene leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from engine import Json, Numbers

MOST_NAMED = 12
CONTACT_TUNING = "the solref, solimp, margin and priority of geoms"
MOCAP_MOTION = "the motion of mocap bodies, which are static here"
# These only observe, tune MuJoCo's own solver, or wait for a program to move them.
HARMLESS = {"sensors", CONTACT_TUNING, MOCAP_MOTION}


def listed(numbers: Iterable[Any]) -> list[float]:
    return [float(number) + 0.0 for number in numbers]


def where(flags: Any) -> list[int]:
    return [int(index) for index in np.flatnonzero(flags)]


def rotate(quat: Any, vector: Any) -> Numbers:
    result = np.zeros(3)
    mujoco.mju_rotVecQuat(result, np.array(vector, float), np.array(quat, float))
    return result


def multiply(first: Any, second: Any) -> Numbers:
    result = np.zeros(4)
    mujoco.mju_mulQuat(result, np.array(first, float), np.array(second, float))
    return result


def placed(position: Any, quat: Any, pos_key: str = "position", quat_key: str = "quat") -> Json:
    """MuJoCo's quaternions start with w."""
    position = np.round(position, 14)
    keys: Json = {pos_key: listed(position)} if position.any() else {}
    return keys | {quat_key: listed([*quat[1:], quat[0]])}


class Compiled:
    def __init__(self, path: str, repair: bool) -> None:
        self.spec = mujoco.MjSpec.from_file(path)
        self.left_out: dict[str, list[str]] = {}
        self.remarks: list[str] = []
        try:
            self.model = self.spec.compile()
        except ValueError as error:
            if not repair or "inertia" not in str(error):
                raise
            self.remarks.append(
                "repaired, with balanceinertia, boundmass and boundinertia: "
                + " ".join(str(error).split())
            )
            self.spec.compiler.balanceinertia = True
            self.spec.compiler.boundmass = max(self.spec.compiler.boundmass, 1e-6)
            self.spec.compiler.boundinertia = max(self.spec.compiler.boundinertia, 1e-12)
            self.model = self.spec.compile()
        self.data = mujoco.MjData(self.model)
        self.elements: dict[str, dict[int, Any]] = {}
        self.body_names = [
            self.model.body(body).name or f"body{body}" for body in range(self.model.nbody)
        ]
        self.body_names[0] = "scenery"
        while self.body_names[0] in self.body_names[1:]:
            self.body_names[0] += "_"
        self.list_the_rest()

    def start_at(self, keyframes: list[str], chosen: str) -> None:
        if chosen:
            mujoco.mj_resetDataKeyframe(self.model, self.data, keyframes.index(chosen))
        elif keyframes:
            self.remarks.append(f"it starts at qpos0; `keyframe` can choose {', '.join(keyframes)}")
        mujoco.mj_kinematics(self.model, self.data)

    def element(self, kind: str, index: int) -> Any:
        if kind not in self.elements:
            self.elements[kind] = {one.id: one for one in getattr(self.spec, kind)}
        return self.elements[kind].get(index)

    def line_of(self, kind: str, index: int) -> int:
        found = re.search(r"line (\d+)", getattr(self.element(kind, index), "info", ""))
        return int(found[1]) if found else 0

    def leave_out(self, what: str, kind: str, index: int) -> None:
        name, line = getattr(self.element(kind, index), "name", ""), self.line_of(kind, index)
        place = " ".join([f"`{name}`"] * bool(name) + [f"on line {line}"] * bool(line))
        if (place := place or f"number {index}") not in self.left_out.setdefault(what, []):
            self.left_out[what].append(place)

    def list_the_rest(self) -> None:
        model = self.model
        counts = {"tendons": model.ntendon, "sensors": model.nsensor, "flexes": model.nflex}
        for kind, count in (counts | {"pairs": model.npair, "plugins": model.nplugin}).items():
            for index in range(count):
                self.leave_out("contact pairs" if kind == "pairs" else kind, kind, index)
        for body in where(model.body_gravcomp):
            self.leave_out("gravity compensation", "bodies", body)
        is_tuned = (model.geom_solref != [0.02, 1]).any(axis=1) | (model.geom_margin != 0)
        is_tuned |= (model.geom_solimp[:, :3] != [0.9, 0.95, 0.001]).any(axis=1)
        for geom in filter(self.collides, where(is_tuned | (model.geom_priority != 0))):
            self.leave_out(CONTACT_TUNING, "geoms", geom)
        if model.opt.density or model.opt.viscosity:
            self.left_out["the fluid"] = ["in <option>"]

    def collides(self, geom: int) -> bool:
        is_off = self.model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        return not is_off and bool(
            self.model.geom_contype[geom] | self.model.geom_conaffinity[geom]
        )

    def is_static(self, body: int) -> bool:
        while body != 0 and self.model.body_jntnum[body] == 0:
            body = self.model.body_parentid[body]
        return body == 0

    def is_free(self, body: int) -> bool:
        first = self.model.body_jntadr[body]
        return bool(first >= 0 and self.model.jnt_type[first] == mujoco.mjtJoint.mjJNT_FREE)

    def carries_joints(self, root: int) -> bool:
        return bool(np.count_nonzero(self.model.body_rootid[self.model.jnt_bodyid] == root) > 1)

    def notes(self) -> list[str]:
        return self.remarks + [self.describe(what) for what in self.left_out if what in HARMLESS]

    def dropped(self) -> list[str]:
        """What is left out although the motion depends on it."""
        return [self.describe(what) for what in self.left_out if what not in HARMLESS]

    def describe(self, what: str) -> str:
        places = self.left_out[what]
        more = f" and {len(places) - MOST_NAMED} more" if len(places) > MOST_NAMED else ""
        return f"left out {what}: {', '.join(places[:MOST_NAMED])}{more}"
