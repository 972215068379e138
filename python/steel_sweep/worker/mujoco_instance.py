"""A scene as a compiled MuJoCo model, with the places of the scene's parts in it."""

from __future__ import annotations

from typing import Any

import mujoco
import numpy as np

from engine import BODY_WIDTH, UNKNOWN_WORK, Json, Numbers
from mujoco_file import FileEditor
from mujoco_model import KINEMATIC_ARMATURE, build_bodies
from mujoco_options import configure
from mujoco_transmissions import add_missing_transmissions
from own_file import check_poses


class Instance:
    def __init__(self, scene: Json) -> None:
        self.scene = scene
        self.editor = FileEditor(scene) if "file" in scene else None
        parts = self.editor.edit() if self.editor else build_bodies(scene)
        add_missing_transmissions(parts, scene)
        parts.spec.option.timestep = scene["dt"]
        configure(parts.spec.option, scene["solver"]["arguments"])
        parts.spec.option.disableflags |= self.editor.flags if self.editor else 0
        self.model = model = parts.spec.compile()
        # MuJoCo scales its tolerance by the mean inertia, which a kinematic body's would swamp.
        pushed = model.dof_M0[model.dof_armature < KINEMATIC_ARMATURE]
        if 0 < len(pushed) < model.nv:
            model.opt.tolerance *= pushed.mean() / model.dof_M0.mean()

        self.bodies = [parts.links[body].id for body in range(len(scene["bodies"]))]
        self.shapes = {geom.id: shape for shape, geoms in parts.geoms.items() for geom in geoms}
        joints = {key: joint.id for key, joint in parts.joints.items()}
        self.slots = {
            key: (model.jnt_qposadr[joint], model.jnt_dofadr[joint])
            for key, joint in joints.items()
        }
        dofs = [self.slots[drive["body"], drive["dof"]] for drive in scene["drives"]]
        self.dof_q, self.dof_qd = np.array(dofs, dtype=int).reshape(-1, 2).T
        self.driven = [index for index, actuator in parts.drives.items() if actuator is not None]
        self.drives = [parts.drives[index].id for index in self.driven]
        self.actuators = [parts.actuators[index].id for index in range(len(scene["actuators"]))]
        self.tendons = {
            index: tendon.id for index, tendon in parts.tendons.items() if tendon is not None
        }
        self.balls = {
            index: joints[one["elements"][0]["body"], 0]
            for index, one in enumerate(scene["transmissions"])
            if one["use"] == "ball"
        }
        # Whether forces act that the scene's drives do not account for.
        self.has_other_forces = bool(
            scene["transmissions"] or scene.get("file", {}).get("has_dropped_parts")
        )

    def new_data(self, start: Numbers) -> Any:
        """`start` has the joint positions, then the joint speeds, in the scene's own order."""
        model, scene = self.model, self.scene
        data = mujoco.MjData(model)
        if self.editor:
            self.editor.start(model, data)
        positions, speeds = np.split(start, [len(scene["joint_q"])])
        for index, (body, (q, qd)) in enumerate(
            zip(scene["bodies"], scene["body_slots"], strict=True)
        ):
            count = len(body["joint"]["dofs"]) if "joint" in body else 6
            if count == 0:
                continue
            has_quaternion = body.get("joint", {"type": "ball"})["type"] == "ball"
            own = positions[q : q + count + has_quaternion], speeds[qd : qd + count]
            own = self.editor.exact_start(index, *own) if self.editor else own
            for array, slot, values in zip(
                (data.qpos, data.qvel), self.slots[index, 0], own, strict=True
            ):
                array[slot : slot + len(values)] = values
        for actuator, source in zip(self.actuators, scene["actuators"], strict=True):
            if model.actuator_actadr[actuator] >= 0:
                data.act[model.actuator_actadr[actuator]] = source["activation"]
        return data

    def at_start(self) -> Any:
        """Returns the data of a script's world, with its first controls."""
        data = self.new_data(np.array(self.scene["joint_q"] + self.scene["joint_qd"]))
        self.take_row(data, self.scene["controls"][0]["row"])
        mujoco.mj_forward(self.model, data)
        return data

    def take_row(self, data: Any, row: Any) -> None:
        """Applies a whole row of controls, which ends with the kinematic bodies' motions."""
        own = len(row) - BODY_WIDTH * len(self.scene["kinematic_slots"])
        self.apply_controls(data, np.array(row[:own]))
        self.move_kinematic_bodies(data, np.array(row[own:]))

    def check_against_scene(self) -> None:
        data = self.new_data(np.array(self.scene["joint_q"] + self.scene["joint_qd"]))
        mujoco.mj_kinematics(self.model, data)
        last = {own: body for body, own in enumerate(self.bodies)}
        check_poses(
            self.scene,
            {body: [*data.xpos[own], *np.roll(data.xquat[own], -1)] for own, body in last.items()},
            "MuJoCo",
        )

    def apply_controls(self, data: Any, row: Numbers) -> None:
        """Applies the part of a row that is for the dofs, the actuators and the bodies."""
        model = self.model
        ends = 3 * len(self.dof_q), 3 * len(self.dof_q) + len(self.actuators)
        dofs, controls, wrenches = row[: ends[0]], row[ends[0] : ends[1]], row[ends[1] :]
        target, velocity, force = dofs.reshape(-1, 3)[self.driven].T
        gains = -model.actuator_biasprm[self.drives]
        data.ctrl[model.actuator_ctrladr[self.drives]] = (
            gains[:, 1] * target + gains[:, 2] * velocity
        ) / model.actuator_gainprm[self.drives, 0]
        data.qfrc_applied[self.dof_qd[self.driven]] = force
        data.ctrl[model.actuator_ctrladr[self.actuators]] = controls
        if wrenches.size:
            data.xfrc_applied[:] = 0
            np.add.at(data.xfrc_applied, self.bodies, wrenches.reshape(-1, 6))

    def move_kinematic_bodies(self, data: Any, motions: Numbers) -> None:
        for (body, _, _), motion in zip(
            self.scene["kinematic_slots"], motions.reshape(-1, BODY_WIDTH), strict=True
        ):
            (q, qd), rotation, spin = self.slots[body, 0], np.roll(motion[3:7], 1), np.zeros(3)
            mujoco.mju_rotVecQuat(spin, motion[10:], rotation * [1, -1, -1, -1])
            data.qpos[q : q + 7] = *motion[:3], *rotation
            data.qvel[qd : qd + 6] = *motion[7:10], *spin

    def bodies_of(self, probe: Any) -> Numbers:
        spin = probe.cvel[:, :3]
        arm = probe.xipos - probe.subtree_com[self.model.body_rootid]
        velocity = probe.cvel[:, 3:] + np.cross(spin, arm)
        return np.hstack([probe.xpos, np.roll(probe.xquat, -1, axis=1), velocity, spin])[
            self.bodies
        ]

    def excesses(self, probe: Any) -> dict[int, float]:
        """Returns by how much each limited transmission is past its limits."""
        lengths = {index: probe.ten_length[tendon] for index, tendon in self.tendons.items()}
        for index, joint in self.balls.items():
            lengths[index] = 2 * np.arccos(min(abs(probe.qpos[self.model.jnt_qposadr[joint]]), 1))
        limits = {index: self.scene["transmissions"][index]["limits"] for index in lengths}
        return {
            index: max(bounds[0] - lengths[index], lengths[index] - bounds[1])
            for index, bounds in limits.items()
            if bounds
        }


def run(instance: Instance) -> None:
    """Steps a script's world to the end, and prints where everything is."""
    scene, data = instance.scene, instance.at_start()
    controls = {change["step"]: change["row"] for change in scene["controls"]}
    for step in range(scene["steps"]):
        if step in controls:
            instance.take_row(data, controls[step])
        mujoco.mj_step(instance.model, data)
    mujoco.mj_kinematics(instance.model, data)
    for body, own in zip(scene["bodies"], instance.bodies, strict=True):
        print(body["label"], *data.xpos[own])


class WorkMeter:
    """Follows one world's actuators, springs and tendon limits, for the checks on its energy and
    limits.

    Over one step, the trapezoid rule gives a spring's exact work, which is negative while an
    unstable one gains energy. Over several steps, the larger of the two ends' forces is taken.
    """

    def __init__(self) -> None:
        self.work = 0.0  # J
        self.before: tuple[int, Numbers, Numbers] | None = None  # Step, positions and forces.
        # The transmissions that have yet to come within their limits.
        self.outside: set[int] | None = None
        self.overrun: list[float] | None = None

    def update(self, instance: Instance, probe: Any, step: int) -> Json:
        model = instance.model
        for stage in (mujoco.mj_fwdPosition, mujoco.mj_fwdVelocity, mujoco.mj_fwdActuation):
            stage(model, probe)
        forces = probe.qfrc_actuator + probe.qfrc_passive - probe.qfrc_gravcomp
        if self.before is not None:
            moved = np.zeros(model.nv)
            mujoco.mj_differentiatePos(model, moved, 1, self.before[1], probe.qpos)
            ends = np.array([self.before[2] * moved, forces * moved])
            # The first step of a new force, and the swing of an explicit spring, need the factor of
            # 2.
            self.work += (
                2
                * (ends.mean(axis=0) if step == self.before[0] + 1 else ends.max(axis=0))
                .clip(min=0)
                .sum()
            )
        self.before = step, probe.qpos.copy(), forces
        self.follow_limits(instance, probe)
        if self.outside or model.nflex or model.flg_surfacevel or not self.work < UNKNOWN_WORK:
            self.work = UNKNOWN_WORK
        return {"work": self.work} | ({"overrun": self.overrun} if self.overrun else {})

    def follow_limits(self, instance: Instance, probe: Any) -> None:
        transmissions = instance.scene["transmissions"]
        shares = {
            index: (excess, excess / transmissions[index]["tolerance"])
            for index, excess in instance.excesses(probe).items()
        }
        outside = {index for index, (_, share) in shares.items() if share > 0.01}
        self.outside = outside if self.outside is None else self.outside & outside
        if self.overrun and self.overrun[2]:
            self.overrun = None
        for index, (excess, share) in shares.items():
            is_from_start = index in self.outside
            if share > 1 and (not self.overrun or self.overrun[2] > is_from_start):
                self.overrun = [index, float(excess), is_from_start]
