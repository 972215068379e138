"""Newton's solvers. newton_model.py builds the scene, as it does in an exported script."""

from __future__ import annotations

import gc
import importlib.metadata
import time
from collections.abc import Iterator
from typing import Any

import newton
import numpy as np
import warp as wp

from engine import (
    BODY_WIDTH,
    TOUCH_WIDTH,
    UNKNOWN_WORK,
    Json,
    Numbers,
    Snapshot,
    Worlds,
    explain,
    pick_dofs,
)
from newton_file import LoadedModel
from newton_load import SAVED_BUILDER
from newton_model import BuiltModel, assign
from newton_options import constructor_options, solver_options
from separate_worlds import SeparateWorlds

STATE_ARRAYS = ("joint_q", "joint_qd", "body_q", "body_qd", "particle_q", "particle_qd")
PARAMETER_PREFIXES = ("body_", "joint_", "shape_", "rigid_body_")
LONGEST_CYCLE = 256  # Steps. A longer cycle is not worth capturing.
# MuJoCo Warp's flags for a solve that ran out of iterations or met a NaN. They drop nothing.
NOT_CAPACITY_BITS = 1 << 9 | 1 << 10 | 1 << 12


def choose_device(wanted: str) -> Any:
    return wp.get_device(None if wanted == "auto" else wanted)


def describe(request: Json) -> Json:
    solvers: Json = {}
    collision = list(constructor_options("collision", newton.CollisionPipeline))
    for name in request["classes"]:
        try:
            solvers[name] = {"options": solver_options(getattr(newton.solvers, name)) + collision}
            if name == "SolverMuJoCo":
                newton.solvers.SolverMuJoCo.import_mujoco()
        except Exception as error:
            solvers[name] = {"unavailable": explain(error)}
    versions = {"newton": newton.__version__, "warp": wp.__version__}
    if "options" in solvers.get("SolverMuJoCo", {}):
        versions["mujoco_warp"] = importlib.metadata.version("mujoco-warp")
    device = choose_device(request["device"])
    return {"versions": versions, "gpu": device.name if device.is_cuda else "", "solvers": solvers}


def arrays_under(root: object) -> Iterator[Any]:
    """The Warp arrays that an engine's objects hold, each once."""
    seen: set[int] = set()
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, wp.array):
            yield item
        elif isinstance(item, list | tuple | dict) or type(item).__module__.startswith(
            ("newton", "mujoco_warp")
        ):
            waiting += gc.get_referents(item)


def copy_parameters(source: Any, target: Any, world: int, worlds: int) -> None:
    """Copies the arrays of a one-world model into that world's part of the target model."""
    for name, array in vars(source).items():
        if type(array) is getattr(source, "AttributeNamespace", None):
            copy_parameters(array, getattr(target, name), world, worlds)
        if not isinstance(array, wp.array) or not name.lstrip("_").startswith(PARAMETER_PREFIXES):
            continue
        values, destination = array.numpy(), getattr(target, name)
        if values.dtype.kind == "f" and len(destination) == worlds * len(array) > 0:
            assign(destination, worlds, slice(None), values.ravel(), world)


class NewtonWorlds:
    def __init__(self, request: Json, starts: Numbers) -> None:
        self.request = request
        kind = LoadedModel if "file" in request["scene"] else BuiltModel
        self.built = built = kind(request["scene"], request["worlds"])
        self.scene, self.model = built.scene, built.model
        built.place(self.model, starts)
        self.pipeline = built.make_pipeline()
        self.contacts: Any = self.pipeline.contacts() if self.pipeline else None
        self.solver = built.make_solver()
        self.states = [self.model.state(), self.model.state()]
        if kind is LoadedModel:
            built.place(self.states[0], starts)
        self.control = self.model.control()
        self.steering = built.make_steering()
        self.observables = self.request_observables()
        self.high_water = [(wp.zeros_like(level), level, fold) for level, fold in self.levels()]
        self.probe: tuple[Any, Any] | None = None
        self.step = 0
        self.graphs: list[Any] = []
        self.capture_step = request["cycle"]

    def set_controls(self, rows: Numbers) -> None:
        self.steering.take(self.control, rows, self.step)

    def reset(self, world: int, start: Numbers) -> None:
        worlds, state, fresh = (
            self.request["worlds"],
            self.states[self.step % 2],
            self.model.state(),
        )
        self.built.place(fresh, start, slice(world, world + 1))
        self.steering.place_kinematic_bodies(state, self.step)
        for name in STATE_ARRAYS:
            if (array := getattr(fresh, name)) is not None and len(array) > 0:
                values = array.numpy().reshape(worlds, -1)[world]
                assign(getattr(state, name), worlds, slice(None), values, world)
        if bodies := [body for body, _, _ in self.scene["kinematic_slots"]]:
            motions = np.hstack([state.body_q.numpy(), state.body_qd.numpy()])
            self.steering.motions = motions.reshape(worlds, -1, motions.shape[1])[:, bodies]
            self.steering.since = self.step
        mask = wp.array(np.arange(worlds + 1) == world, dtype=wp.bool)
        self.solver.reset(state, mask, newton.StateFlags.NONE)
        if self.pipeline:
            self.pipeline.reset_contact_matching(mask)

    def set_parameters(self, world: int, scene: Json) -> None:
        copy_parameters(
            self.built.with_parameters(scene).model, self.model, world, self.request["worlds"]
        )
        self.model.set_gravity(scene["gravity"], world)
        self.solver.notify_model_changed(newton.ModelFlags.ALL)
        # The solver may now make other choices on the host, so a cycle runs directly again.
        self.graphs, self.capture_step = [], self.step + self.request["cycle"]

    def request_observables(self) -> Any:
        wanted = {"overflow", "contact_f"} if self.request["forces"] else {"overflow"}
        kinds = wanted & set(getattr(self.solver, "supported_observables", ()))
        if "contact_f" in kinds and self.contacts is None:
            self.contacts = newton.Contacts(self.solver.get_max_contact_count(), 0)
        return self.solver.observables(kinds, contacts=self.contacts) if kinds else None

    def levels(self) -> Iterator[tuple[Any, Any]]:
        """Yields the counts and flags that last one step, each with the function that folds it."""
        if self.pipeline:
            yield self.contacts.rigid_contact_count, wp.max
        if hasattr(self.solver, "body_body_contact_overflow_max"):
            yield self.solver.body_body_contact_overflow_max, wp.max
        if getattr(self.observables, "overflow", None) is not None:
            yield self.observables.overflow, wp.bit_or

    def launch(self, step: int) -> None:
        now, following = self.states[step % 2], self.states[1 - step % 2]
        if not self.built.acts_between_steps:
            now.clear_forces()
        if self.pipeline and step % self.scene["collide_every"] == 0:
            self.pipeline.collide(now, self.contacts)
        extra = {"observables": self.observables} if self.observables else {}
        self.solver.step(now, following, self.control, self.contacts, self.scene["dt"], **extra)
        for worst, level, fold in self.high_water:
            wp.map(fold, worst, level, out=worst)

    def advance(self, steps: int) -> float:
        # The first cycle runs directly, which compiles and allocates. Then each step of a cycle is
        # captured as a graph. The host's choices repeat every cycle, so the graphs stay true.
        cycle = self.request["cycle"]
        seconds = 0.0
        start = time.perf_counter()
        for _ in range(steps):
            captures = self.step == self.capture_step and 0 < cycle <= LONGEST_CYCLE
            if captures or self.built.acts_between_steps:
                wp.synchronize()
                seconds += time.perf_counter() - start
                if captures:
                    self.graphs = [self.capture(step) for step in range(cycle)]
                self.steering.before_step(self.states[self.step % 2], self.control, self.step)
                start = time.perf_counter()
            if self.graphs:
                wp.capture_launch(self.graphs[self.step % cycle])
            else:
                self.launch(self.step)
            self.step += 1
        wp.synchronize()
        return seconds + time.perf_counter() - start

    def capture(self, step: int) -> Any:
        with wp.ScopedCapture() as capture:
            self.launch(step)
        return capture.graph

    def read(self) -> Snapshot:
        state = self.states[self.step % 2]
        self.steering.place_kinematic_bodies(state, self.step)

        def side_by_side(*arrays: Any) -> Numbers:
            if arrays[0] is None:
                return np.zeros(0)
            return np.hstack([array.numpy() for array in arrays], dtype=np.float64)

        overflowed, capacity = self.find_overflow()
        counts_rows = getattr(self.solver, "constraint_row_watermarks", None)
        worlds = self.request["worlds"]
        bodies = side_by_side(state.body_q, state.body_qd).reshape(
            worlds, self.model.body_count // worlds, BODY_WIDTH
        )
        file = self.scene.get("file")
        has_other_forces = file and (file["has_dropped_parts"] or self.scene["transmissions"])
        return Snapshot(
            bodies=bodies[:, self.built.bodies],
            particles=np.zeros(0) if file else side_by_side(state.particle_q, state.particle_qd),
            transmissions=[{"work": UNKNOWN_WORK}] * worlds if has_other_forces else [],
            dofs=self.dofs_of(state),
            touches=self.in_scene(np.vstack([self.depths(state), self.forces()])),
            overflowed=overflowed,
            capacity=capacity,
            watermarks=counts_rows() if counts_rows else {},
        )

    def dofs_of(self, state: Any) -> Numbers:
        if not self.scene["dof_slots"]:
            return np.zeros(0)
        arrays = [state.joint_q, state.joint_qd]
        if self.request["maximal"]:
            arrays = [wp.clone(array) for array in arrays]
            newton.eval_ik(self.model, state, *arrays)
        positions, speeds = (array.numpy().reshape(self.request["worlds"], -1) for array in arrays)
        dofs = pick_dofs(self.scene, positions, speeds).astype(np.float64)
        dofs[:, :, 0] += self.built.offsets
        return dofs

    def find_overflow(self) -> tuple[list[int], str]:
        worlds = self.request["worlds"]
        for worst, level, _ in self.high_water:
            values = worst.numpy()
            if level is getattr(self.observables, "overflow", None):
                dropped = values & ~NOT_CAPACITY_BITS
                if dropped.any():  # The last entry stands for every world.
                    return np.flatnonzero(
                        dropped[:-1] | dropped[-1]
                    ).tolist(), "`njmax` or `nconmax`"
            elif level is getattr(self.solver, "body_body_contact_overflow_max", None):
                if values[0] > self.solver.body_body_contact_buffer_pre_alloc:
                    return list(range(worlds)), "`rigid_body_contact_buffer_size`"
            elif values[0] > self.contacts.rigid_contact_max:
                return list(range(worlds)), "`rigid_contact_max`"
        flags = getattr(self.solver, "constraint_overflow", None)
        rows = [] if flags is None else np.flatnonzero(flags.numpy()[:worlds]).tolist()
        return rows, "`free_body_constraint_max` or `articulation_constraint_max`"

    def touches_of(self, contacts: Any) -> Numbers:
        count = min(int(contacts.rigid_contact_count.numpy()[0]), contacts.rigid_contact_max)
        shapes = self.model.shape_count // self.request["worlds"]
        touches = np.zeros((count, TOUCH_WIDTH))
        touches[:, 0], touches[:, 1] = np.divmod(
            contacts.rigid_contact_shape0.numpy()[:count], shapes
        )
        touches[:, 2] = contacts.rigid_contact_shape1.numpy()[:count] % shapes
        return touches

    def in_scene(self, touches: Numbers) -> Numbers:
        """Gives touches the scene's shapes, and drops those of shapes that the scene does not
        have."""
        touches[:, 1:3] = self.built.shapes[touches[:, 1:3].astype(int)]
        return touches[(touches[:, 1:3] >= 0).all(axis=1)]

    def depths(self, state: Any) -> Numbers:
        """Runs a separate collision pass, which changes no state and suits any solver."""
        if state.body_q is None or not (self.step == 0 or self.request["depths"]):
            return np.zeros((0, TOUCH_WIDTH))
        if not np.isfinite(state.body_q.numpy()).all():
            return np.zeros((0, TOUCH_WIDTH))
        if self.probe is None:
            published = self.model.rigid_contact_max
            pipeline = newton.CollisionPipeline(self.model)
            self.model.rigid_contact_max = published
            self.probe = pipeline, pipeline.contacts()
        pipeline, contacts = self.probe
        pipeline.collide(state, contacts)
        distances = wp.zeros(contacts.rigid_contact_max, dtype=float)
        points = [wp.zeros(contacts.rigid_contact_max, dtype=wp.vec3) for _ in range(2)]
        newton.eval_rigid_contact_kinematics(
            self.model,
            state,
            contacts,
            out_distance=distances,
            out_point0_world=points[0],
            out_point1_world=points[1],
        )
        touches = self.touches_of(contacts)
        touches[:, 3] = distances.numpy()[: len(touches)]
        touches[:, 7:10] = (points[0].numpy() + points[1].numpy())[: len(touches)] / 2
        touches[:, 10:] = contacts.rigid_contact_normal.numpy()[: len(touches)]
        return touches

    def forces(self) -> Numbers:
        forces = getattr(self.observables, "contact_f", None)
        if forces is None or self.step == 0:
            return np.zeros((0, TOUCH_WIDTH))
        touches = self.touches_of(self.contacts)
        touches[:, 3] = np.inf
        touches[:, 4:7] = -forces.numpy()[: len(touches), :3]  # Newton gives the force on shape a.
        return touches

    def memory_bytes(self) -> int:
        held = [self.model, self.pipeline, self.contacts, self.solver, self.states, self.control]
        return sum({array.ptr: array.capacity for array in arrays_under(held)}.values())


def build(request: Json, starts: Numbers) -> Worlds:
    wp.set_device(choose_device(request["device"]))
    # A script's builder has its own worlds, which Newton cannot copy as they are.
    if request["scene"].get("file", {}).get("loader") == SAVED_BUILDER and len(starts) > 1:
        return SeparateWorlds(
            [NewtonWorlds(request | {"worlds": 1}, start[None]) for start in starts]
        )
    return NewtonWorlds(request, starts)
