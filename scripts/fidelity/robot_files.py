"""Writes a task's robot as a URDF with OBJ meshes, as a user would have it."""

import itertools
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from draw_scenes import Json
from tasks import Task

DRIVE_KEYS = ("ke", "kd", "q", "target", "target_velocity")


def words(numbers: list[float]) -> str:
    return " ".join(map(str, numbers))


def write_prism(path: Path, corners: list[list[float]]) -> None:
    """`corners` go round the foot and then round the top. An OBJ counts them from 1."""
    sides = len(corners) // 2
    faces = []
    for here, after in itertools.pairwise([*range(1, sides + 1), 1]):
        faces += [[here, after, after + sides], [here, after + sides, here + sides]]
    for here in range(2, sides):
        faces += [[1, here + 1, here], [sides + 1, sides + here, sides + here + 1]]
    lines = [f"v {words(corner)}" for corner in corners] + [f"f {a} {b} {c}" for a, b, c in faces]
    path.write_text("\n".join(lines) + "\n")


def add_geometry(geometry: Element, shape: Json, mesh: Path) -> list[float]:
    """Returns the shape's half extents."""
    if "hull" in shape:
        write_prism(mesh, shape["hull"])
        SubElement(geometry, "mesh", filename=mesh.name)
        return [max(column) for column in zip(*shape["hull"], strict=True)]
    if "box" in shape:
        SubElement(geometry, "box", size=words([2 * half for half in shape["box"]]))
        return list(shape["box"])
    if "sphere" in shape:
        SubElement(geometry, "sphere", radius=str(shape["sphere"]))
        return [shape["sphere"]] * 3
    radius, half = shape["cylinder"]
    SubElement(geometry, "cylinder", radius=str(radius), length=str(2 * half))
    return [radius, radius, half]


def add_link(robot: Element, body: Json, folder: Path) -> None:
    link, shape = SubElement(robot, "link", name=body["name"]), body["shapes"][0]
    origin = {
        "xyz": words(shape.get("position", [0, 0, 0])),
        "rpy": words(shape.get("rpy", [0] * 3)),
    }
    collision, inertial = SubElement(link, "collision"), SubElement(link, "inertial")
    SubElement(collision, "origin", origin)
    half = add_geometry(SubElement(collision, "geometry"), shape, folder / f"{body['name']}.obj")
    SubElement(inertial, "origin", origin)
    SubElement(inertial, "mass", value=str(body["mass"]))
    squares = sum(one * one for one in half)
    moments = {
        f"i{axis}{axis}": str(body["mass"] * (squares - one * one) / 3)
        for axis, one in zip("xyz", half, strict=True)
    }
    SubElement(inertial, "inertia", moments, ixy="0", ixz="0", iyz="0")


def add_joint(robot: Element, body: Json) -> None:
    own = body["joint"]
    kind = "continuous" if own["type"] == "revolute" and "limits" not in own else own["type"]
    joint = SubElement(robot, "joint", name=body["name"] + "_joint", type=kind)
    SubElement(joint, "parent", link=own.get("parent", "base"))
    SubElement(joint, "child", link=body["name"])
    SubElement(joint, "origin", xyz=words(own.get("parent_anchor", [0, 0, 0])))
    axis = own["axis"]
    direction = [float(axis == name) for name in "xyz"] if isinstance(axis, str) else axis
    SubElement(joint, "axis", xyz=words(direction))
    lower, upper = own.get("limits", [-1, 1])
    bounds = {"lower": str(lower), "upper": str(upper)} if kind != "continuous" else {}
    SubElement(joint, "limit", bounds, effort=str(own.get("effort_limit", 1000)), velocity="100")


def scene_with_urdf(task: Task, folder: Path) -> Json:
    robot, root = Element("robot", name="robot"), task.robot[0]
    is_floating = "joint" not in root
    if not is_floating:
        SubElement(robot, "link", name="base")
    drives = {}
    for body in task.robot:
        add_link(robot, body, folder)
        if "joint" in body:
            add_joint(robot, body)
            drives[body["name"] + "_joint"] = {
                key: value for key, value in body["joint"].items() if key in DRIVE_KEYS
            }
    ElementTree(robot).write(folder / "robot.urdf")
    source: Json = {"file": "robot.urdf"}
    source |= {"floating": True, "position": root["position"]} if is_floating else {}
    scene = task.scene() | {"import": [source], "joints": drives, "bodies": task.bodies}
    return {key: value for key, value in scene.items() if value != []}
