"""Builds a scene's tendons, actuators and drives in MuJoCo."""

from __future__ import annotations

from typing import Any

import mujoco
import numpy as np

from engine import Json
from mujoco_model import OFF, ON, Parts, add_site, set_fields, set_joint_limits, set_limits

TRN, DYN = mujoco.mjtTrn, mujoco.mjtDyn
# An actuator that applies no force.
SILENT: Json = {
    "fields": {"gainprm[0]": 0, "gainprm[1]": 0, "gainprm[2]": 0, "biasprm[0]": 0},
    "kp": 0,
    "kv": 0,
    "time_constant": 0,
    "integrates": False,
    "explicit_filter": False,
    "actearly": False,
    "ctrl_range": None,
    "force_range": None,
    "activation_range": None,
}


def set_tendon(tendon: Any, transmission: Json) -> None:
    set_limits(tendon, transmission["limits"])
    set_fields(tendon, transmission["softness"])
    set_fields(tendon, transmission["fields"] | {"springlength": transmission["rest_length"]})


def set_ball(parts: Parts, transmission: Json) -> None:
    joint, limits = parts.joints[transmission["elements"][0]["body"], 0], transmission["limits"]
    set_joint_limits(joint, limits and [0, limits[1]])
    for key in ("solref_limit", "solimp_limit"):
        setattr(joint, key, transmission["softness"][key])
    joint.stiffness[0] = transmission["fields"]["stiffness[0]"]


def add_obstacle(parts: Parts, tendon: Any, element: Json) -> None:
    quat = np.array([1.0, 0, 0, 0])
    if element["kind"] == "cylinder":
        mujoco.mju_quatZ2Vec(quat, np.array(element["direction"], float))
    geom = parts.links[element["body"]].add_geom(
        type=getattr(mujoco.mjtGeom, f"mjGEOM_{element['kind'].upper()}"),
        size=[element["radius"]] * 3,
        pos=element["point"],
        quat=quat,
        contype=0,
        conaffinity=0,
        mass=0,
    )
    side = element.get("side")
    tendon.wrap_geom(
        parts.name_of(geom), add_site(parts, side["body"], pos=side["point"]) if side else ""
    )


def add_tendon(parts: Parts, transmission: Json) -> Any:
    tendon = parts.spec.add_tendon(name=parts.new_name())
    for number, element in enumerate(transmission["elements"]):
        if element["kind"] == "joint":
            tendon.wrap_joint(
                parts.name_of(parts.joints[element["body"], element["dof"]]), element["scale"]
            )
        elif element["kind"] in {"sphere", "cylinder"}:
            add_obstacle(parts, tendon, element)
        else:
            if element["kind"] == "branch" and (number > 0 or element["scale"] != 1):
                tendon.wrap_pulley(1 / element["scale"])
            tendon.wrap_site(add_site(parts, element["body"], pos=element["point"]))
    set_tendon(tendon, transmission)
    return tendon


def set_force_law(actuator: Any, source: Json) -> None:
    """Sets all of an actuator but its target and its gear, and leaves a file's own filter as it
    is."""
    actuator.gaintype, actuator.biastype = (
        mujoco.mjtGain.mjGAIN_AFFINE,
        mujoco.mjtBias.mjBIAS_AFFINE,
    )
    set_fields(
        actuator,
        source["fields"]
        | {
            "biasprm[1]": -source["kp"],
            "biasprm[2]": -source["kv"],
            "inheritrange": 0,
            "actdim": -1,
        },
    )
    lag = DYN.mjDYN_FILTER if source["explicit_filter"] else DYN.mjDYN_FILTEREXACT
    dynamics = lag if source["time_constant"] else DYN.mjDYN_NONE
    actuator.dyntype = DYN.mjDYN_INTEGRATOR if source["integrates"] else dynamics
    actuator.actearly = source["actearly"]

    actuator.dynprm[0] = source["time_constant"]
    for name, key in (("ctrl", "ctrl"), ("force", "force"), ("act", "activation")):
        bounds = (
            source[f"{key}_range"] if name != "act" or actuator.dyntype != DYN.mjDYN_NONE else None
        )
        setattr(actuator, f"{name}limited", ON if bounds else OFF)
        setattr(
            actuator,
            f"{name}range",
            [bounds[0], max(bounds[1], np.nextafter(bounds[0], np.inf))] if bounds else [0, 0],
        )


def add_plain_actuator(parts: Parts, **target: Any) -> Any:
    """A file's defaults must not reach an actuator that we add."""
    return parts.spec.add_actuator(
        armature=0, damping=[0, 0, 0], delay=0, nsample=0, group=31, **target
    )


def add_actuator(parts: Parts, scene: Json, source: Json) -> Any:
    element = scene["transmissions"][source["transmission"]]["elements"][0]
    gear = np.array([1.0, 0, 0, 0, 0, 0])
    if source["transmission"] in parts.tendons:
        target = {
            "trntype": TRN.mjTRN_TENDON,
            "target": parts.name_of(parts.tendons[source["transmission"]]),
        }
    elif element["kind"] == "joint":
        target = {
            "trntype": TRN.mjTRN_JOINT,
            "target": parts.name_of(parts.joints[element["body"], element["dof"]]),
        }
    else:
        target = {
            "trntype": TRN.mjTRN_SITE,
            "target": add_site(parts, element["body"], pos=element["point"]),
        }
        gear = np.array(element["direction"] + element["torque"])
    actuator = add_plain_actuator(parts, gear=gear * source["gear"], **target)
    set_force_law(actuator, source)
    return actuator


def add_drive(parts: Parts, drive: Json) -> Any:
    """force = gain·control - ke·q - kd·q̇. The gain is that of a position or a velocity servo."""
    joint = parts.name_of(parts.joints[drive["body"], drive["dof"]])
    actuator = add_plain_actuator(
        parts, trntype=TRN.mjTRN_JOINT, target=joint, gear=[1, 0, 0, 0, 0, 0]
    )
    # Even a vast bound can turn a blow-up into a cycle that is at rest on every frame.
    effort, gain = drive.get("effort_limit"), drive["ke"] or drive["kd"] or 1
    set_force_law(
        actuator,
        SILENT
        | {"kp": drive["ke"], "kv": drive["kd"], "force_range": effort and [-effort, effort]},
    )
    actuator.gainprm[0], actuator.gaintype = gain, mujoco.mjtGain.mjGAIN_FIXED
    return actuator


def add_missing_transmissions(parts: Parts, scene: Json) -> None:
    for index, transmission in enumerate(scene["transmissions"]):
        if index in parts.tendons:
            continue
        if transmission["use"] == "tendon":
            parts.tendons[index] = add_tendon(parts, transmission)
        elif transmission["use"] == "ball":
            set_ball(parts, transmission)
    for index, drive in enumerate(scene["drives"]):
        if index not in parts.drives:
            parts.drives[index] = add_drive(parts, drive)
    for index, source in enumerate(scene["actuators"]):
        if index not in parts.actuators:
            parts.actuators[index] = add_actuator(parts, scene, source)
