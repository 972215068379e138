"""Runs a user's Newton script, and records what it gives its solver in each step.

A script may trace its steps into a graph and launch that later. So each step is wrapped in copies
to arrays of our own, which become part of the graph, and those are read after each launch.
"""

from __future__ import annotations

import functools
import inspect
import os
import runpy
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import newton
import newton.viewer
import numpy as np
import warp as wp

from engine import Json
from newton_saved import arrays_of, pack_builder

STATE_ARRAYS = ("body_q", "body_qd", "joint_q", "joint_qd")
WINDOWS = ("ViewerGL", "ViewerRTX", "ViewerViser", "ViewerRerun")


class EnoughRecorded(BaseException):
    """Ends the script. It is no Exception, so that the script does not catch it."""


@dataclass
class Built:
    """A packed builder, the checks that `finalize` was told to skip, and the model that it made."""

    builder: bytes
    skipped: Json
    arrays: Json
    members: Json


@dataclass
class Step:
    solver: Any
    dt: float
    pipeline: Any  # The one that has collided since the step before, or None.
    has_contacts: bool
    state: Json  # Copies of the arrays that the solver was given, and of those that it gave back.
    control: Json
    result: Json


@dataclass
class Recording:
    """What the first solver to take a step was given."""

    solver: Any = None
    pipeline: Any = None
    has_contacts: bool = False
    steps: list[float] = field(default_factory=list)  # The length of each.
    time: float = 0.0
    collisions: int = 0
    model_arrays: Json = field(default_factory=dict)  # As they were before the first step.
    start: Json = field(default_factory=dict)
    end: Json = field(default_factory=dict)
    # Whatever the script changed between steps: the step, whether of the control, the array's name,
    # and the indices and values in the flattened array.
    writes: list[tuple[int, bool, str, Any, Any]] = field(default_factory=list)
    # The pose in each step of each body that nothing can push.
    unpushed_poses: dict[int, list[Any]] = field(default_factory=dict)
    top_speed: float = 0.0
    other_solvers: set[str] = field(default_factory=set)


def copies(arrays: Json) -> Json:
    return {name: wp.clone(array, requires_grad=False) for name, array in arrays.items()}


def on_host(arrays: Json) -> Json:
    return {name: array.numpy().copy() for name, array in arrays.items()}


def is_unpushed(arrays: Json) -> Any:
    """Which bodies are kinematic, or have no mass."""
    return (arrays["body_flags"] & int(newton.BodyFlags.KINEMATIC) > 0) | (
        arrays["body_inv_mass"] == 0
    )


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` takes the original function first."""
    original = getattr(owner, name)
    setattr(
        owner,
        name,
        functools.wraps(original)(lambda *words, **keys: wrapper(original, *words, **keys)),
    )


class Recorder:
    def __init__(self, duration: float) -> None:
        self.duration, self.recording = duration, Recording()
        self.built = weakref.WeakKeyDictionary[Any, Built]()
        self.arguments: dict[int, tuple[Any, Json]] = {}  # Of each solver and pipeline, by its id.
        self.depth = 0  # Of calls within a solver, which are not the script's.
        self.collided: Any = None
        self.tracing: list[Step] | None = None
        self.graphs: dict[int, tuple[Any, list[Step]]] = {}
        # What each array would hold if the script left it alone.
        self.held: dict[tuple[bool, str], Any] = {}

    def inside(self, function: Callable[..., Any], *words: Any, **keys: Any) -> Any:
        self.depth += 1
        try:
            return function(*words, **keys)
        finally:
            self.depth -= 1

    def finalize(self, original: Any, builder: Any, *words: Any, **keys: Any) -> Any:
        if self.depth:
            return original(builder, *words, **keys)
        saved = pack_builder(builder)
        model = original(builder, *words, **keys)
        skipped = {name: value for name, value in keys.items() if name.startswith("skip_")}
        self.built[model] = Built(
            saved, skipped, on_host(dict(arrays_of(model))), dict(vars(model))
        )
        return model

    def construct(self, original: Any, made: Any, *words: Any, **keys: Any) -> None:
        given = inspect.signature(original).bind(made, *words, **keys).arguments
        self.arguments.setdefault(id(made), (made, dict(list(given.items())[2:])))
        self.inside(original, made, *words, **keys)

    def collide(self, original: Any, pipeline: Any, *words: Any, **keys: Any) -> Any:
        self.collided = self.collided if self.depth else pipeline
        return self.inside(original, pipeline, *words, **keys)

    def step(self, original: Any, solver: Any, *words: Any, **keys: Any) -> Any:
        if self.depth:
            return original(solver, *words, **keys)
        _, state, result, control, contacts, dt = list(
            inspect.signature(original).bind(solver, *words, **keys).arguments.values()
        )[:6]
        if self.tracing is None:
            self.begin(solver)
        given = {
            name: array for name, array in arrays_of(state) if name in (*STATE_ARRAYS, "body_f")
        }
        controls = dict(
            arrays_of(solver.model.control(clone_variables=False) if control is None else control)
        )
        step = Step(
            solver,
            float(dt),
            self.collided,
            contacts is not None,
            copies(given),
            copies(controls),
            {},
        )
        returned = self.inside(original, solver, *words, **keys)
        step.result = copies(
            {name: array for name, array in arrays_of(result) if name in STATE_ARRAYS}
        )
        self.collided = None
        if self.tracing is None:
            self.record(step)
        else:
            self.tracing.append(step)
        return returned

    def begin_graph(self, original: Any, *words: Any, **keys: Any) -> Any:
        if not self.depth:
            self.tracing = []
        return original(*words, **keys)

    def end_graph(self, original: Any, *words: Any, **keys: Any) -> Any:
        steps, self.tracing = (None, self.tracing) if self.depth else (self.tracing, None)
        graph = original(*words, **keys)
        if steps:
            self.graphs[id(graph)] = graph, steps
        return graph

    def launch_graph(self, original: Any, graph: Any, *words: Any, **keys: Any) -> None:
        _, steps = self.graphs.get(id(graph), (None, []))
        if steps:
            self.begin(steps[0].solver)
        original(graph, *words, **keys)
        for step in steps:
            self.record(step)

    def begin(self, solver: Any) -> None:
        if self.recording.solver is None:
            self.recording.solver = solver
            self.recording.model_arrays = arrays = on_host(dict(arrays_of(solver.model)))
            if solver.model.body_count:
                self.recording.unpushed_poses = {
                    int(body): [] for body in np.flatnonzero(is_unpushed(arrays))
                }

    def record(self, step: Step) -> None:
        recording = self.recording
        if step.solver is not recording.solver:
            recording.other_solvers.add(type(step.solver).__name__)
            return
        state = on_host(step.state)
        if not recording.steps:
            recording.start = {name: values for name, values in state.items() if name != "body_f"}
            self.held = {(False, name): values for name, values in recording.start.items()}
        for of_control, arrays in ((False, state), (True, on_host(step.control))):
            for name, values in arrays.items():
                # A new control has the model's values, and forces are zero until they are set.
                held = self.held.get(
                    (of_control, name), recording.model_arrays.get(name, 0) if of_control else 0
                )
                if len(changed := np.flatnonzero(values != held)):
                    recording.writes.append(
                        (len(recording.steps), of_control, name, changed, values.ravel()[changed])
                    )
                self.held[of_control, name] = values
        for body, poses in recording.unpushed_poses.items():
            poses.append(state["body_q"][body].copy())
        recording.end = on_host(step.result)
        self.held |= {(False, name): values for name, values in recording.end.items()}
        speeds = np.linalg.norm(recording.end.get("body_qd", np.zeros((1, 3)))[:, :3], axis=1)
        recording.top_speed = max(recording.top_speed, float(speeds.max()))
        recording.pipeline = recording.pipeline or step.pipeline
        recording.has_contacts |= step.has_contacts
        recording.collisions += step.pipeline is not None
        recording.steps.append(step.dt)
        recording.time += step.dt
        if recording.time > self.duration - step.dt / 2:
            raise EnoughRecorded

    def install(self) -> None:
        wrap(newton.ModelBuilder, "finalize", self.finalize)
        wrap(newton.CollisionPipeline, "__init__", self.construct)
        wrap(newton.CollisionPipeline, "collide", self.collide)
        for name in dir(newton.solvers):
            if name.startswith("Solver") and name != "SolverBase":
                wrap(getattr(newton.solvers, name), "__init__", self.construct)
                wrap(getattr(newton.solvers, name), "step", self.step)
        # ScopedCapture calls these two through the package.
        wrap(wp, "capture_begin", self.begin_graph)
        wrap(wp, "capture_end", self.end_graph)
        wrap(wp, "capture_launch", self.launch_graph)
        for name in WINDOWS:
            setattr(newton.viewer, name, NoWindow)


class NoWindow(newton.viewer.ViewerNull):  # type: ignore[misc]
    def __init__(self, *_: Any, num_frames: int | None = None, **__: Any) -> None:
        super().__init__(num_frames=num_frames or sys.maxsize)

    def show_loading_splash(self, *_: Any) -> None:
        """Newton's examples call this on a window."""


def run_script(script: str, arguments: list[str]) -> None:
    """The script finds what it would under `python SCRIPT`, and none of the worker's modules or
    input."""
    finder = sys.meta_path.pop(0)
    ours = {
        name: sys.modules.pop(name)
        for name, module in list(sys.modules.items())
        if getattr(module, "__loader__", None) is finder
    }
    sys.modules["newton_saved"] = ours["newton_saved"]  # Pickle looks its functions up there.
    folder, requests = Path.cwd(), os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    try:
        runpy.run_path(script, run_name="__main__")
    except EnoughRecorded:
        pass
    except SystemExit as ending:
        if ending.code not in (None, 0):
            raise RuntimeError(f"it exited with `{ending.code}`") from ending
    finally:
        os.dup2(requests, 0)
        os.chdir(folder)
        sys.meta_path.insert(0, finder)
        sys.modules.update(ours)
