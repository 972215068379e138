"""MuJoCo itself. The scene arrives as MJCF, with geom `N` or `N.K` standing for shape N."""

from __future__ import annotations

import time
import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import mujoco
import numpy as np

from engine import BODY_WIDTH, TOUCH_WIDTH, Json, Numbers, Snapshot, pick_axes

# The run's step and the scene's gravity set the first two; the flags are options one by one.
WITHHELD = {"timestep", "gravity", "disableflags", "enableflags"}
KINEMATIC_ARMATURE = 1e9  # As in mjcf.cpp.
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
    # Left on, it would put a world that blew up back at its start, and the run could pass.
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


class MujocoWorlds:
    def __init__(self, request: Json, starts: Numbers) -> None:
        self.request = request
        self.model = mujoco.MjModel.from_xml_string(request["source"])
        configure(self.model.opt, request["options"])
        # MuJoCo scales its tolerance by the mean inertia, which a kinematic body's would swamp.
        pushed = self.model.dof_M0[self.model.dof_armature < KINEMATIC_ARMATURE]
        if 0 < len(pushed) < self.model.nv:
            self.model.opt.tolerance *= pushed.mean() / self.model.dof_M0.mean()
        self.shapes = [
            int(self.model.geom(geom).name.partition(".")[0]) for geom in range(self.model.ngeom)
        ]
        self.bodies = [self.model.body(str(body)).id for body in range(self.model.nbody - 1)]
        self.worlds = [mujoco.MjData(self.model) for _ in starts]
        self.probe = mujoco.MjData(self.model)
        self.threads = ThreadPoolExecutor(request["threads"])
        self.changes = deque(request["changes"])
        self.step = 0
        for data, start in zip(self.worlds, starts, strict=True):
            data.qpos, data.qvel = np.split(start, [request["positions"]])
        self.steer()

    def steer(self) -> None:
        while self.changes and self.changes[0][0] <= self.request["first_step"] + self.step:
            _, array, index, value = self.changes.popleft()
            for data in self.worlds:
                getattr(data, array)[index] = value

    def advance(self, steps: int) -> float:
        seconds = 0.0
        end = self.step + steps
        while self.step < end:
            change = self.changes[0][0] - self.request["first_step"] if self.changes else end
            seconds += self.step_all(min(change, end) - self.step)
            self.steer()
        return seconds

    def step_all(self, steps: int) -> float:
        def step_some(worlds: list[Any]) -> None:
            for data in worlds:
                mujoco.mj_step(self.model, data, steps)

        count = min(self.request["threads"], len(self.worlds))
        start = time.perf_counter()
        if count == 1:
            step_some(self.worlds)
        else:
            list(self.threads.map(step_some, [self.worlds[first::count] for first in range(count)]))
        self.step += steps
        return time.perf_counter() - start

    def read(self) -> Snapshot:
        bodies = np.full((len(self.worlds), self.model.nbody - 1, BODY_WIDTH), np.nan)
        touches: list[list[float]] = []
        for world, data in enumerate(self.worlds):
            if warned(data, "badqpos", "badqvel", "badqacc"):
                continue
            bodies[world] = self.bodies_of(data)
            if self.step == 0 or self.request["depths"]:
                mujoco.mj_collision(self.model, self.probe)
                touches += [
                    self.touch(world, hit, hit.dist, np.zeros(3)) for hit in self.probe.contact
                ]
            if self.request["forces"]:
                touches += self.forces(world, data)
        full = [n for n, data in enumerate(self.worlds) if warned(data, "contactfull", "cnstrfull")]
        positions = np.array([data.qpos for data in self.worlds])
        axes = pick_axes(self.request, positions, np.array([data.qvel for data in self.worlds]))
        return Snapshot(
            bodies, axes, np.array(touches).reshape(-1, TOUCH_WIDTH), full, "MuJoCo's memory"
        )

    def bodies_of(self, data: Any) -> Numbers:
        """After a step only qpos and qvel are current, so the rest is worked out in the probe."""
        probe = self.probe
        probe.qpos, probe.qvel = data.qpos, data.qvel
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(self.model, probe)
        spin = probe.cvel[:, :3]
        arm = probe.xipos - probe.subtree_com[self.model.body_rootid]
        velocity = probe.cvel[:, 3:] + np.cross(spin, arm)
        return np.hstack([probe.xpos, np.roll(probe.xquat, -1, axis=1), velocity, spin])[
            self.bodies
        ]

    def touch(self, world: int, contact: Any, separation: float, force: Numbers) -> list[float]:
        return [world, self.shapes[contact.geom1], self.shapes[contact.geom2], separation, *force]

    def forces(self, world: int, data: Any) -> Iterator[list[float]]:
        wrench = np.zeros(6)
        for index, contact in enumerate(data.contact):
            mujoco.mj_contactForce(self.model, data, index, wrench)
            yield self.touch(world, contact, np.inf, wrench[:3] @ contact.frame.reshape(3, 3))

    def memory_bytes(self) -> int:
        used = sum(data.nbuffer + data.maxuse_arena for data in self.worlds)
        return int(self.model.nbuffer + used)


def build(request: Json, starts: Numbers) -> MujocoWorlds:
    # Otherwise MuJoCo appends its warnings to a file in the current folder.
    mujoco.set_mju_user_warning(
        lambda text: warnings.warn(text.partition(" Time =")[0], stacklevel=1)
    )
    return MujocoWorlds(request, starts)
