"""An MJCF model's joints, with their couplings, as a scene's joints."""

from __future__ import annotations

import itertools
from typing import Any

import mujoco
import numpy as np

from engine import Json
from imports import listed, where
from mjcf_model import Compiled, multiply, placed, rotate, softness

JOINT = mujoco.mjtJoint
IDENTITY = [1, 0, 0, 0]


def narrowed(limits: Any, margin: float) -> list[float]:
    """A limit acts from its margin on."""
    margin = min(margin, (limits[1] - limits[0]) / 2)
    return listed([limits[0] + margin, limits[1] - margin])


class JointReader:
    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled
        self.model = model = compiled.model
        self.names = compiled.names_of("joint")
        self.mimics: dict[int, Json] = {}
        self.coupled: set[int] = set()
        self.carried_equalities = {index for index in range(model.neq) if self.couple(index)}
        self.effort_limits: dict[int, float] = {}  # Of joints whose actuators are limited together.
        for joint in where(model.jnt_type == JOINT.mjJNT_FREE):
            dof = model.jnt_dofadr[joint]
            numbers = (
                model.dof_armature,
                model.dof_damping,
                model.dof_frictionloss,
                model.dof_dampingpoly[:, 0],
            )
            if model.jnt_stiffness[joint] or any(array[dof] for array in numbers):
                compiled.leave_out(
                    "the armature, damping, friction and springs of free joints", "joints", joint
                )

    def is_scalar(self, joint: int) -> bool:
        kinds = (int(JOINT.mjJNT_HINGE), int(JOINT.mjJNT_SLIDE))
        return joint >= 0 and int(self.model.jnt_type[joint]) in kinds

    def couple(self, index: int) -> bool:
        """A linear equality of two joints, or a fixed tendon of two that is held, is a mimic."""
        model = self.model
        first, second = model.eq_obj1id[index], model.eq_obj2id[index]
        offset, ratio, *higher = model.eq_data[index][:5]
        kind, weight = model.eq_type[index], 1.0
        if kind == mujoco.mjtEq.mjEQ_TENDON and second < 0 and model.tendon_num[first] == 2:
            wraps = slice(model.tendon_adr[first], model.tendon_adr[first] + 2)
            weight, other = model.wrap_prm[wraps]
            if (model.wrap_type[wraps] != mujoco.mjtWrap.mjWRAP_JOINT).any() or weight == 0:
                return False
            (first, second), offset, ratio, higher = (
                model.wrap_objid[wraps],
                offset / weight,
                -other / weight,
                [],
            )
        elif kind != mujoco.mjtEq.mjEQ_JOINT:
            return False
        if not model.eq_active0[index] or second < 0 or any(higher) or first in self.mimics:
            return False
        offset += self.reference(first) - ratio * self.reference(second)
        self.mimics[first] = {
            "joint": self.names[second],
            "ratio": float(ratio),
            "offset": float(offset),
        } | softness(model.eq_solref[index], model.eq_solimp[index] / [1, 1, abs(weight), 1, 1])
        if kind == mujoco.mjtEq.mjEQ_TENDON:
            # MuJoCo weighs the tendon as a whole, and measures the error along it.
            apart = model.dof_invweight0[model.jnt_dofadr[[first, second]]].sum()
            whole = model.tendon_invweight0[model.eq_obj1id[index]] / weight**2
            self.mimics[first]["compliance_scale"] = float(whole / apart)
        self.coupled |= {first, second}
        return True

    def reference(self, joint: int) -> float:
        """Returns the joint's coordinate when the body is where the file puts it."""
        return (
            float(self.model.qpos0[self.model.jnt_qposadr[joint]]) if self.is_scalar(joint) else 0
        )

    def dof_of(self, joint: int) -> Json:
        model, data = self.model, self.compiled.data
        dof, address = model.jnt_dofadr[joint], model.jnt_qposadr[joint]
        numbers = {
            "armature": model.dof_armature[dof],
            "damping": model.dof_damping[dof],
            "friction": model.dof_frictionloss[dof],
        }
        keys: Json = {"name": self.names[joint], "type": "ball"}
        if model.jnt_limited[joint]:
            keys |= softness(model.jnt_solref[joint], model.jnt_solimp[joint], "limit")
        if numbers["friction"]:
            keys |= softness(model.dof_solref[dof], model.dof_solimp[dof], "friction")
        if self.is_scalar(joint):
            keys["type"] = "revolute" if model.jnt_type[joint] == JOINT.mjJNT_HINGE else "prismatic"
            keys["axis"] = listed(model.jnt_axis[joint])
            keys |= (
                {"limits": narrowed(model.jnt_range[joint], model.jnt_margin[joint])}
                if model.jnt_limited[joint]
                else {}
            )
            keys |= {"mimic": self.mimics[joint]} if joint in self.mimics else {}
            numbers |= {"q": data.qpos[address], "qd": data.qvel[dof], "ref": self.reference(joint)}
            numbers |= {
                "quadratic_damping": model.dof_dampingpoly[dof][0],
                "effort_limit": self.effort_limits.get(joint, 0),
            }
            if stiffness := model.jnt_stiffness[joint]:
                numbers |= {"stiffness": stiffness, "rest_q": model.qpos_spring[address]}
        else:
            quat, spin = data.qpos[address : address + 4], data.qvel[dof : dof + 3]
            keys |= {"q": listed([*quat[1:], quat[0]])} if quat[1:].any() else {}
            keys |= {"qd": listed(rotate(quat, spin))} if spin.any() else {}
            if model.jnt_limited[joint]:
                keys["max_angle"] = float(
                    np.clip(model.jnt_range[joint].max() - model.jnt_margin[joint], 0, np.pi)
                )
            numbers["ball_stiffness"] = model.jnt_stiffness[joint]
            if model.dof_dampingpoly[dof][0]:
                self.compiled.leave_out("the quadratic damping of ball joints", "joints", joint)
        return keys | {key: float(value) for key, value in numbers.items() if value}

    def fit_one_d6(self, joints: list[int]) -> bool:
        """A d6 needs slides first, orthogonal axes in each kind, one hinge point and no `ref`."""
        model = self.model
        hinges = [joint for joint in joints if model.jnt_type[joint] == JOINT.mjJNT_HINGE]
        slides = joints[: len(joints) - len(hinges)]
        pairs = [*itertools.combinations(hinges, 2), *itertools.combinations(slides, 2)]
        return (
            all(model.jnt_type[joint] == JOINT.mjJNT_SLIDE for joint in slides)
            and all(abs(model.jnt_axis[a] @ model.jnt_axis[b]) < 1e-9 for a, b in pairs)
            and all((model.jnt_pos[hinge] == model.jnt_pos[hinges[0]]).all() for hinge in hinges)
            and not any(map(self.reference, hinges))
            and not self.coupled.intersection(joints)
        )

    def frames_of(self, joints: list[int], position: Any, quat: Any) -> Json:
        """The parent's frame is moved back by each `ref`, so that q is MuJoCo's own coordinate."""
        model = self.model
        anchor = model.jnt_pos[joints[-1]] if joints else np.zeros(3)
        position = position + rotate(quat, anchor)
        for joint in joints:
            if model.jnt_type[joint] == JOINT.mjJNT_SLIDE:
                position = position - rotate(quat, model.jnt_axis[joint]) * self.reference(joint)
            elif half := -self.reference(joint) / 2:
                quat = multiply(quat, [np.cos(half), *np.sin(half) * model.jnt_axis[joint]])
        frames = placed(position, quat, "parent_anchor", "parent_quat")
        return frames | ({"child_anchor": listed(anchor)} if anchor.any() else {})

    def links_for(self, body: int, keys: Json) -> list[Json]:
        """If the joints do not fit one scene joint, each but the last gets a massless link."""
        model, compiled = self.model, self.compiled
        joints = list(
            range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body])
        )
        is_one = len(joints) < 2 or self.fit_one_d6(joints)
        groups = [joints] if is_one else [[joint] for joint in joints]
        above = model.body_parentid[body]
        position, quat = model.body_pos[body], model.body_quat[body]
        parent = {"parent": compiled.body_names[above]}
        if compiled.is_static(above) and not compiled.is_mocap(above):
            base, base_quat = compiled.data.xpos[above], compiled.data.xquat[above]
            parent, position, quat = (
                {},
                base + rotate(base_quat, position),
                multiply(base_quat, quat),
            )
        links = []
        for group in groups:
            axes = [self.dof_of(joint) for joint in group]
            kind: Json = (
                axes[0]
                if len(axes) == 1
                else {"type": "d6", "axes": axes}
                if axes
                else {"type": "fixed"}
            )
            link = keys
            if group is not groups[-1]:
                name = f"{keys['name']}/{axes[0]['name']}"
                link = {"name": name, "line": keys["line"], "mass": 0, "carrier": True}
            if compiled.is_off("FILTERPARENT"):
                kind["collide_parent"] = True
            links.append(link | {"joint": kind | parent | self.frames_of(group, position, quat)})
            parent, position, quat = {"parent": link["name"]}, np.zeros(3), IDENTITY
        return links
