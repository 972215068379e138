"""A Newton model as the keys of a scene. This reads USD, and whatever a captured script has built.

Only the first world is taken, with what all worlds share. A rotation is a `quat`, x y z w.
"""

from __future__ import annotations

import importlib
import itertools
from pathlib import Path
from typing import Any

import newton
import numpy as np
import warp as wp

from engine import Json, explain
from imports import (
    ENDLESS_PLANE,
    SLAB,
    Omissions,
    RefusalError,
    answer,
    hull_points,
    inertia_key,
    listed,
    where,
)
from newton_load import distinct_labels, is_ground, load_builder, scenery_name, solid_shapes
from newton_saved import arrays_of

GEO, JOINT = newton.GeoType, newton.JointType
# A scene lists these triangles itself, and so could not hold a whole robot's finest meshes.
MOST_MOVING_TRIANGLES = 100_000

JOINT_TYPES = {
    JOINT.REVOLUTE: "revolute",
    JOINT.PRISMATIC: "prismatic",
    JOINT.BALL: "ball",
    JOINT.FIXED: "fixed",
    JOINT.D6: "d6",
}
PRIMITIVES = {
    GEO.BOX: ("box", 3),
    GEO.ELLIPSOID: ("ellipsoid", 3),
    GEO.CAPSULE: ("capsule", 2),
    GEO.CYLINDER: ("cylinder", 2),
    GEO.CONE: ("cone", 2),
}
# A scene's key, the model's array, and the value that a scene need not give.
MATERIAL = [
    *(
        (key, f"shape_material_{key}", default)
        for key, default in (("mu", 1), ("restitution", 0), ("ke", 2500), ("kd", 100), ("kf", 1000))
    ),
    ("gap", "shape_gap", 0.1),
    ("margin", "shape_margin", 0),
    ("collision_group", "shape_collision_group", 1),
]
SPIN = [
    ("mu_torsional", "shape_material_mu_torsional", 0.005),
    ("mu_rolling", "shape_material_mu_rolling", 0.0001),
]
PASSIVE = [(key, f"joint_{key}", 0) for key in ("armature", "damping", "friction")]
SCALAR = [
    ("stiffness", "joint_stiffness", 0),
    ("ke", "joint_target_ke", 0),
    ("kd", "joint_target_kd", 0),
]
LIMITS = [("effort_limit", "joint_effort_limit"), ("velocity_limit", "joint_velocity_limit")]
BODY = [
    ("linear_damping", "steel.rigid_body_linear_damping", 0),
    ("angular_damping", "steel.rigid_body_angular_damping", 0.05),
    ("max_depenetration_velocity", "steel.rigid_body_max_depenetration_velocity", np.inf),
    ("gravity_compensation", "mujoco.gravcomp", 0),
]
UNREAD_COUNTS = {
    "particle_count": "particles, cloth and soft bodies",
    "tendon_count": "Newton's tendons",
    "muscle_count": "muscles",
    "actuator_count": "Newton's actuators",
    "mujoco:tendon": "MuJoCo's tendons",
    "mujoco:pair": "MuJoCo's contact pairs",
    "mujoco:flex": "flexes",
}
NO_LIMIT, NO_BOUND = 1e6, 1e10


def short(value: Any) -> Any:
    """The shortest decimal that gives back the same float32."""
    return [short(one) for one in value] if np.ndim(value) else float(str(np.float32(value))) + 0.0


def posed(pose: Any, position_key: str = "position", quat_key: str = "quat") -> Json:
    quat = np.array(pose[3:], dtype=float)
    return {position_key: short(pose[:3]), quat_key: listed(quat / np.linalg.norm(quat))}


class ModelReader:
    """`start` has the state's arrays.

    `signal(array, index)` gives a control as a scene's signal.
    """

    def __init__(self, model: Any, start: Json, signal: Any) -> None:
        self.model, self.signal = model, signal
        self.arrays = {name: array.numpy() for name, array in arrays_of(model)} | start
        self.dropped, self.harmless = Omissions(), Omissions()
        self.moving_triangles = 0
        self.names = distinct_labels(list(model.body_label), "body")
        self.joint_names = distinct_labels(list(model.joint_label), "joint")
        self.bodies = where(self.arrays.get("body_world", np.zeros(0)) <= 0)
        if not self.bodies:
            raise RefusalError(
                "Newton finds no rigid body in it", "a body in USD needs the PhysicsRigidBodyAPI"
            )
        self.solid = solid_shapes(model)
        self.ground = [
            one
            for one in self.solid.get(-1, [])
            if is_ground(self.arrays["shape_type"][one], self.arrays["shape_transform"][one])
        ][:1]
        self.tree: dict[int, int] = {}  # The joint of each link.
        self.loops: list[Json] = []
        self.sort_joints()

    def numbers(self, table: list[Any], index: int) -> Json:
        values = {
            key: (short(self.arrays[name][index]), default)
            for key, name, default in table
            if name in self.arrays
        }
        return {key: value for key, (value, default) in values.items() if value != default}

    def is_kinematic(self, body: int) -> bool:
        """Nothing can push a free body without mass either."""
        is_flagged = self.arrays["body_flags"][body] & int(newton.BodyFlags.KINEMATIC)
        return bool(is_flagged) or (
            self.arrays["body_inv_mass"][body] == 0 and body not in self.tree
        )

    def hangs_from(self, body: int, ancestor: int) -> bool:
        while body != ancestor and body in self.tree:
            body = self.arrays["joint_parent"][self.tree[body]]
        return body == ancestor

    def sort_joints(self) -> None:
        """A joint outside every articulation closes a loop, if its child has its place already."""
        arrays, placed = self.arrays, set()
        joints = where(arrays["joint_world"] <= 0) if self.model.joint_count else []
        for joint in sorted(joints, key=lambda one: arrays["joint_articulation"][one] < 0):
            kind, parent, child = (
                int(arrays[f"joint_{name}"][joint]) for name in ("type", "parent", "child")
            )
            if kind == JOINT.FREE or arrays["body_flags"][child] & int(newton.BodyFlags.KINEMATIC):
                placed.add(child)
            elif not arrays["joint_enabled"][joint]:
                self.harmless.add("disabled joints", f"`{self.joint_names[joint]}`")
            elif kind not in JOINT_TYPES:
                self.dropped.add(
                    f"{JOINT(kind).name.lower()} joints", f"`{self.joint_names[joint]}`"
                )
            elif child in placed or self.hangs_from(parent, child):
                self.add_loop(joint)
            else:
                self.tree[child] = joint
                placed.add(child)

    def speeds_of(self, joint: int) -> range:
        first = self.arrays["joint_qd_start"][joint]
        return range(first, first + self.arrays["joint_dof_dim"][joint].sum())

    def is_plain(self, dof: int, table: list[Any]) -> bool:
        is_bounded = (
            min(
                abs(self.arrays["joint_limit_lower"][dof]),
                abs(self.arrays["joint_limit_upper"][dof]),
            )
            < NO_LIMIT
        )
        return not (self.numbers(table, dof) or is_bounded)

    def add_loop(self, joint: int) -> None:
        arrays, name = self.arrays, self.joint_names[joint]
        kind, parent = JOINT_TYPES[arrays["joint_type"][joint]], arrays["joint_parent"][joint]
        if kind in {"prismatic", "d6"}:
            self.dropped.add("loops that a prismatic or d6 joint closes", f"`{name}`")
            return
        if not all(self.is_plain(dof, SCALAR + PASSIVE) for dof in self.speeds_of(joint)):
            self.dropped.add(
                "the limits, drives and damping of joints that close loops", f"`{name}`"
            )
        on_child = arrays["joint_X_c"][joint]
        loop = {"name": name, "type": kind, "body": self.names[arrays["joint_child"][joint]]}
        loop |= {
            "child_anchor": short(on_child[:3]),
            "parent_anchor": short(arrays["joint_X_p"][joint][:3]),
        }
        if kind == "revolute":
            loop["axis"] = short(
                wp.quat_rotate(
                    wp.quat(*on_child[3:]), wp.vec3(*arrays["joint_axis"][self.speeds_of(joint)[0]])
                )[:]
            )
        self.loops.append(loop | ({"parent": self.names[parent]} if parent >= 0 else {}))

    def axis(self, joint: int, number: int) -> Json:
        arrays = self.arrays
        dof, coordinate = self.speeds_of(joint)[number], arrays["joint_q_start"][joint] + number
        keys = {
            "type": "prismatic" if number < arrays["joint_dof_dim"][joint][0] else "revolute",
            "axis": short(arrays["joint_axis"][dof]),
        }
        keys |= self.numbers(PASSIVE + SCALAR, dof)
        bounds = [short(arrays[f"joint_limit_{end}"][dof]) for end in ("lower", "upper")]
        if min(map(abs, bounds)) < NO_LIMIT and bounds[0] <= bounds[1]:
            keys["limits"] = [bound if abs(bound) < NO_BOUND else "none" for bound in bounds]
        keys |= {
            key: short(arrays[name][dof])
            for key, name in LIMITS
            if 0 < arrays[name][dof] < NO_LIMIT
        }
        values = {
            "q": short(arrays["joint_q"][coordinate]),
            "qd": short(arrays["joint_qd"][dof]),
            "rest_q": short(arrays["joint_rest_q"][dof]) if "stiffness" in keys else 0,
            "target": self.signal("joint_target_q", coordinate) if "ke" in keys else 0,
            "target_velocity": self.signal("joint_target_qd", dof) if "kd" in keys else 0,
            "force": self.signal("joint_f", dof),
        }
        return keys | {key: value for key, value in values.items() if value}

    def ball(self, joint: int) -> Json:
        arrays, dofs = self.arrays, self.speeds_of(joint)
        if not all(self.is_plain(dof, SCALAR) and not self.signal("joint_f", dof) for dof in dofs):
            self.dropped.add(
                "the limits, drives and forces of ball joints", f"`{self.joint_names[joint]}`"
            )
        return self.numbers(PASSIVE, dofs[0]) | {
            "q": short(arrays["joint_q"][arrays["joint_q_start"][joint] :][:4]),
            "qd": short(arrays["joint_qd"][dofs]),
        }

    def joint(self, joint: int) -> Json:
        arrays, name = self.arrays, self.joint_names[joint]
        kind, count = JOINT_TYPES[arrays["joint_type"][joint]], len(self.speeds_of(joint))
        keys: Json = {"name": name, "type": kind if count else "fixed"}
        if kind == "ball":
            keys |= self.ball(joint)
        elif count == 1:
            keys |= self.axis(joint, 0)
        elif count > 1:
            keys["axes"] = [
                {"name": f"{name}_{number}"} | self.axis(joint, number) for number in range(count)
            ]
        if (leader := arrays["joint_mimic_joint"][joint]) >= 0 and count == 1:
            offset, ratio = short(arrays["joint_mimic_coeffs"][joint])
            keys["mimic"] = {"joint": self.joint_names[leader], "ratio": ratio, "offset": offset}
        elif leader >= 0:
            self.dropped.add("mimic joints with several axes", f"`{name}`")
        if (parent := arrays["joint_parent"][joint]) >= 0:
            # Newton's own filters, which are read later, keep a link from its parent.
            keys |= {"parent": self.names[parent], "collide_parent": True}
        return (
            keys
            | posed(arrays["joint_X_p"][joint], "parent_anchor", "parent_quat")
            | posed(arrays["joint_X_c"][joint], "child_anchor", "child_quat")
        )

    def form(self, shape: int) -> Json:
        kind, size, source = (
            int(self.arrays["shape_type"][shape]),
            self.arrays["shape_scale"][shape],
            self.model.shape_source[shape],
        )
        if kind == GEO.SPHERE or (kind == GEO.CAPSULE and size[1] == 0):
            return {"sphere": short(size[0])}
        if kind in PRIMITIVES:
            return {PRIMITIVES[kind][0]: short(abs(size[: PRIMITIVES[kind][1]]))}
        if kind == GEO.PLANE:
            return {"box": [*(short(side / 2) or ENDLESS_PLANE for side in size[:2]), SLAB]}
        if kind == GEO.HFIELD:
            heights = (
                source.min_z + source.data.astype(float) * (source.max_z - source.min_z)
            ) * size[2]
            return {
                "heightfield": {
                    "size": short([source.hx * size[0], source.hy * size[1]]),
                    "heights": heights.round(7).tolist(),
                }
            }
        points = np.asarray(source.vertices, dtype=float) * size
        if kind == GEO.CONVEX_MESH:
            return hull_points(points)
        moves = self.arrays["shape_body"][shape] >= 0
        if moves and not self.arrays["shape_flags"][shape] & int(newton.ShapeFlags.COLLIDE_SHAPES):
            return hull_points(points)
        self.moving_triangles += moves * len(source.indices) // 3
        if moves and self.moving_triangles > MOST_MOVING_TRIANGLES:
            self.dropped.add(
                f"the hollows of moving meshes beyond the first {MOST_MOVING_TRIANGLES} triangles",
                f"`{self.model.shape_label[shape]}`",
            )
            return hull_points(points)
        return {
            "mesh": {
                "vertices": points.round(7).tolist(),
                "triangles": np.reshape(source.indices, (-1, 3)).tolist(),
            }
        }

    def material(self, shape: int) -> Json:
        arrays, label = self.arrays, f"`{self.model.shape_label[shape]}`"
        flags, modes = arrays["shape_flags"][shape], newton.ShapeFrictionMode
        if not flags & int(newton.ShapeFlags.COLLIDE_SHAPES):
            return {"collide": False}
        for what, is_used in (
            ("hydroelastic contact", flags & int(newton.ShapeFlags.HYDROELASTIC)),
            ("adhesion", arrays["shape_material_ka"][shape] > 0),
        ):
            if is_used:
                self.dropped.add(what, label)
        condim = {modes.SLIDING_TORSIONAL: 4, modes.SLIDING_TORSIONAL_ROLLING: 6}.get(
            arrays["shape_material_friction_mode"][shape]
        )
        return self.numbers(MATERIAL, shape) | (
            {"condim": condim} | self.numbers(SPIN, shape) if condim else {}
        )

    def shapes_of(self, body: int) -> list[int]:
        return [shape for shape in self.solid.get(body, []) if shape not in self.ground]

    def shape(self, shape: int, named: set[int]) -> Json:
        pose = wp.transform(*self.arrays["shape_transform"][shape])
        if self.arrays["shape_type"][shape] == GEO.PLANE:
            pose *= wp.transform(0, 0, -SLAB, 0, 0, 0, 1)
        return (
            ({"name": f"shape{shape}"} if shape in named else {})
            | self.form(shape)
            | posed(pose[:])
            | self.material(shape)
        )

    def filters(self) -> tuple[dict[int, list[str]], list[tuple[int, int]]]:
        """Returns the bodies that each body cannot touch, and the other pairs of shapes that are
        kept apart."""
        owners = {
            shape: body
            for body, shapes in self.solid.items()
            for shape in shapes
            if self.arrays["shape_flags"][shape] & int(newton.ShapeFlags.COLLIDE_SHAPES)
        }
        by_bodies: dict[tuple[int, int], set[tuple[int, int]]] = {}
        for pair in self.model.shape_collision_filter_pairs:
            if pair[0] in owners and pair[1] in owners and owners[pair[0]] != owners[pair[1]]:
                first, second = sorted(map(int, pair), key=owners.__getitem__)
                by_bodies.setdefault((owners[first], owners[second]), set()).add((first, second))
        bodies: dict[int, list[str]] = {}
        shapes: list[tuple[int, int]] = []
        for (low, high), pairs in sorted(by_bodies.items()):
            if low >= 0 and len(pairs) == len(self.solid[low]) * len(self.solid[high]):
                bodies.setdefault(high, []).append(self.names[low])
            else:
                shapes += sorted(pairs)
        return bodies, shapes

    def body(self, body: int, named: set[int]) -> Json:
        arrays = self.arrays
        keys: Json = {"name": self.names[body]}
        if shapes := self.shapes_of(body):
            keys["shapes"] = [self.shape(shape, named) for shape in shapes]
        if self.is_kinematic(body):
            return keys | {"type": "kinematic", "mass": 0} | posed(arrays["body_q"][body])
        keys["mass"] = short(arrays["body_mass"][body])
        if keys["mass"] > 0:
            keys |= {
                "com": short(arrays["body_com"][body]),
                "inertia": short(inertia_key(arrays["body_inertia"][body])),
            }
        if body in self.tree:
            return keys | self.numbers(BODY[-1:], body) | {"joint": self.joint(self.tree[body])}
        speeds = {
            "velocity": arrays["body_qd"][body][:3],
            "angular_velocity": arrays["body_qd"][body][3:],
        }
        return (
            keys
            | self.numbers(BODY, body)
            | posed(arrays["body_q"][body])
            | {key: short(value) for key, value in speeds.items() if value.any()}
        )

    def list_the_rest(self) -> None:
        model, arrays = self.model, self.arrays
        for name, what in UNREAD_COUNTS.items():
            if model.custom_frequency_counts.get(name) or getattr(model, name, 0):
                self.dropped.add(what)
        if (
            "mujoco.equality_constraint_target" in arrays
            and (arrays["mujoco.equality_constraint_target"] < 0).any()
        ):
            self.dropped.add("MuJoCo's equalities")
        if (
            "mujoco.ctrl_source" in arrays
            and (arrays["mujoco.actuator_biastype"] * arrays["mujoco.ctrl_source"]).any()
        ):
            self.dropped.add("MuJoCo's servos that are not a joint's drive")
        for joint in where(arrays["joint_type"] == JOINT.FREE) if model.joint_count else []:
            dofs = self.speeds_of(joint)
            if arrays["joint_child"][joint] in self.bodies and any(
                self.numbers(PASSIVE + SCALAR, dof) or self.signal("joint_f", dof) for dof in dofs
            ):
                self.dropped.add(
                    "the armature, damping, drives and forces of free joints",
                    f"`{self.joint_names[joint]}`",
                )

    def read(self) -> Json:
        excluded, pairs = self.filters()
        named = set(itertools.chain(*pairs))
        bodies = [
            self.body(body, named) | ({"no_collide": excluded[body]} if body in excluded else {})
            for body in self.bodies
        ]
        if shapes := self.shapes_of(-1):
            bodies.append(
                {
                    "name": scenery_name(self.names),
                    "type": "static",
                    "shapes": [self.shape(shape, named) for shape in shapes],
                }
            )
        scene: Json = {"bodies": bodies, "loops": self.loops, "collides_with_parents": True}
        scene["pairs"] = [
            {
                "shapes": ["ground" if one in self.ground else f"shape{one}" for one in pair],
                "collide": False,
            }
            for pair in pairs
        ]
        if self.ground:
            scene["ground"] = self.material(self.ground[0]) or True
        if (gravity := short(self.arrays["gravity"][0])) != [0, 0, -9.81]:
            scene["gravity"] = gravity
        self.list_the_rest()
        notes = self.harmless.lines()
        if self.model.world_count > 1:
            notes.append(f"of its {self.model.world_count} worlds, only the first is measured")
        if self.model.up_axis != newton.Axis.Z:
            notes.append(
                "its up axis is not z, which the metrics of height and the replay take for up"
            )
        return scene | {"notes": notes, "dropped": self.dropped.lines()}


def read(request: Json) -> Json:
    try:
        builder = load_builder(request, newton.solvers.SolverMuJoCo)
        newton.solvers.SolverSteel.register_custom_attributes(builder)
        model = builder.finalize(device="cpu", skip_validation_joints=True)
    except ImportError:
        raise
    except Exception as error:
        raise RefusalError(
            f"Newton's `{request['loader']}` refuses it: {explain(error)}"
        ) from error
    if model.joint_count:
        newton.eval_fk(model, model.joint_q, model.joint_qd, model)
    scene = ModelReader(
        model, {}, lambda name, index: short(getattr(model, name).numpy()[index])
    ).read()
    # The other loaders do not say which files they have read, so their scenes are not cached.
    if request["loader"] != "add_usd":
        return {"scene": scene | {"whole_under": "newton.mujoco"}}
    layers, _, _ = importlib.import_module("pxr.UsdUtils").ComputeAllDependencies(request["path"])
    return answer(
        scene | {"whole_under": "newton.mujoco"},
        request["path"],
        [Path(layer.realPath) for layer in layers],
        newton,
    )
