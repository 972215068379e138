"""Builds a steel-sweep scene in MuJoCo.

Body `N` is the scene's body N, and geom `N` or `N.K` is its shape N or a piece of that shape. Each
dof that has a coordinate gets an actuator. docs/engines.md explains how materials map.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from engine import Json, Numbers

KINEMATIC_ARMATURE = 1e9  # So vast that the body keeps the velocity that it is given.
HINGE_LENGTH = 0.1  # m, between the two ball joints that make a loop's hinge
PLATE_HALF_THICKNESS = 2e-4  # m
CONE_SIDES = 64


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


def solref(ke: float, kd: float) -> list[float]:
    """As Newton's SolverMuJoCo has it: time constant 2/kd, damping ratio kd/(2·√ke).

    The defaults give MuJoCo's own, 0.02 and 1, which also stand in where there is no such spring.
    """
    return [2 / kd, kd / (2 * math.sqrt(ke))] if ke > 0 and kd > 0 else [0.02, 1.0]


def add_joints(link: Any, body: Json, index: int) -> None:
    if body["role"] == "kinematic":
        link.add_joint(type=mujoco.mjtJoint.mjJNT_FREE, armature=KINEMATIC_ARMATURE, align=0)
        return
    if "joint" not in body:
        link.add_freejoint().align = 0
        return
    joint = body["joint"]
    frame = placement(joint["child_xform"])
    for number, dof in enumerate(joint["dofs"][: 1 if joint["type"] == "ball" else None]):
        kind = "BALL" if joint["type"] == "ball" else "HINGE" if dof["is_angular"] else "SLIDE"
        made = link.add_joint(
            name=f"{index}.{number}",
            type=getattr(mujoco.mjtJoint, f"mjJNT_{kind}"),
            pos=frame["pos"],
            axis=placement([0, 0, 0, *joint["child_xform"][3:]], dof["axis"])["pos"],
            range=dof.get("limits", [0, 0]),
        )
        set_fields(made, dof["fields"])


def add_body(parent: Any, body: Json, index: int) -> Any:
    pose = body["joint"]["zero_pose"] if "joint" in body else body["pose"]
    link = parent.add_body(name=str(index), **placement(pose))
    add_joints(link, body, index)
    if body["mass"] > 0:
        link.mass, link.ipos = body["mass"], body["com"]
        link.fullinertia = np.take(body["inertia"], [0, 4, 8, 1, 2, 5])
    elif body["role"] == "kinematic":
        link.mass, link.ipos, link.inertia = 1, [0, 0, 0], [1, 1, 1]
    elif link.joints:  # MuJoCo moves nothing that has no mass.
        link.mass, link.ipos, link.inertia = 1e-9, [0, 0, 0], [1e-12] * 3
    link.explicitinertial = link.mass > 0
    return link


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
    pieces = enumerate(plates(points, mesh["triangles"]))
    return [hull(spec, f"{name}.{number}", plate) | pose for number, plate in pieces]


def add_shapes(spec: Any, scene: Json, links: dict[int, Any]) -> None:
    for index, shape in enumerate(scene["shapes"]):
        material = shape["material"]
        surface = {
            "friction": [material[key] for key in ("mu", "mu_torsional", "mu_rolling")],
            "condim": shape["condim"] if material["mu"] > 0 else 1,
            "solref": solref(material["ke"], material["kd"]),
            "contype": shape["contype"],
            "conaffinity": shape["conaffinity"],
        }
        for geom in geoms_of(spec, shape, str(index), scene["meshes"]):
            set_fields(links[shape["body"]].add_geom(**geom, **surface), shape["fields"])


def add_averaged_pair(spec: Any, shapes: list[Json], first: int, second: int) -> None:
    """MuJoCo takes the larger of two shapes' friction. A pair of their own gives the average."""
    a, b = shapes[first]["material"], shapes[second]["material"]
    mu, ke, kd = ((a[key] + b[key]) / 2 for key in ("mu", "ke", "kd"))
    torsional, rolling = (max(a[key], b[key]) for key in ("mu_torsional", "mu_rolling"))
    spec.add_pair(
        geomname1=str(first),
        geomname2=str(second),
        friction=[mu, mu, torsional, rolling, rolling],
        condim=max(shapes[first]["condim"], shapes[second]["condim"]),
        solref=solref(ke, kd),
        margin=a["margin"] + b["margin"],
    )


def add_equalities(spec: Any, scene: Json, links: dict[int, Any]) -> None:
    kinds, objects = mujoco.mjtEq, mujoco.mjtObj
    for mimic in scene["mimics"]:
        joints = {"name1": f"{mimic['follower']}.0", "name2": f"{mimic['leader']}.0"}
        equality = spec.add_equality(type=kinds.mjEQ_JOINT, objtype=objects.mjOBJ_JOINT, **joints)
        equality.data[:2] = mimic["offset"], mimic["ratio"]
    for number, loop in enumerate(scene["loops"]):
        for end in range(2 if loop["type"] == "revolute" else 1):
            sites = {}
            for key, side in (("name1", "child"), ("name2", "parent")):
                sites[key] = f"{number}.{end}.{side}"
                along = np.multiply(loop["axis"], HINGE_LENGTH * end)
                frame = placement(loop[f"{side}_xform"], along)
                links[loop[side]].add_site(name=sites[key], **frame)
            kind = kinds.mjEQ_WELD if loop["type"] == "fixed" else kinds.mjEQ_CONNECT
            spec.add_equality(type=kind, objtype=objects.mjOBJ_SITE, **sites)


def add_actuators(spec: Any, scene: Json) -> None:
    """force = control - ke·q - kd·q̇, so that the control is ke·q_t + kd·q̇_t."""
    for drive in scene["drives"]:
        actuator = spec.add_actuator(
            trntype=mujoco.mjtTrn.mjTRN_JOINT,
            target=f"{drive['body']}.{drive['dof']}",
            biastype=mujoco.mjtBias.mjBIAS_AFFINE,
        )
        actuator.biasprm[:3] = 0, -drive["ke"], -drive["kd"]
        # Even a vast bound can turn a blow-up into a cycle that is at rest on every frame.
        if "effort_limit" in drive:
            actuator.forcerange = -drive["effort_limit"], drive["effort_limit"]


def build_model(scene: Json) -> Any:
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    spec.option.timestep, spec.option.gravity = scene["dt"], scene["gravity"]
    spec.option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_FILTERPARENT)
    links = {-1: spec.worldbody}
    for index in scene["body_order"]:
        body = scene["bodies"][index]
        links[index] = add_body(links[body.get("joint", {}).get("parent", -1)], body, index)
    add_shapes(spec, scene, links)
    for first, second in scene["averaged_pairs"]:
        add_averaged_pair(spec, scene["shapes"], first, second)
    for first, second in scene["exclusions"]:
        spec.add_exclude(bodyname1=str(first), bodyname2=str(second))
    add_equalities(spec, scene, links)
    add_actuators(spec, scene)
    return spec.compile()
