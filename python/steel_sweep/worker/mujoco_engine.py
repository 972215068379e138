"""MuJoCo itself. Each world has an MjData, and worlds with equal parameters share a model."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import mujoco
import numpy as np

from engine import BODY_WIDTH, TOUCH_WIDTH, Json, Numbers, Snapshot
from mujoco_instance import Instance, WorkMeter
from mujoco_options import members, options


def describe(request: Json) -> Json:
    solvers = {name: {"options": list(options())} for name in request["classes"]}
    return {"versions": {"mujoco": mujoco.__version__}, "gpu": "", "solvers": solvers}


def warned(data: Any, *kinds: str) -> bool:
    return any(data.warning[members("mjtWarning")[kind]].number > 0 for kind in kinds)


class MujocoWorlds:
    def __init__(self, request: Json, starts: Numbers) -> None:
        self.request, self.scene = request, request["scene"]
        instance = Instance(self.scene)
        if "file" in self.scene:
            instance.check_against_scene()
        self.instances = [instance for _ in starts]
        self.worlds = [instance.new_data(start) for start in starts]
        self.meters = [WorkMeter() for _ in starts]
        self.probe = mujoco.MjData(instance.model)
        self.threads = ThreadPoolExecutor(request["threads"])
        self.step = 0
        wrenches = 6 * len(self.scene["bodies"]) * self.scene["takes_wrenches"]
        self.controls = np.zeros(
            (len(starts), 3 * len(self.scene["drives"]) + len(self.scene["actuators"]) + wrenches)
        )

    def reset(self, world: int, start: Numbers) -> None:
        self.worlds[world], self.meters[world] = self.instances[world].new_data(start), WorkMeter()
        self.instances[world].apply_controls(self.worlds[world], self.controls[world])

    def set_parameters(self, world: int, scene: Json) -> None:
        instance, old = Instance(scene), self.worlds[world]
        data = instance.new_data(np.array(scene["joint_q"] + scene["joint_qd"]))
        data.qpos, data.qvel, data.act, data.qacc_warmstart = (
            old.qpos,
            old.qvel,
            old.act,
            old.qacc_warmstart,
        )
        self.instances[world], self.worlds[world] = instance, data
        instance.apply_controls(data, self.controls[world])

    def set_controls(self, rows: Numbers) -> None:
        rows = np.broadcast_to(rows, (len(self.worlds), rows.shape[1]))
        self.controls, motions = np.hsplit(rows, [self.controls.shape[1]])
        for world, (instance, data) in enumerate(zip(self.instances, self.worlds, strict=True)):
            instance.apply_controls(data, self.controls[world])
            instance.move_kinematic_bodies(data, motions[world])

    def advance(self, steps: int) -> float:
        if steps == 0:
            return 0.0

        def step_some(worlds: range) -> None:
            for world in worlds:
                mujoco.mj_step(self.instances[world].model, self.worlds[world], steps)

        worlds = range(len(self.worlds))
        count = min(self.request["threads"], len(worlds))
        start = time.perf_counter()
        if count == 1:
            step_some(worlds)
        else:
            list(self.threads.map(step_some, [worlds[first::count] for first in range(count)]))
        self.step += steps
        return time.perf_counter() - start

    def read(self) -> Snapshot:
        bodies = np.full((len(self.worlds), len(self.scene["bodies"]), BODY_WIDTH), np.nan)
        touches: list[list[float]] = []
        reports = [{"work": 0.0} for _ in self.worlds if self.instances[0].has_other_forces]
        for world, (instance, data) in enumerate(zip(self.instances, self.worlds, strict=True)):
            if warned(data, "badqpos", "badqvel", "badqacc"):
                continue
            probe = self.probe_of(instance.model, data)
            bodies[world] = instance.bodies_of(probe)
            if self.step == 0 or self.request["depths"]:
                mujoco.mj_collision(instance.model, probe)
                for hit in probe.contact:
                    touches += self.touch(world, hit, hit.dist - hit.includemargin, np.zeros(3))
            if self.request["forces"]:
                touches += self.forces(world, data)
            if reports:
                reports[world] = self.meters[world].update(instance, probe, self.step)
        full = [n for n, data in enumerate(self.worlds) if warned(data, "contactfull", "cnstrfull")]
        first = self.instances[0]
        dofs = np.array(
            [
                np.stack([data.qpos[first.dof_q], data.qvel[first.dof_qd]], axis=1)
                for data in self.worlds
            ]
        )
        return Snapshot(
            bodies,
            dofs,
            np.array(touches).reshape(-1, TOUCH_WIDTH),
            full,
            "MuJoCo's memory",
            transmissions=reports,
        )

    def probe_of(self, model: Any, data: Any) -> Any:
        """After a step only the state is current, so the rest is worked out in a copy."""
        probe = self.probe
        for name in ("qpos", "qvel", "act", "ctrl", "mocap_pos", "mocap_quat", "history", "time"):
            setattr(probe, name, getattr(data, name))
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_flex, mujoco.mj_comVel):
            stage(model, probe)
        return probe

    def touch(
        self, world: int, contact: Any, separation: float, force: Numbers
    ) -> list[list[float]]:
        """Returns no touch for a geom that the scene does not have, such as a flex."""
        first, second = (self.instances[world].shapes.get(geom) for geom in contact.geom)
        if first is None or second is None:
            return []
        return [[world, first, second, separation, *force, *contact.pos, *contact.frame[:3]]]

    def forces(self, world: int, data: Any) -> Iterator[list[float]]:
        wrench = np.zeros(6)
        for index, contact in enumerate(data.contact):
            mujoco.mj_contactForce(self.instances[world].model, data, index, wrench)
            yield from self.touch(world, contact, np.inf, wrench[:3] @ contact.frame.reshape(3, 3))

    def memory_bytes(self) -> int:
        used = sum(data.nbuffer + data.maxuse_arena for data in self.worlds)
        return int(sum(instance.model.nbuffer for instance in set(self.instances)) + used)


def build(request: Json, starts: Numbers) -> MujocoWorlds:
    # Otherwise MuJoCo appends its warnings to a file in the current folder.
    mujoco.set_mju_user_warning(
        lambda text: warnings.warn(text.partition(" Time =")[0], stacklevel=1)
    )
    return MujocoWorlds(request, starts)
