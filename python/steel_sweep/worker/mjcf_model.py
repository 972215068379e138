"""A compiled MJCF model, with its names, its lines, and the list of what a scene leaves out."""

from __future__ import annotations

import copy
import re
from typing import Any

import mujoco
import numpy as np

from engine import Json, Numbers
from imports import Omissions, RefusalError, listed
from mjcf_load import load

# For each of MuJoCo's flags, the arrays whose zeros have the same effect.
ZEROED_BY_FLAG = {
    "CONTACT": "geom_contype geom_conaffinity",
    "EQUALITY": "eq_active0",
    "FRICTIONLOSS": "dof_frictionloss tendon_frictionloss",
    "LIMIT": "jnt_limited tendon_limited",
    "SPRING": "jnt_stiffness jnt_stiffnesspoly tendon_stiffness tendon_stiffnesspoly",
    "DAMPER": "dof_damping dof_dampingpoly tendon_damping tendon_dampingpoly "
    "actuator_damping actuator_dampingpoly",
    "CLAMPCTRL": "actuator_ctrllimited",
}
CONSTRAINT_FLAGS = {"CONTACT", "EQUALITY", "FRICTIONLOSS", "LIMIT"}
DEFAULT_SOFTNESS = {"solref": [0.02, 1], "solimp": [0.9, 0.95, 0.001, 0.5, 2]}


def rotate(quat: Any, vector: Any) -> Numbers:
    result = np.zeros(3)
    mujoco.mju_rotVecQuat(result, np.array(vector, float), np.array(quat, float))
    return result


def multiply(first: Any, second: Any) -> Numbers:
    result = np.zeros(4)
    mujoco.mju_mulQuat(result, np.array(first, float), np.array(second, float))
    return result


def softness(solref: Any, solimp: Any, suffix: str = "") -> Json:
    """Those of the two that are not MuJoCo's defaults, which also stand in for a mixed `solref`."""
    keys = {"solref": listed(solref), "solimp": listed(np.maximum(solimp, 0))}
    if (solref[0] > 0) != (solref[1] > 0):
        del keys["solref"]
    return {key + suffix: value for key, value in keys.items() if value != DEFAULT_SOFTNESS[key]}


def placed(position: Any, quat: Any, pos_key: str = "position", quat_key: str = "quat") -> Json:
    """MuJoCo's quaternions start with w."""
    position = np.round(position, 14)
    keys: Json = {pos_key: listed(position)} if position.any() else {}
    return keys | {quat_key: listed([*quat[1:], quat[0]])}


def unique_names(own: list[str], stem: str) -> list[str]:
    """An element without a name is called after its kind and its number."""
    names, taken = [], set(own)
    for index, given in enumerate(own):
        name = given or f"{stem}{index}"
        while not given and name in taken:
            name += "_"
        names.append(name)
    return names


class Compiled:
    """`model` is a copy in which the flags that disable things have taken effect."""

    def __init__(self, request: Json) -> None:
        self.loaded = load(request["path"], request["repair"])
        self.spec, self.model = self.loaded.spec, copy.copy(self.loaded.model)
        self.remarks = self.loaded.remarks
        self.dropped, self.harmless = Omissions(), Omissions()
        self.elements: dict[str, dict[Any, Any]] = {}
        self.body_names = self.names_of("body")
        self.body_names[0] = "scenery"
        while self.body_names[0] in self.body_names[1:]:
            self.body_names[0] += "_"
        self.named_statics: set[int] = set()  # Static bodies that other parts of the scene name.
        self.paired = (
            set() if self.is_off("CONTACT") else {*self.model.pair_geom1, *self.model.pair_geom2}
        )
        self.data = mujoco.MjData(self.model)
        self.start_at(request["keyframe"])
        for flag, arrays in ZEROED_BY_FLAG.items():
            for name in arrays.split() if self.is_off(flag) else []:
                getattr(self.model, name)[:] = 0
        # Together, these two flags switch off every passive force.
        if self.is_off("SPRING") and self.is_off("DAMPER"):
            self.model.body_gravcomp[:] = self.model.opt.density = self.model.opt.viscosity = 0

    def is_off(self, flag: str) -> bool:
        is_set = self.model.opt.disableflags & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}"))
        return bool(is_set) or (flag in CONSTRAINT_FLAGS and self.is_off("CONSTRAINT"))

    def names_of(self, kind: str) -> list[str]:
        count = getattr(self.model, "njnt" if kind == "joint" else f"n{kind}")
        return unique_names([getattr(self.model, kind)(index).name for index in range(count)], kind)

    def start_at(self, chosen: str) -> None:
        keyframes = [self.model.key(index).name or str(index) for index in range(self.model.nkey)]
        if chosen and chosen not in keyframes:
            known = f"it has {', '.join(keyframes)}" if keyframes else "it has none"
            raise RefusalError(f"there is no keyframe `{chosen}`", known)
        if chosen:
            mujoco.mj_resetDataKeyframe(self.model, self.data, keyframes.index(chosen))
        elif keyframes:
            self.remarks.append(f"it starts at qpos0; `keyframe` can choose {', '.join(keyframes)}")
        mujoco.mj_kinematics(self.model, self.data)

    def element(self, kind: str, index: int | None) -> Any:
        if kind not in self.elements:
            self.elements[kind] = {one.id: one for one in getattr(self.spec, kind)}
        return self.elements[kind].get(index)

    def line_of(self, kind: str, index: int) -> int:
        found = re.search(r"line (\d+)", getattr(self.element(kind, index), "info", ""))
        return int(found[1]) if found else 0

    def place_of(self, kind: str, index: int) -> str:
        name, line = getattr(self.element(kind, index), "name", ""), self.line_of(kind, index)
        place = " ".join([f"`{name}`"] * bool(name) + [f"on line {line}"] * bool(line))
        return place or f"number {index}"

    def leave_out(self, what: str, kind: str, index: int) -> None:
        self.dropped.add(what, self.place_of(kind, index))

    def collides(self, geom: int) -> bool:
        return geom in self.paired or bool(
            self.model.geom_contype[geom] | self.model.geom_conaffinity[geom]
        )

    def is_mocap(self, body: int) -> bool:
        return bool(self.model.body_mocapid[body] >= 0)

    def is_static(self, body: int) -> bool:
        """What is fixed to a mocap body is a link, so that it follows if that is made kinematic."""
        if self.is_mocap(body):
            return True
        while body != 0 and self.model.body_jntnum[body] == 0 and not self.is_mocap(body):
            body = self.model.body_parentid[body]
        return body == 0

    def name_of(self, body: int) -> str:
        """Returns a body's name for another part of the scene, which must then have that body."""
        self.named_statics.add(body)
        return self.body_names[body]

    def is_free(self, body: int) -> bool:
        first = self.model.body_jntadr[body]
        return bool(first >= 0 and self.model.jnt_type[first] == mujoco.mjtJoint.mjJNT_FREE)

    def carries_joints(self, root: int) -> bool:
        return bool(np.count_nonzero(self.model.body_rootid[self.model.jnt_bodyid] == root) > 1)
