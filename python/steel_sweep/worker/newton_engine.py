"""Newton's solvers. The scene arrives as the same source text that `steel-sweep export` writes."""

from __future__ import annotations

import gc
import importlib.metadata
import time
from collections.abc import Iterator
from typing import Any

import newton
import numpy as np
import warp as wp

from engine import TOUCH_WIDTH, Json, Numbers, Snapshot, explain, pick_axes
from newton_options import constructor_options, solver_options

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


class NewtonWorlds:
    def __init__(self, request: Json, starts: Numbers) -> None:
        self.request = request
        script: Json = {"__name__": "scene"}
        exec(compile(request["source"], "scene.py", "exec"), script)
        self.script = script
        self.model = script["build_model"](request["worlds"])
        self.place(starts)
        self.pipeline = script["make_pipeline"](self.model)
        self.contacts: Any = self.pipeline.contacts() if self.pipeline else None
        self.solver = script["make_solver"](self.model)
        self.states = [self.model.state(), self.model.state()]
        self.control = self.model.control()
        self.observables = self.request_observables()
        self.gauges = [(wp.zeros_like(level), level, fold) for level, fold in self.levels()]
        self.probe: tuple[Any, Any] | None = None
        self.step = 0
        self.graphs: list[Any] = []
        for step in script.get("CONTROLS", ()):
            if step < request["first_step"]:
                self.steer(step)

    def place(self, starts: Numbers) -> None:
        """Loops come last in a world's joint arrays, and have no start of their own."""
        model = self.model
        if model.joint_count == 0:
            return
        parts = np.hsplit(starts, [self.request["positions"]])
        for array, values in zip((model.joint_q, model.joint_qd), parts, strict=True):
            numbers = array.numpy().reshape(len(starts), -1)
            numbers[:, : values.shape[1]] = values
            array.assign(numbers.ravel())
        newton.eval_fk(model, model.joint_q, model.joint_qd, model)

    def steer(self, step: int) -> None:
        """`step` is of the run's clock."""
        self.script["steer"](self.model, self.control, self.states[self.step % 2], step)

    def must_steer(self) -> bool:
        return "steers" in self.script and self.script["steers"](
            self.request["first_step"] + self.step
        )

    def request_observables(self) -> Any:
        wanted = {"overflow", "contact_f"} if self.request["forces"] else {"overflow"}
        kinds = wanted & set(getattr(self.solver, "supported_observables", ()))
        if "contact_f" in kinds and self.contacts is None:
            self.contacts = newton.Contacts(self.solver.get_max_contact_count(), 0)
        return self.solver.observables(kinds, contacts=self.contacts) if kinds else None

    def levels(self) -> Iterator[tuple[Any, Any]]:
        """Counts and flags that last one step, each with the way to keep its worst."""
        if self.pipeline:
            yield self.contacts.rigid_contact_count, wp.max
        if hasattr(self.solver, "body_body_contact_overflow_max"):
            yield self.solver.body_body_contact_overflow_max, wp.max
        if getattr(self.observables, "overflow", None) is not None:
            yield self.observables.overflow, wp.bit_or

    def launch(self, step: int) -> None:
        now, following = self.states[step % 2], self.states[1 - step % 2]
        now.clear_forces()
        if self.pipeline and step % self.request["collide_every"] == 0:
            self.pipeline.collide(now, self.contacts)
        extra = {"observables": self.observables} if self.observables else {}
        self.solver.step(now, following, self.control, self.contacts, self.request["dt"], **extra)
        for worst, level, fold in self.gauges:
            wp.map(fold, worst, level, out=worst)

    def advance(self, steps: int) -> float:
        # The first cycle runs directly, which compiles and allocates. Then each step of a cycle is
        # captured as a graph. The host's choices repeat every cycle, so the graphs stay true.
        cycle = self.request["cycle"]
        seconds = 0.0
        start = time.perf_counter()
        for _ in range(steps):
            captures = self.step == cycle and 0 < cycle <= LONGEST_CYCLE
            if captures or self.must_steer():
                wp.synchronize()
                seconds += time.perf_counter() - start
                if captures:
                    self.graphs = [self.capture(place) for place in range(cycle)]
                if self.must_steer():
                    self.steer(self.request["first_step"] + self.step)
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
        if self.must_steer():  # Not every solver moves a kinematic body by itself.
            self.steer(self.request["first_step"] + self.step)

        def side_by_side(*arrays: Any) -> Numbers:
            if arrays[0] is None:
                return np.zeros(0)
            return np.hstack([array.numpy() for array in arrays], dtype=np.float64)

        overflowed, capacity = self.find_overflow()
        counts_rows = getattr(self.solver, "constraint_row_watermarks", None)
        return Snapshot(
            bodies=side_by_side(state.body_q, state.body_qd),
            particles=side_by_side(state.particle_q, state.particle_qd),
            axes=self.axes_of(state),
            touches=np.vstack([self.depths(state), self.forces()]),
            overflowed=overflowed,
            capacity=capacity,
            watermarks=counts_rows() if counts_rows else {},
        )

    def axes_of(self, state: Any) -> Numbers:
        if not self.request["axes"]:
            return np.zeros(0)
        arrays = [state.joint_q, state.joint_qd]
        if self.request["maximal"]:
            arrays = [wp.clone(array) for array in arrays]
            newton.eval_ik(self.model, state, *arrays)
        positions, speeds = (array.numpy().reshape(self.request["worlds"], -1) for array in arrays)
        return pick_axes(self.request, positions, speeds)

    def find_overflow(self) -> tuple[list[int], str]:
        worlds = self.request["worlds"]
        for worst, level, _ in self.gauges:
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

    def depths(self, state: Any) -> Numbers:
        """From a collision pass of its own, which disturbs nothing and suits every solver."""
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
        newton.eval_rigid_contact_kinematics(self.model, state, contacts, out_distance=distances)
        touches = self.touches_of(contacts)
        touches[:, 3] = distances.numpy()[: len(touches)]
        return touches

    def forces(self) -> Numbers:
        forces = getattr(self.observables, "contact_f", None)
        if forces is None or self.step == 0:
            return np.zeros((0, TOUCH_WIDTH))
        touches = self.touches_of(self.contacts)
        touches[:, 3] = np.inf
        touches[:, 4:] = -forces.numpy()[: len(touches), :3]  # Newton gives the force on shape a.
        return touches

    def memory_bytes(self) -> int:
        held = [self.model, self.pipeline, self.contacts, self.solver, self.states, self.control]
        return sum({array.ptr: array.capacity for array in arrays_under(held)}.values())


def build(request: Json, starts: Numbers) -> NewtonWorlds:
    wp.set_device(choose_device(request["device"]))
    return NewtonWorlds(request, starts)
