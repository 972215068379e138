"""MuJoCo itself. Each world has an MjData, and worlds with equal parameters share a model."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import mujoco
import numpy as np

from engine import BODY_WIDTH, TOUCH_WIDTH, Json, Numbers, Snapshot, pick_dofs
from mujoco_model import KINEMATIC_ARMATURE, build_model

# The run's step and the scene's gravity set the first two; the flags are options one by one.
WITHHELD = {"timestep", "gravity", "disableflags", "enableflags"}
FLAG_SETS = {"disable": "mjtDisableBit", "enable": "mjtEnableBit"}


def members(enumeration: str) -> dict[str, int]:
    """`mjSOL_CG` becomes `cg`."""
    items = getattr(mujoco, enumeration).__members__.items()
    return {name.partition("_")[2].lower(): int(value) for name, value in items if "_" in name}


def choices_of(option: str) -> dict[str, int]:
    named = [name for name in dir(mujoco) if name.lower() == f"mjt{option}"]
    return members(named[0]) if named else {}


def options() -> Iterator[Json]:
    defaults = mujoco.MjOption()
    for name in dir(defaults):
        value = getattr(defaults, name)
        if name.startswith("_") or name in WITHHELD:
            continue
        option = {"name": name, "default": value, "help": f"mjOption.{name}"}
        if choices := choices_of(name):
            default = next(choice for choice, number in choices.items() if number == value)
            yield option | {"type": "choice", "choices": list(choices), "default": default}
        elif isinstance(value, np.ndarray):
            yield option | {"type": "numbers", "default": value.tolist()}
        else:
            yield option | {"type": "integer" if isinstance(value, int) else "number"}
    for prefix, enumeration in FLAG_SETS.items():
        for flag in members(enumeration):
            if flag not in {"autoreset", "filterparent"}:
                meaning = f"A bit of mjOption.{prefix}flags"
                yield {
                    "name": f"{prefix}.{flag}",
                    "type": "boolean",
                    "default": False,
                    "help": meaning,
                }


def describe(request: Json) -> Json:
    solvers = {name: {"options": list(options())} for name in request["classes"]}
    return {"versions": {"mujoco": mujoco.__version__}, "gpu": "", "solvers": solvers}


def configure(option: Any, wanted: Json) -> None:
    # Autoreset would put a world that blew up back at its start, and the run could pass.
    option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_AUTORESET)
    for name, value in wanted.items():
        prefix, _, flag = name.partition(".")
        if flag:
            bit = members(FLAG_SETS[prefix])[flag] if value else 0
            setattr(option, f"{prefix}flags", getattr(option, f"{prefix}flags") | bit)
        else:
            setattr(option, name, choices_of(name)[value] if isinstance(value, str) else value)


def warned(data: Any, *kinds: str) -> bool:
    return any(data.warning[members("mjtWarning")[kind]].number > 0 for kind in kinds)


def compile_scene(scene: Json) -> Any:
    model = build_model(scene)
    configure(model.opt, scene["solver"]["arguments"])
    # MuJoCo scales its tolerance by the mean inertia, which a kinematic body's would swamp.
    pushed = model.dof_M0[model.dof_armature < KINEMATIC_ARMATURE]
    if 0 < len(pushed) < model.nv:
        model.opt.tolerance *= pushed.mean() / model.dof_M0.mean()
    return model


class MujocoWorlds:
    def __init__(self, request: Json, starts: Numbers) -> None:
        self.request, self.scene = request, request["scene"]
        model = compile_scene(self.scene)
        self.shapes = [int(model.geom(geom).name.partition(".")[0]) for geom in range(model.ngeom)]
        self.bodies = [model.body(str(body)).id for body in range(model.nbody - 1)]
        self.models = [model for _ in starts]
        self.worlds = [mujoco.MjData(model) for _ in starts]
        self.probe = mujoco.MjData(model)
        self.threads = ThreadPoolExecutor(request["threads"])
        self.step = 0
        self.drives = np.zeros((len(starts), 3 * model.nu))
        for world, start in enumerate(starts):
            self.reset(world, start)

    def reset(self, world: int, start: Numbers) -> None:
        data = self.worlds[world]
        mujoco.mj_resetData(self.models[world], data)
        data.qpos, data.qvel = np.split(start, [len(data.qpos)])
        self.apply_drives(world)

    def set_parameters(self, world: int, scene: Json) -> None:
        model, old = compile_scene(scene), self.worlds[world]
        data = mujoco.MjData(model)
        data.qpos, data.qvel, data.qacc_warmstart = old.qpos, old.qvel, old.qacc_warmstart
        self.models[world], self.worlds[world] = model, data
        self.apply_drives(world)

    def apply_drives(self, world: int) -> None:
        model, data = self.models[world], self.worlds[world]
        target, velocity, force = self.drives[world].reshape(-1, 3).T
        data.ctrl = -model.actuator_biasprm[:, 1] * target - model.actuator_biasprm[:, 2] * velocity
        data.qfrc_applied[[speed for _, speed in self.scene["dof_slots"]]] = force

    def set_controls(self, rows: Numbers) -> None:
        rows = np.broadcast_to(rows, (len(self.worlds), rows.shape[1]))
        self.drives, motions = np.hsplit(rows, [self.drives.shape[1]])
        for world, data in enumerate(self.worlds):
            self.apply_drives(world)
            kinematic = motions[world].reshape(-1, BODY_WIDTH)
            for (_, q, qd), motion in zip(self.scene["kinematic_slots"], kinematic, strict=True):
                rotation, spin = np.roll(motion[3:7], 1), np.zeros(3)
                mujoco.mju_rotVecQuat(spin, motion[10:], rotation * [1, -1, -1, -1])
                data.qpos[q : q + 7] = *motion[:3], *rotation
                data.qvel[qd : qd + 6] = *motion[7:10], *spin

    def advance(self, steps: int) -> float:
        if steps == 0:
            return 0.0

        def step_some(worlds: range) -> None:
            for world in worlds:
                mujoco.mj_step(self.models[world], self.worlds[world], steps)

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
        bodies = np.full((len(self.worlds), len(self.bodies), BODY_WIDTH), np.nan)
        touches: list[list[float]] = []
        for world, data in enumerate(self.worlds):
            if warned(data, "badqpos", "badqvel", "badqacc"):
                continue
            bodies[world] = self.bodies_of(self.models[world], data)
            if self.step == 0 or self.request["depths"]:
                mujoco.mj_collision(self.models[world], self.probe)
                touches += [
                    self.touch(world, hit, hit.dist, np.zeros(3)) for hit in self.probe.contact
                ]
            if self.request["forces"]:
                touches += self.forces(world, data)
        full = [n for n, data in enumerate(self.worlds) if warned(data, "contactfull", "cnstrfull")]
        positions = np.array([data.qpos for data in self.worlds])
        dofs = pick_dofs(self.scene, positions, np.array([data.qvel for data in self.worlds]))
        return Snapshot(
            bodies, dofs, np.array(touches).reshape(-1, TOUCH_WIDTH), full, "MuJoCo's memory"
        )

    def bodies_of(self, model: Any, data: Any) -> Numbers:
        """After a step only qpos and qvel are current, so the rest is worked out in the probe."""
        probe = self.probe
        probe.qpos, probe.qvel = data.qpos, data.qvel
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(model, probe)
        spin = probe.cvel[:, :3]
        arm = probe.xipos - probe.subtree_com[model.body_rootid]
        velocity = probe.cvel[:, 3:] + np.cross(spin, arm)
        return np.hstack([probe.xpos, np.roll(probe.xquat, -1, axis=1), velocity, spin])[
            self.bodies
        ]

    def touch(self, world: int, contact: Any, separation: float, force: Numbers) -> list[float]:
        return [world, self.shapes[contact.geom1], self.shapes[contact.geom2], separation, *force]

    def forces(self, world: int, data: Any) -> Iterator[list[float]]:
        wrench = np.zeros(6)
        for index, contact in enumerate(data.contact):
            mujoco.mj_contactForce(self.models[world], data, index, wrench)
            yield self.touch(world, contact, np.inf, wrench[:3] @ contact.frame.reshape(3, 3))

    def memory_bytes(self) -> int:
        used = sum(data.nbuffer + data.maxuse_arena for data in self.worlds)
        return int(sum({id(model): model.nbuffer for model in self.models}.values()) + used)


def build(request: Json, starts: Numbers) -> MujocoWorlds:
    # Otherwise MuJoCo appends its warnings to a file in the current folder.
    mujoco.set_mju_user_warning(
        lambda text: warnings.warn(text.partition(" Time =")[0], stacklevel=1)
    )
    return MujocoWorlds(request, starts)
