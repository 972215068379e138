"""An MJCF file as the keys of a scene, from MuJoCo's own compiled model.

Each body has its `line`. A rotation is a `quat`, x y z w, where a scene has `rpy`.
"""

from __future__ import annotations

import re
from typing import Any

import mujoco
import numpy as np

from engine import Json
from mjcf_joints import JointReader
from mjcf_model import MOCAP_MOTION, Compiled, listed, placed, rotate, where

GEOM = mujoco.mjtGeom
ENDLESS_PLANE = 20.0  # m, the half extent that stands in for an infinite plane
SLAB = 0.05  # m, half the thickness of a plane that is not the ground
MOST_HULL_POINTS = 256


def hull_points(points: Any) -> Json:
    """Reduces a large point set to its extreme points along evenly spread directions."""
    points = np.unique(points, axis=0)
    if len(points) > MOST_HULL_POINTS:
        heights = np.linspace(-1, 1, 4 * MOST_HULL_POINTS)
        angles = np.arange(len(heights)) * np.pi * (3 - np.sqrt(5))
        rings = np.sqrt(1 - heights**2)
        directions = np.stack([rings * np.cos(angles), rings * np.sin(angles), heights], axis=1)
        directions /= np.maximum(np.ptp(points, axis=0), 1e-12)
        points = points[np.unique([np.argmax(points @ direction) for direction in directions])]
    return {"hull": points.astype(float).round(7).tolist()}


class SceneReader:
    def __init__(self, compiled: Compiled, floating: bool | None) -> None:
        self.compiled = compiled
        self.model = compiled.model
        self.floating = floating
        self.joints = JointReader(compiled)
        self.scene: Json = {}

    def form_of(self, geom: int) -> Json | None:
        model = self.model
        kind, size, data = model.geom_type[geom], model.geom_size[geom], model.geom_dataid[geom]
        for name, count in (("capsule", 2), ("cylinder", 2), ("box", 3), ("ellipsoid", 3)):
            if kind == getattr(GEOM, f"mjGEOM_{name.upper()}"):
                return {name: listed(size[:count])}
        if kind == GEOM.mjGEOM_SPHERE:
            return {"sphere": float(size[0])}
        if kind == GEOM.mjGEOM_PLANE:
            return {"box": [*(float(half) or ENDLESS_PLANE for half in size[:2]), SLAB]}
        if kind == GEOM.mjGEOM_MESH:
            first = model.mesh_vertadr[data]
            return hull_points(model.mesh_vert[first : first + model.mesh_vertnum[data]])
        if kind == GEOM.mjGEOM_HFIELD:
            rows, columns = model.hfield_nrow[data], model.hfield_ncol[data]
            heights = model.hfield_data[model.hfield_adr[data] :][: rows * columns].astype(float)
            heights = heights.reshape(rows, columns) * model.hfield_size[data][2]
            size = listed(model.hfield_size[data][:2])
            return {"heightfield": {"size": size, "heights": heights.round(7).tolist()}}
        self.compiled.leave_out("signed-distance geoms", "geoms", geom)
        return None

    def material_of(self, geom: int) -> Json:
        model = self.model
        sliding, torsional, rolling = listed(model.geom_friction[geom])
        material: Json = {"mu": sliding} if sliding != 1 else {}
        if (condim := int(model.geom_condim[geom])) > 3:
            material |= {"condim": condim, "mu_torsional": torsional}
            material |= {"mu_rolling": rolling} if condim == 6 else {}
        if not self.compiled.collides(geom):
            return {"collide": False}
        masks = {"contype": model.geom_contype[geom], "conaffinity": model.geom_conaffinity[geom]}
        return material | {key: int(bits) for key, bits in masks.items() if bits != 1}

    def is_floor(self, geom: int) -> bool:
        data = self.compiled.data
        is_level = data.geom_xmat[geom][8] > 1 - 1e-9 and abs(data.geom_xpos[geom][2]) < 1e-4
        return bool(self.model.geom_type[geom] == GEOM.mjGEOM_PLANE and is_level)

    def shapes_of(self, body: int) -> list[Json]:
        """Visual-only geoms are kept if the body has no others, so that the replay can draw it."""
        model = self.model
        geoms = where(model.geom_bodyid == body)
        solid = [geom for geom in geoms if self.compiled.collides(geom)]
        shapes = []
        for geom in solid or (geoms if model.body_weldid[body] else []):
            position, quat = model.geom_pos[geom], model.geom_quat[geom]
            if self.is_floor(geom) and "ground" not in self.scene:
                self.scene["ground"] = self.material_of(geom) or True
                continue
            if model.geom_type[geom] == GEOM.mjGEOM_PLANE:
                position = position - rotate(quat, [0, 0, SLAB])
            if form := self.form_of(geom):
                shapes.append(form | placed(position, quat) | self.material_of(geom))
        return shapes

    def mass_of(self, body: int) -> Json:
        model = self.model
        if model.body_mass[body] == 0:
            return {"mass": 0}
        axes = np.array([rotate(model.body_iquat[body], axis) for axis in np.eye(3)])
        moments = np.maximum(model.body_inertia[body], 1e-12 * model.body_mass[body])
        matrix = axes.T @ np.diag(moments) @ axes
        matrix[abs(matrix) < 1e-13 * matrix.trace()] = 0
        products = [matrix[0, 1], matrix[0, 2], matrix[1, 2]]
        inertia = listed([*matrix.diagonal(), *(products if any(products) else [])])
        centre = listed(model.body_ipos[body].round(14))
        return {"mass": float(model.body_mass[body]), "com": centre, "inertia": inertia}

    def bodies_for(self, body: int) -> list[Json]:
        """The body, after any links that only carry its joints."""
        model, data, compiled = self.model, self.compiled.data, self.compiled
        keys: Json = {"name": compiled.body_names[body], "line": compiled.line_of("bodies", body)}
        shapes = self.shapes_of(body)
        solid = {"shapes": shapes} if shapes else {}
        if model.body_mocapid[body] >= 0:
            compiled.leave_out(MOCAP_MOTION, "bodies", body)
        if compiled.is_static(body):
            pose = placed(data.xpos[body], data.xquat[body])
            return [keys | {"type": "static"} | pose | solid] if shapes else []
        keys |= self.mass_of(body) | solid
        if others := self.joints.excluded_from(body):
            keys["no_collide"] = others
        if not compiled.is_free(body):
            return self.joints.links_for(body, keys)
        keys |= placed(data.xpos[body], data.xquat[body])
        if self.floating is False and compiled.carries_joints(body):
            return [keys | {"joint": {"type": "fixed"}}]
        speeds = data.qvel[model.body_dofadr[body] :][:6]
        if speeds.any():
            spin = rotate(data.xquat[body], speeds[3:])
            arm = data.xipos[body] - data.xpos[body]
            keys["velocity"] = listed(speeds[:3] + np.cross(spin, arm))
            keys["angular_velocity"] = listed(spin)
        return [keys]

    def loops(self) -> list[Json]:
        model, compiled = self.model, self.compiled
        kinds = {int(mujoco.mjtEq.mjEQ_CONNECT): "ball", int(mujoco.mjtEq.mjEQ_WELD): "fixed"}
        loops = []
        for index in range(model.neq):
            kind = kinds.get(int(model.eq_type[index]))
            if kind is None or not model.eq_active0[index]:
                if index not in self.joints.carried_equalities:
                    compiled.leave_out("equalities", "equalities", index)
                continue
            ends = [model.eq_obj1id[index], model.eq_obj2id[index]]
            anchors = [model.eq_data[index][:3], model.eq_data[index][3:6]]
            anchors = anchors[::-1] if kind == "fixed" else anchors
            if model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE:
                anchors, ends = list(model.site_pos[ends]), list(model.site_bodyid[ends])
            moving = [side for side in (0, 1) if not compiled.is_static(ends[side])]
            if not moving:
                continue
            loop = {"type": kind, "line": compiled.line_of("equalities", index)}
            loop |= {"name": name} if (name := model.equality(index).name) else {}
            for side, role in zip(moving, ("child", "parent"), strict=False):
                loop["body" if role == "child" else role] = compiled.body_names[ends[side]]
                loop[f"{role}_anchor"] = listed(anchors[side])
            loops.append(loop)
        return loops

    def read(self) -> Json:
        model = self.model
        if listed(model.opt.gravity) != [0, 0, -9.81]:
            self.scene["gravity"] = listed(model.opt.gravity)
        if model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_GRAVITY):
            self.scene["gravity"] = [0, 0, 0]
        bodies = [link for body in range(model.nbody) for link in self.bodies_for(body)]
        self.scene |= {"bodies": bodies, "loops": self.loops()}
        return self.scene | {"notes": self.compiled.notes(), "dropped": self.compiled.dropped()}


def read(request: Json) -> Json:
    try:
        compiled = Compiled(request["path"], request["repair"])
    except ValueError as error:
        text = " ".join(str(error).split()).removeprefix("Error: ")
        line = re.search(r"line (\d+)", text)
        return {"refusal": f"MuJoCo refuses it: {text}", "line": int(line[1]) if line else 0}
    keyframes = [
        compiled.model.key(index).name or str(index) for index in range(compiled.model.nkey)
    ]
    if request["keyframe"] and request["keyframe"] not in keyframes:
        known = f"it has {', '.join(keyframes)}" if keyframes else "it has none"
        return {"refusal": f"there is no keyframe `{request['keyframe']}`", "remedy": known}
    reader = SceneReader(compiled, request["floating"])
    if request["floating"] and not any(map(compiled.is_free, range(compiled.model.nbody))):
        return {
            "refusal": "no body of this model is free",
            "remedy": "give its root a <freejoint/>",
        }
    compiled.start_at(keyframes, request["keyframe"])
    return reader.read()
