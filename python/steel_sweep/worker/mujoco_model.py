"""Builds a steel-sweep scene in MuJoCo, or the parts of it that an MjSpec does not have yet.

docs/engines.md explains how materials map.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import mujoco
import numpy as np

from engine import Json, Numbers

KINEMATIC_ARMATURE = 1e9  # So vast that the body keeps the velocity that it is given.
HINGE_LENGTH = 0.1  # m, between the two ball joints that make a loop's hinge
PLATE_HALF_THICKNESS = 2e-4  # m
CONE_SIDES = 64
COMBINED: dict[str, Callable[[float, float], float]] = {
    "average": lambda a, b: (a + b) / 2,
    "min": min,
    "multiply": lambda a, b: a * b,
    "geometric": lambda a, b: math.sqrt(a * b),
}
ON, OFF = mujoco.mjtLimited.mjLIMITED_TRUE, mujoco.mjtLimited.mjLIMITED_FALSE


@dataclass
class Parts:
    """The elements of an MjSpec that stand for the scene's parts, by the scene's indices."""

    spec: Any
    links: dict[int, Any] = field(default_factory=dict)
    # By body, and dof of that body.
    joints: dict[tuple[int, int], Any] = field(default_factory=dict)
    geoms: dict[int, list[Any]] = field(default_factory=dict)
    tendons: dict[int, Any] = field(default_factory=dict)
    actuators: dict[int, Any] = field(default_factory=dict)
    # By scalar dof. A dof has None if a file's own actuators drive it as the scene asks.
    drives: dict[int, Any] = field(default_factory=dict)
    names_made: int = 0

    def new_name(self) -> str:
        self.names_made += 1
        return f"steel-sweep {self.names_made}"

    def name_of(self, element: Any) -> str:
        element.name = element.name or self.new_name()
        return str(element.name)


def placement(pose: list[float], offset: Any = (0, 0, 0)) -> Json:
    """The `pos` and `quat` of a frame that lies at `offset` within `pose`."""
    quat, shift = np.roll(pose[3:], 1), np.zeros(3)
    mujoco.mju_rotVecQuat(shift, np.array(offset, dtype=float), quat)
    return {"pos": pose[:3] + shift, "quat": quat}


def set_fields(element: Any, fields: Json) -> None:
    """A name may have an index, as in `damping[0]`."""
    for name, value in fields.items():
        attribute, _, index = name.partition("[")
        if index:
            getattr(element, attribute)[int(index[:-1])] = value
        else:
            setattr(element, attribute, value)


def in_file_units(joint: Any, value: Any) -> Any:
    """A file may give its angles in degrees."""
    is_angle = int(joint.type) in {
        int(mujoco.mjtJoint.mjJNT_HINGE),
        int(mujoco.mjtJoint.mjJNT_BALL),
    }
    return np.degrees(value) if is_angle and joint.compiler.degree else value


def set_joint_fields(joint: Any, fields: Json) -> None:
    set_fields(joint, fields)
    if "springref" in fields:
        joint.springref = in_file_units(joint, fields["springref"])


def set_limits(element: Any, limits: list[float] | None) -> None:
    """MuJoCo needs the two limits to differ."""
    element.limited, element.margin = OFF if limits is None else ON, 0
    if limits is not None:
        element.range = limits[0], max(limits[1], np.nextafter(limits[0], np.inf))


def set_joint_limits(joint: Any, limits: list[float] | None) -> None:
    set_limits(joint, limits and list(in_file_units(joint, limits)))


def add_joints(parts: Parts, body: Json, index: int) -> None:
    link = parts.links[index]
    if "joint" not in body:
        parts.joints[index, 0] = made = link.add_freejoint()
        made.align, made.armature = 0, KINEMATIC_ARMATURE if body["role"] == "kinematic" else 0
        return
    joint = body["joint"]
    frame = placement(joint["child_xform"])
    for number, dof in enumerate(joint["dofs"][: 1 if joint["type"] == "ball" else None]):
        kind = "BALL" if joint["type"] == "ball" else "HINGE" if dof["is_angular"] else "SLIDE"
        parts.joints[index, number] = made = link.add_joint(
            type=getattr(mujoco.mjtJoint, f"mjJNT_{kind}"),
            pos=frame["pos"],
            axis=placement([0, 0, 0, *joint["child_xform"][3:]], dof["axis"])["pos"],
            ref=0,
            actfrclimited=OFF,
        )
        set_joint_limits(made, dof.get("limits"))
        set_joint_fields(made, dof["fields"])


def set_mass(link: Any, body: Json) -> None:
    link.mass, link.ipos, link.inertia, link.iquat = 0, [0, 0, 0], [0, 0, 0], [1, 0, 0, 0]
    if body["mass"] > 0:
        link.mass, link.ipos = body["mass"], body["com"]
        link.fullinertia = np.take(body["inertia"], [0, 4, 8, 1, 2, 5])
    elif body["role"] == "kinematic":
        link.mass, link.inertia = 1, [1, 1, 1]
    elif link.joints:  # MuJoCo moves nothing that has no mass.
        link.mass, link.inertia = 1e-9, [1e-12] * 3
    link.explicitinertial = link.mass > 0


def add_body(parts: Parts, body: Json, index: int) -> None:
    parent = parts.links[body.get("joint", {}).get("parent", -1)]
    pose = body["joint"]["zero_pose"] if "joint" in body else body["pose"]
    parts.links[index] = link = parent.add_body(**placement(pose))
    add_joints(parts, body, index)
    set_mass(link, body)
    set_fields(link, body["fields"])


def hull(spec: Any, name: str, points: Any) -> Json:
    spec.add_mesh(name=name, uservert=np.ravel(points))
    return {"name": name, "type": mujoco.mjtGeom.mjGEOM_MESH, "meshname": name}


def plates(points: Numbers, triangles: list[int]) -> Iterator[Numbers]:
    for corners in points[np.reshape(triangles, (-1, 3))]:
        area = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        out = area * (PLATE_HALF_THICKNESS / np.linalg.norm(area))
        yield np.vstack([corners + out, corners - out])


def height_field(spec: Any, name: str, points: Numbers, columns: int, half: list[float]) -> Json:
    """MuJoCo scales the heights to run from 0 to the third size."""
    size = [half[0], half[1], max(2 * half[2], 1e-9), 0.1]
    rows = len(points) // columns
    spec.add_hfield(name=name, nrow=rows, ncol=columns, size=size, userdata=points[:, 2])
    return {"name": name, "type": mujoco.mjtGeom.mjGEOM_HFIELD, "hfieldname": name}


def geoms_of(spec: Any, shape: Json, name: str, meshes: list[Json]) -> list[Json]:
    """MuJoCo has no cone, and collides every mesh as its hull."""
    kind, size, pose = shape["kind"], shape["size"], placement(shape["pose"])
    if kind == "cone":
        angles = np.linspace(0, 2 * np.pi, CONE_SIDES, endpoint=False)
        rim = [(size[0] * np.cos(angle), size[0] * np.sin(angle), -size[1]) for angle in angles]
        return [hull(spec, name, [(0, 0, size[1]), *rim]) | pose]
    if "mesh" not in shape:
        geom = getattr(mujoco.mjtGeom, f"mjGEOM_{kind.upper()}")
        return [{"name": name, "type": geom, "size": [0, 0, 1] if kind == "plane" else size} | pose]
    mesh = meshes[shape["mesh"]]
    points = np.reshape(mesh["points"], (-1, 3))
    if kind == "hull":
        return [hull(spec, name, points) | pose]
    if columns := mesh["field_columns"]:
        bottom = placement(shape["pose"], (0, 0, -size[2]))
        return [height_field(spec, name, points, columns, size) | bottom]
    parts = np.split(np.reshape(mesh["triangles"], (-1, 3)), mesh["part_ends"][:-1])
    pieces = (
        (points[np.unique(part)] for part in parts)
        if mesh["part_ends"]
        else plates(points, mesh["triangles"])
    )
    return [hull(spec, f"{name}.{number}", piece) | pose for number, piece in enumerate(pieces)]


def surface_of(shape: Json) -> Json:
    material = shape["material"]
    return {
        "friction[0]": material["mu"],
        "friction[1]": material["mu_torsional"],
        "friction[2]": material["mu_rolling"],
        "condim": shape["condim"] if material["mu"] > 0 else 1,
        "priority": round(material["priority"]),
        "contype": shape["contype"],
        "conaffinity": shape["conaffinity"],
    } | dict(shape["fields"])


def add_shape(parts: Parts, scene: Json, index: int) -> None:
    shape = scene["shapes"][index]
    forms = geoms_of(parts.spec, shape, parts.new_name(), scene["meshes"])
    parts.geoms[index] = [parts.links[shape["body"]].add_geom(**form) for form in forms]
    for geom in parts.geoms[index]:
        set_fields(geom, surface_of(shape))


def mixed_softness(a: Json, b: Json) -> Json:
    """What MuJoCo would make of two geoms of one priority."""
    mixed = {key: np.add(a[key], b[key]) / 2 for key in ("solref", "solimp")}
    is_direct = min(a["solref"][0], b["solref"][0]) <= 0
    return mixed | ({"solref": np.minimum(a["solref"], b["solref"])} if is_direct else {})


def combined_pair(scene: Json, first: int, second: int) -> Json:
    """MuJoCo takes the larger of two shapes' friction. A pair of their own gives another rule."""
    shapes = scene["shapes"]
    a, b = shapes[first]["material"], shapes[second]["material"]
    mu = COMBINED[scene["friction_combine"]](a["mu"], b["mu"])
    torsional, rolling = (max(a[key], b[key]) for key in ("mu_torsional", "mu_rolling"))
    return {
        "shapes": [first, second],
        "collide": True,
        "friction": [mu, mu, torsional, rolling, rolling],
        "condim": max(shapes[first]["condim"], shapes[second]["condim"]),
        "margin": a["margin"] + b["margin"],
        "softness": mixed_softness(shapes[first]["fields"], shapes[second]["fields"]),
    }


def add_pair(parts: Parts, pair: Json) -> None:
    """MuJoCo cannot keep two geoms apart, so such a pair gets a margin that no contact reaches."""
    rules = {key: pair[key] for key in ("friction", "condim", "margin")} | pair["softness"]
    rules |= {} if pair["collide"] else {"margin": -1e6}
    for first in parts.geoms[pair["shapes"][0]]:
        for second in parts.geoms[pair["shapes"][1]]:
            parts.spec.add_pair(
                geomname1=parts.name_of(first),
                geomname2=parts.name_of(second),
                **rules,
            )


def exclude(parts: Parts, first: Any, second: Any) -> None:
    parts.spec.add_exclude(bodyname1=parts.name_of(first), bodyname2=parts.name_of(second))


def add_mimic(parts: Parts, mimic: Json) -> None:
    """MuJoCo measures each joint from its `ref`."""
    follower, leader = (parts.joints[mimic[key], 0] for key in ("follower", "leader"))
    joints = {"name1": parts.name_of(follower), "name2": parts.name_of(leader)}
    equality = parts.spec.add_equality(
        type=mujoco.mjtEq.mjEQ_JOINT,
        objtype=mujoco.mjtObj.mjOBJ_JOINT,
        **joints,
        **mimic["softness"],
    )
    own, other = (joint.ref / in_file_units(joint, 1.0) for joint in (follower, leader))
    equality.data[:2] = mimic["offset"] - own + mimic["ratio"] * other, mimic["ratio"]


def add_site(parts: Parts, body: int, **frame: Any) -> str:
    return parts.name_of(parts.links[body].add_site(**frame))


def add_loop(parts: Parts, loop: Json) -> None:
    for end in range(2 if loop["type"] == "revolute" else 1):
        along = np.multiply(loop["axis"], HINGE_LENGTH * end)
        sites = {
            key: add_site(parts, loop[side], **placement(loop[f"{side}_xform"], along))
            for key, side in (("name1", "child"), ("name2", "parent"))
        }
        kind = mujoco.mjtEq.mjEQ_WELD if loop["type"] == "fixed" else mujoco.mjtEq.mjEQ_CONNECT
        equality = parts.spec.add_equality(
            type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, **sites, **loop["softness"]
        )
        equality.data[10] = loop["torquescale"]


def add_missing_bodies(parts: Parts, scene: Json) -> None:
    parts.links[-1] = parts.spec.worldbody
    for index in scene["body_order"]:
        if index not in parts.links:
            add_body(parts, scene["bodies"][index], index)
    for index in range(len(scene["shapes"])):
        if index not in parts.geoms:
            add_shape(parts, scene, index)


def build_bodies(scene: Json) -> Parts:
    """Everything but the tendons, actuators and drives."""
    parts = Parts(mujoco.MjSpec())
    parts.spec.compiler.degree = False
    parts.spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    parts.spec.option.gravity = scene["gravity"]
    parts.spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_FILTERPARENT)
    add_missing_bodies(parts, scene)
    for pair in scene["pairs"] + [
        combined_pair(scene, *shapes) for shapes in scene["combined_pairs"]
    ]:
        add_pair(parts, pair)
    for first, second in scene["exclusions"]:
        exclude(parts, parts.links[first], parts.links[second])
    for mimic in scene["mimics"]:
        add_mimic(parts, mimic)
    for loop in scene["loops"]:
        add_loop(parts, loop)
    return parts
