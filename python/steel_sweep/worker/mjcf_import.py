"""An MJCF file as the keys of a scene, from MuJoCo's own compiled model.

Each body has its `line`. A rotation is a `quat`, x y z w, where a scene has `rpy`.
"""

from __future__ import annotations

import copy

import mujoco
import numpy as np

from engine import Json
from imports import RefusalError, answer, inertia_key, listed
from mjcf_contacts import ContactReader
from mjcf_fields import report_unread_fields
from mjcf_joints import JointReader
from mjcf_model import Compiled, placed, rotate
from mjcf_transmissions import TransmissionReader
from mujoco_freeze import model_flags
from mujoco_options import changed_options


class SceneReader:
    def __init__(self, request: Json) -> None:
        self.compiled = compiled = Compiled(request)
        self.model = compiled.model
        self.floating = request["floating"]
        if self.floating and not any(map(compiled.is_free, range(self.model.nbody))):
            raise RefusalError("no body of this model is free", "give its root a <freejoint/>")
        self.joints = JointReader(compiled)
        self.contacts = ContactReader(compiled)
        self.transmissions = TransmissionReader(compiled, self.joints)

    def is_pinned(self, body: int) -> bool:
        """Whether `floating: false` fixes the body."""
        return (
            self.floating is False
            and self.compiled.is_free(body)
            and self.compiled.carries_joints(body)
        )

    def mass_of(self, body: int) -> Json:
        model = self.model
        if model.body_mass[body] == 0:
            return {"mass": 0}
        axes = np.array([rotate(model.body_iquat[body], axis) for axis in np.eye(3)])
        moments = np.maximum(model.body_inertia[body], 1e-12 * model.body_mass[body])
        keys = {
            "mass": float(model.body_mass[body]),
            "com": listed(model.body_ipos[body].round(14)),
            "inertia": inertia_key(axes.T @ np.diag(moments) @ axes),
        }
        return keys | (
            {"gravity_compensation": float(share)} if (share := model.body_gravcomp[body]) else {}
        )

    def bodies_for(self, body: int) -> list[Json]:
        """The body, after any links that only carry its joints."""
        model, data, compiled = self.model, self.compiled.data, self.compiled
        keys: Json = {"name": compiled.body_names[body], "line": compiled.line_of("bodies", body)}
        shapes = self.contacts.shapes_of(body)
        solid: Json = {"shapes": shapes} if shapes else {}
        if compiled.is_mocap(body):
            compiled.harmless.add(
                "the motion of mocap bodies, which are static until you make them `kinematic`",
                compiled.place_of("bodies", body),
            )
        if compiled.is_static(body):
            keys |= {"type": "static"} | placed(data.xpos[body], data.xquat[body])
            is_needed = shapes or compiled.is_mocap(body) or body in compiled.named_statics
            return [keys | (solid or {"mass": 0})] if is_needed else []
        keys |= self.mass_of(body) | solid
        if others := self.contacts.excluded_from(body):
            keys["no_collide"] = others
        if not compiled.is_free(body):
            return self.joints.links_for(body, keys)
        keys |= placed(data.xpos[body], data.xquat[body])
        if self.is_pinned(body):
            return [keys | {"joint": {"type": "fixed"}}]
        speeds = data.qvel[model.body_dofadr[body] :][:6]
        if speeds.any():
            spin = rotate(data.xquat[body], speeds[3:])
            arm = data.xipos[body] - data.xpos[body]
            keys["velocity"] = listed(speeds[:3] + np.cross(spin, arm))
            keys["angular_velocity"] = listed(spin)
        return [keys]

    def read(self) -> Json:
        model, compiled = self.model, self.compiled
        scene = self.contacts.scene_keys() | self.transmissions.scene_keys()
        if compiled.is_off("GRAVITY"):
            scene["gravity"] = [0, 0, 0]
        elif listed(model.opt.gravity) != [0, 0, -9.81]:
            scene["gravity"] = listed(model.opt.gravity)
        scene["bodies"] = [link for body in range(model.nbody) for link in self.bodies_for(body)]
        report_unread_fields(compiled)
        option = copy.copy(compiled.loaded.model.opt)
        option.disableflags &= ~model_flags()
        return scene | {
            "solver_defaults": {"mujoco": changed_options(option)},
            "whole_under": "mujoco",
            "notes": compiled.remarks + compiled.harmless.lines(),
            "dropped": compiled.dropped.lines(),
        }


def read(request: Json) -> Json:
    reader = SceneReader(request)
    return answer(reader.read(), request["path"], reader.compiled.loaded.files, mujoco)
