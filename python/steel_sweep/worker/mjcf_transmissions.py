"""An MJCF model's tendons, actuators and equalities, as a scene's tendons, actuators and loops."""

from __future__ import annotations

from typing import Any

import mujoco
import numpy as np

from engine import Json
from imports import listed, where
from mjcf_joints import JointReader, narrowed
from mjcf_model import Compiled, multiply, rotate, softness

WRAP, TRN, DYN, EQ = mujoco.mjtWrap, mujoco.mjtTrn, mujoco.mjtDyn, mujoco.mjtEq
LOOP_TYPES = {int(EQ.mjEQ_CONNECT): "ball", int(EQ.mjEQ_WELD): "fixed"}
FILTERS = {int(DYN.mjDYN_FILTER), int(DYN.mjDYN_FILTEREXACT)}
OBSTACLES = {int(WRAP.mjWRAP_SPHERE), int(WRAP.mjWRAP_CYLINDER)}


def nonzero(numbers: Json) -> Json:
    return {key: float(value) for key, value in numbers.items() if value}


class TransmissionReader:
    """`tendons` and `actuators` hold those that a scene can have, by MuJoCo's index."""

    def __init__(self, compiled: Compiled, joints: JointReader) -> None:
        self.compiled, self.model, self.joints = compiled, compiled.model, joints
        self.tendon_names = compiled.names_of("tendon")
        self.actuator_names = compiled.names_of("actuator")
        self.tendons: dict[int, Json] = {}
        for index in range(self.model.ntendon):
            if obstacle := self.obstacle_to_tendon(index):
                compiled.leave_out(obstacle, "tendons", index)
            else:
                self.tendons[index] = self.tendon(index)
        self.actuators: dict[int, Json] = {}
        for index in filter(self.is_on, range(self.model.nactuator)):
            if obstacle := self.obstacle_to_actuator(index):
                compiled.leave_out(obstacle, "actuators", index)
            else:
                self.actuators[index] = self.actuator(index)
        self.limit_total_forces()

    def wraps_of(self, tendon: int) -> range:
        return range(
            self.model.tendon_adr[tendon],
            self.model.tendon_adr[tendon] + self.model.tendon_num[tendon],
        )

    def is_threaded(self, wrap: int) -> bool:
        """Whether the obstacle's side site lies inside it."""
        model, data = self.model, self.compiled.data
        geom, side = model.wrap_objid[wrap], int(model.wrap_prm[wrap])
        if side < 0:
            return False
        offset = (data.site_xpos[side] - data.geom_xpos[geom]) @ data.geom_xmat[geom].reshape(3, 3)
        across = offset[: 2 if model.wrap_type[wrap] == WRAP.mjWRAP_CYLINDER else 3]
        return bool(np.linalg.norm(across) < model.geom_size[geom][0])

    def obstacle_to_tendon(self, index: int) -> str:
        kinds = self.model.wrap_type
        for wrap in self.wraps_of(index):
            if kinds[wrap] > int(WRAP.mjWRAP_CYLINDER):
                return "tendons on spools"
            if kinds[wrap] in OBSTACLES and kinds[wrap - 1] in OBSTACLES:
                return "tendons over chains of cylinders"
            if kinds[wrap] in OBSTACLES and self.is_threaded(wrap):
                return "tendons that pass through a geom"
        return ""

    def site(self, site: int) -> Json:
        return {
            "body": self.compiled.name_of(self.model.site_bodyid[site]),
            "position": listed(self.model.site_pos[site]),
        }

    def path_element(self, wrap: int) -> Json:
        model = self.model
        kind, target, number = model.wrap_type[wrap], model.wrap_objid[wrap], model.wrap_prm[wrap]
        if kind == WRAP.mjWRAP_PULLEY:
            return {"pulley": float(number)}
        if kind == WRAP.mjWRAP_SITE:
            return self.site(target)
        keys = {
            "body": self.compiled.name_of(model.geom_bodyid[target]),
            "position": listed(model.geom_pos[target]),
        }
        if number >= 0:
            side = self.site(int(number))
            keys |= {"side": side["position"], "side_body": side["body"]}
        radius = float(model.geom_size[target][0])
        if kind == WRAP.mjWRAP_SPHERE:
            return keys | {"sphere": radius}
        return keys | {
            "cylinder": radius,
            "axis": listed(rotate(model.geom_quat[target], [0, 0, 1]).round(14)),
        }

    def tendon(self, index: int) -> Json:
        model, wraps = self.model, self.wraps_of(index)
        keys: Json = {
            "name": self.tendon_names[index],
            "line": self.compiled.line_of("tendons", index),
        }
        if model.wrap_type[wraps[0]] == WRAP.mjWRAP_JOINT:
            keys["joints"] = {}
            for wrap in wraps:
                name = self.joints.names[model.wrap_objid[wrap]]
                keys["joints"][name] = keys["joints"].get(name, 0) + float(model.wrap_prm[wrap])
        else:
            keys["path"] = [self.path_element(wrap) for wrap in wraps]
        if model.tendon_limited[index]:
            keys["limits"] = narrowed(model.tendon_range[index], model.tendon_margin[index])
            keys |= softness(
                model.tendon_solref_lim[index], model.tendon_solimp_lim[index], "limit"
            )
        if model.tendon_frictionloss[index]:
            keys |= softness(
                model.tendon_solref_fri[index], model.tendon_solimp_fri[index], "friction"
            )
        low, high = listed(model.tendon_lengthspring[index])
        keys["rest_length"] = low if low == high else [low, high]
        numbers = {
            key: getattr(model, f"tendon_{key}")[index]
            for key in ("stiffness", "damping", "armature")
        }
        return keys | nonzero(numbers | {"friction": model.tendon_frictionloss[index]})

    def is_on(self, actuator: int) -> bool:
        group = self.model.actuator_group[actuator]
        is_in_disabled_group = 0 <= group <= 30 and self.model.opt.disableactuator >> group & 1
        return not (self.compiled.is_off("ACTUATION") or is_in_disabled_group)

    def obstacle_to_actuator(self, index: int) -> str:
        model = self.model
        kind, (target, reference) = int(model.actuator_trntype[index]), model.actuator_trnid[index]
        if (
            model.actuator_dyntype[index] > int(DYN.mjDYN_FILTEREXACT)
            or model.actuator_gaintype[index] > int(mujoco.mjtGain.mjGAIN_AFFINE)
            or model.actuator_biastype[index] > int(mujoco.mjtBias.mjBIAS_AFFINE)
            or model.actuator_ctrlnum[index] != 1
            or model.actuator_plugin[index] >= 0
        ):
            return "muscles, and other actuators whose force is not affine"
        if kind <= int(TRN.mjTRN_JOINTINPARENT):
            return "" if self.joints.is_scalar(target) else "actuators on ball and free joints"
        if kind == int(TRN.mjTRN_TENDON):
            return "" if target in self.tendons else "the actuators of those tendons"
        if kind == int(TRN.mjTRN_SITE) and reference < 0:
            return ""
        return "actuators with adhesion, a slider-crank or a reference site"

    def target_of(self, index: int) -> Json:
        model = self.model
        kind, target = model.actuator_trntype[index], model.actuator_trnid[index][0]
        gear = model.actuator_gear[model.actuator_outadr[index]]
        if kind == TRN.mjTRN_SITE:
            wrench = {
                key: listed(rotate(model.site_quat[target], part).round(14))
                for key, part in (("force", gear[:3]), ("torque", gear[3:]))
            }
            return {"site": self.site(target) | wrench}
        keys: Json = (
            {"tendon": self.tendon_names[target]}
            if kind == TRN.mjTRN_TENDON
            else {"joint": self.joints.names[target]}
        )
        keys |= {"gear": float(gear[0])} if gear[0] != 1 else {}
        return keys | nonzero(
            {"armature": model.actuator_armature[index], "damping": model.actuator_damping[index]}
        )

    def actuator(self, index: int) -> Json:
        model, data = self.model, self.compiled.data
        keys = {
            "name": self.actuator_names[index],
            "line": self.compiled.line_of("actuators", index),
        } | self.target_of(index)
        gain = model.actuator_gainprm[index][:3] * [1, *[model.actuator_gaintype[index] != 0] * 2]
        bias = model.actuator_biasprm[index][:3] * (model.actuator_biastype[index] != 0)
        slot, dynamics = model.actuator_ctrladr[index], int(model.actuator_dyntype[index])
        keys |= nonzero(
            {
                "kp": -bias[1],
                "kv": -bias[2],
                "bias": bias[0],
                "gain_length": gain[1],
                "gain_speed": gain[2],
                "ctrl": data.ctrl[slot],
            }
        )
        keys |= {"gain": float(gain[0])} if gain[0] != (-bias[1] or -bias[2] or 1) else {}
        keys |= (
            {"ctrl_range": listed(model.actuator_ctrlrange[slot])}
            if model.actuator_ctrllimited[slot]
            else {}
        )
        keys |= (
            {"force_range": listed(model.actuator_forcerange[index])}
            if model.actuator_forcelimited[index]
            else {}
        )
        if dynamics == int(DYN.mjDYN_NONE):
            return keys
        keys |= (
            {"time_constant": max(float(model.actuator_dynprm[index][0]), 1e-15)}
            if dynamics in FILTERS
            else {"integrates": True}
        )
        keys |= (
            {"activation_range": listed(model.actuator_actrange[index])}
            if model.actuator_actlimited[index]
            else {}
        )
        keys |= {"explicit_filter": True} if dynamics == int(DYN.mjDYN_FILTER) else {}
        keys |= {"actearly": True} if model.actuator_actearly[index] else {}
        return keys | nonzero({"activation": data.act[model.actuator_actadr[index]]})

    def limit_total_forces(self) -> None:
        """A joint or tendon may limit the sum of its actuators' forces."""
        model = self.model
        for key, prefix, names in (
            ("joint", "jnt", self.joints.names),
            ("tendon", "tendon", self.tendon_names),
        ):
            for index in where(getattr(model, f"{prefix}_actfrclimited")):
                bounds = getattr(model, f"{prefix}_actfrcrange")[index]
                own = [one for one in self.actuators.values() if one.get(key) == names[index]]
                if key == "joint" and self.is_moved_by_others(index):
                    self.compiled.leave_out(
                        "limits on what other actuators do to a joint", "joints", index
                    )
                if len(own) == 1:
                    own[0]["output_range"] = listed(bounds)
                elif (
                    key == "joint"
                    and bounds[0] == -bounds[1]
                    # MuJoCo's reading of a URDF has no actuators, and keeps each effort here.
                    and (model.nu == 0 or make_one_servo(own))
                ):
                    self.joints.effort_limits[index] = bounds[1]
                elif own:
                    self.compiled.leave_out(
                        "limits on the sum of several actuators", f"{key}s", index
                    )

    def is_moved_by_others(self, joint: int) -> bool:
        """Whether an actuator on a tendon or a site may push the joint."""
        tendons = {tendon["name"]: tendon for tendon in self.tendons.values()}
        return any(
            "joints" not in (tendon := tendons.get(one.get("tendon"), {}))
            or self.joints.names[joint] in tendon["joints"]
            for one in self.actuators.values()
            if "joint" not in one
        )

    def hold(self, index: int) -> bool:
        """An equality of one joint or tendon is a tendon whose two limits are equal."""
        model = self.model
        kind, first, offset = (
            model.eq_type[index],
            model.eq_obj1id[index],
            float(model.eq_data[index][0]),
        )
        if model.eq_obj2id[index] >= 0:
            return False
        soft = softness(model.eq_solref[index], model.eq_solimp[index], "limit")
        if kind == EQ.mjEQ_TENDON and first in self.tendons:
            tendon = self.tendons[first]
            self.tendons[-1 - index] = {
                "name": f"equality{index}/{tendon['name']}",
                **{key: tendon[key] for key in ("joints", "path") if key in tendon},
                "limits": [float(model.tendon_length0[first]) + offset] * 2,
                **soft,
            }
            return True
        if kind != EQ.mjEQ_JOINT:
            return False
        name, joint = f"equality{index}/{self.joints.names[first]}", self.joints.names[first]
        self.tendons[-1 - index] = {
            "name": name,
            "joints": {joint: 1},
            "limits": [self.joints.reference(first) + offset] * 2,
            **soft,
        }
        return True

    def loop_ends(self, index: int) -> tuple[list[int], list[Any], list[Any]]:
        """Returns the two bodies, and the frame on each, that an equality brings together."""
        model, numbers = self.model, self.model.eq_data[index]
        ends = [model.eq_obj1id[index], model.eq_obj2id[index]]
        if model.eq_objtype[index] == mujoco.mjtObj.mjOBJ_SITE:
            return (
                list(model.site_bodyid[ends]),
                list(model.site_pos[ends]),
                list(model.site_quat[ends]),
            )
        anchors = [numbers[:3], numbers[3:6]]
        return (
            ends,
            anchors[::-1] if model.eq_type[index] == EQ.mjEQ_WELD else anchors,
            [numbers[6:10], [1, 0, 0, 0]],
        )

    def loop(self, index: int) -> Json | None:
        model, compiled = self.model, self.compiled
        kind = LOOP_TYPES[int(model.eq_type[index])] if model.eq_data[index][10] else "ball"
        ends, anchors, quats = self.loop_ends(index)
        child, parent = sorted((0, 1), key=lambda side: compiled.is_static(ends[side]))
        if compiled.is_static(ends[child]):
            return None
        frames = [
            multiply(compiled.data.xquat[body], quat)
            for body, quat in zip(ends, quats, strict=True)
        ]
        if kind == "fixed" and abs(frames[0] @ frames[1]) < 1 - 1e-7:
            compiled.leave_out(
                "the rotation of welds that do not hold at the start", "equalities", index
            )
        loop = {"type": kind, "line": compiled.line_of("equalities", index), "collide_parent": True}
        if kind == "fixed" and model.eq_data[index][10] != 1:
            loop["torquescale"] = float(model.eq_data[index][10])
        loop |= softness(model.eq_solref[index], model.eq_solimp[index])
        loop |= {"name": name} if (name := model.equality(index).name) else {}
        loop |= {"body": compiled.body_names[ends[child]], "child_anchor": listed(anchors[child])}
        return loop | {
            "parent": compiled.name_of(ends[parent]),
            "parent_anchor": listed(anchors[parent]),
        }

    def scene_keys(self) -> Json:
        loops = []
        for index in where(self.model.eq_active0):
            if int(self.model.eq_type[index]) in LOOP_TYPES:
                loops.append(self.loop(index))
            elif index not in self.joints.carried_equalities and not self.hold(index):
                self.compiled.leave_out("equalities", "equalities", index)
        return {
            "loops": list(filter(None, loops)),
            "tendons": list(self.tendons.values()),
            "actuators": list(self.actuators.values()),
        }


def make_one_servo(actuators: list[Json]) -> bool:
    """Whether a joint's actuators become its drive, which the joint's `effort_limit` then
    bounds."""
    other = {"force_range", "time_constant", "integrates", "gain_length", "gain_speed"}
    gains = [one.get(key, 0) for one in actuators for key in ("kp", "kv")]
    return any(gains) and min(gains) >= 0 and not any(other & one.keys() for one in actuators)
