"""`steel-sweep capture`: a scene, settings and a saved builder from a recording of a user's
script."""

from __future__ import annotations

import dataclasses
import enum
import hashlib
import traceback
from pathlib import Path
from typing import Any

import newton
import numpy as np
import warp as wp

from engine import Json, explain
from imports import RefusalError
from newton_import import ModelReader, short
from newton_load import MAXIMAL_SOLVERS
from newton_options import constructor_options, solver_options
from newton_recorder import Recorder, Recording, is_unpushed, on_host, run_script
from newton_saved import arrays_of, packed, unpacked, write_saved
from own_file import changes

SOLVERS = {
    "SolverSteel": "steel",
    "SolverXPBD": "xpbd",
    "SolverVBD": "vbd",
    "SolverFeatherstone": "featherstone",
    "SolverSemiImplicit": "semi_implicit",
    "SolverKamino": "kamino",
    "SolverMuJoCo": "mujoco",
}
# These follow the model by default here, and not in Newton.
AUTOMATIC = {
    "enable_joint_limits",
    "enable_joint_velocity_limits",
    "enable_joint_friction",
    "drive_mode",
}
JOINT_CONTROLS = {"joint_target_q", "joint_target_qd", "joint_f"}
SHORTEST_MOVE = 0.01  # s. A kinematic body's velocity is averaged over at least this long.


def as_setting(value: Any, option: Json) -> Any:
    """Returns a value as a sweep gives it, or None if the option cannot take it."""
    if isinstance(value, enum.Enum) and option["type"] in {"choice", "text"}:
        return value.name.lower()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | float | np.number):
        is_whole = option["type"] in {"integer", "text"} and value == int(value)
        return (
            None if not np.isfinite(value) else str(int(value)) if is_whole else repr(float(value))
        )
    if isinstance(value, tuple | list) and option["type"] == "numbers":
        return [repr(float(one)) for one in value]
    return (
        value
        if isinstance(value, str)
        else "none"
        if value is None and option["nullable"]
        else None
    )


def steps_as_signal(times: list[float], values: list[float]) -> Any:
    kept = [index for index, value in enumerate(values) if index == 0 or value != values[index - 1]]
    if len(kept) == 1:
        return values[0]
    return {"times": [times[index] for index in kept], "values": [values[index] for index in kept]}


def flat_fields(config: Any, prefix: str = "") -> Json:
    """Leaves out a nested config whose `use_...` flag is off."""
    fields = {}
    for field in dataclasses.fields(config):
        name, value = field.name, getattr(config, field.name)
        if not dataclasses.is_dataclass(value):
            fields[prefix + name] = value
        elif all(on for flag, on in vars(config).items() if flag.startswith(f"use_{name}")):
            fields |= flat_fields(value, f"{prefix}{name}.")
    return fields


def changed_fields(config: Any) -> Json:
    return changes(flat_fields(type(config)()), flat_fields(config))


class Capture:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.recording: Recording = recorder.recording
        self.solver, self.model = self.recording.solver, self.recording.solver.model
        self.kind: Any = next(
            (one for one in type(self.solver).__mro__ if one.__name__ in SOLVERS), None
        )
        if self.kind is None or self.model not in recorder.built:
            raise RefusalError(
                f"its solver is a {type(self.solver).__name__}, or its model is from no "
                "ModelBuilder",
                f"the solvers that can be captured are {', '.join(SOLVERS)}",
            )
        self.is_maximal = self.kind.__name__ in MAXIMAL_SOLVERS
        self.times = np.concatenate([[0], np.cumsum(self.recording.steps)])
        self.reader = ModelReader(
            self.model, self.recording.model_arrays | self.consistent_start(), self.signal
        )
        self.other_arguments: Json = {}
        self.config_tables: Json = {}  # The config's dicts, which no setting can give.

    def consistent_start(self) -> Json:
        """A solver reads either the bodies' poses or the joints' coordinates, and a script may set
        only those."""
        model, state = self.model, self.model.state()
        for name, values in self.recording.start.items():
            getattr(state, name).assign(values)
        if model.joint_count and self.is_maximal:
            stated = state.joint_q.numpy().copy()
            newton.eval_ik(model, state, state.joint_q, state.joint_qd)
            found = state.joint_q.numpy()
            state.joint_q.assign(np.where(abs(np.sin((found - stated) / 2)) < 1e-5, stated, found))
        elif model.joint_count:
            newton.eval_fk(model, state.joint_q, state.joint_qd, state)
        return {name: getattr(state, name).numpy() for name in self.recording.start}

    def signal(self, name: str, index: int) -> Any:
        values = {0: short(self.recording.model_arrays[name][index])}
        for step, of_control, written, indices, numbers in self.recording.writes:
            if of_control and written == name and index in indices:
                values[step] = short(numbers[np.searchsorted(indices, index)])
        return steps_as_signal([self.times[step] for step in values], list(values.values()))

    def bodies_written(self, name: str, indices: Any) -> Any:
        arrays = self.recording.model_arrays
        if name.startswith("body_"):
            return indices // (7 if name == "body_q" else 6)
        return arrays["joint_child"][
            np.searchsorted(arrays[f"{name}_start"], indices, side="right") - 1
        ]

    def writes(self) -> list[Json]:
        """Lists what only Newton can repeat. What the solver does not read is of no account."""
        reader, writes = self.reader, []
        is_kinematic = is_unpushed(self.recording.model_arrays)
        is_kinematic[list(reader.tree)] = False
        for step, of_control, name, indices, values in self.recording.writes:
            write = {
                "time": float(self.times[step]),
                "of_control": of_control,
                "name": name,
                "moves_dynamic_bodies": False,
            }
            if of_control or name == "body_f":
                writes.append(write | {"indices": indices, "values": values})
                if name not in JOINT_CONTROLS:
                    reader.dropped.add("the forces that the script applies", f"`{name}`")
                continue
            carried = is_kinematic[self.bodies_written(name, indices)]
            if carried.any():
                writes.append(write | {"indices": indices[carried], "values": values[carried]})
            if not carried.all() and name.startswith("body_") == self.is_maximal:
                writes.append(
                    write
                    | {
                        "indices": indices[~carried],
                        "values": values[~carried],
                        "moves_dynamic_bodies": True,
                    }
                )
                reader.dropped.add("the states that the script sets during the run", f"`{name}`")
        return writes

    def kinematic_motion(self, body: int) -> Json:
        """Returns the velocities that carry the body from one recorded pose to the next."""
        poses = self.recording.unpushed_poses[body]
        times, velocities, first = [], [], 0
        for step in range(1, len(poses)):
            elapsed = self.times[step] - self.times[first]
            if step + 1 == len(poses) or (
                elapsed > SHORTEST_MOVE * 0.999 and (poses[step] != poses[step - 1]).any()
            ):
                turn = wp.quat(*poses[step][3:]) * wp.quat_inverse(wp.quat(*poses[first][3:]))
                sine = np.array(turn[:3], dtype=float) * np.sign(turn[3])
                size = float(np.linalg.norm(sine))
                angles = sine * (2 * np.arctan2(size, abs(turn[3])) / size if size > 1e-7 else 0)
                times.append(self.times[first])
                velocities.append(
                    np.concatenate([poses[step][:3] - poses[first][:3], angles]) / elapsed
                )
                first = step
        if not np.any(velocities):
            if self.reader.arrays["body_qd"][body].any():
                self.reader.dropped.add(
                    "the surface speed of bodies that stay in place", f"`{self.reader.names[body]}`"
                )
            return {}
        signals = [
            steps_as_signal(times, [float(f"{value:.5g}") for value in column])
            for column in np.transpose(velocities)
        ]
        return {"velocity": signals[:3], "angular_velocity": signals[3:]}

    def option_settings(self, given: Json, options: list[Json], taken: set[str]) -> Json:
        """Returns the arguments that a sweep can give, and removes them from `given`."""
        settings = {}
        for option in options:
            name = option["name"]
            value = given.get(name, option["default"])
            setting = as_setting(value, option)
            if setting is None and value is not None:
                continue
            given.pop(name, None)
            if setting is not None and (
                setting != as_setting(option["default"], option) or name in AUTOMATIC
            ):
                settings["collision." * (name in taken) + "engine." * (name == "solver") + name] = (
                    setting
                )
        return settings

    def solver_settings(self) -> Json:
        options = solver_options(self.kind)
        given = dict(self.recorder.arguments[id(self.solver)][1])
        if config := given.pop("config", None):
            for name, value in changed_fields(config).items():
                (self.config_tables if isinstance(value, dict) else given)[name] = value
        settings = self.option_settings(given, options, set())
        self.other_arguments = {
            name: value
            for name, value in unpacked(packed(given)).items()
            if value is not None and not config
        }
        unread = [
            name
            for name, value in given.items()
            if name not in self.other_arguments and value is not None
        ]
        if self.recording.pipeline is not None:
            given = dict(self.recorder.arguments[id(self.recording.pipeline)][1])
            taken = {option["name"] for option in options}
            settings |= self.option_settings(
                given, list(constructor_options("collision", newton.CollisionPipeline)), taken
            )
            unread += [name for name, value in given.items() if value is not None]
        for name in unread:
            self.reader.harmless.add("options that a sweep cannot give", f"`{name}`")
        return settings

    def run_settings(self) -> Json:
        recording = self.recording
        if max(recording.steps) > min(recording.steps) * (1 + 1e-6):
            self.reader.harmless.add("the changes of its step, of which the first is taken")
        settings = {
            "solver": f"newton.{SOLVERS[self.kind.__name__]}",
            "dt": repr(recording.steps[0]),
            "duration": f"{recording.time:.12g}",
        }
        if (
            recording.collisions
            and (period := round(len(recording.steps) / recording.collisions)) > 1
        ):
            settings["collide_every"] = str(period)
        return settings

    def saved(self, writes: list[Json]) -> Json:
        built = self.recorder.built[self.model]
        arrays = self.recording.model_arrays
        for name, values in on_host(dict(arrays_of(self.model))).items():
            if not np.array_equal(values, arrays.get(name, []), equal_nan=True):
                self.reader.harmless.add(
                    "the changes that the script makes to its model during the run", f"`{name}`"
                )
        return {
            "builder": built.builder,
            "skipped": built.skipped,
            "model_arrays": {
                name: values
                for name, values in arrays.items()
                if not np.array_equal(values, built.arrays.get(name, []), equal_nan=True)
            },
            "model_numbers": {
                name: value
                for name, value in vars(self.model).items()
                if type(value) in (int, float)
                and not name.startswith("_")
                and value != built.members.get(name)
            },
            "start": self.recording.start,
            "writes": writes,
            "solver": self.kind.__name__,
            "arguments": self.other_arguments | {"config_tables": self.config_tables},
            "collides": self.recording.collisions > 0,
        }

    def reply(self, builder: str) -> Json:
        reader, settings, options = self.reader, self.run_settings(), self.solver_settings()
        for name in sorted(self.recording.other_solvers):
            reader.harmless.add("the script's other solvers", name)
        arrays = self.recording.model_arrays
        is_sticky = arrays["shape_material_mu_static"] > arrays["shape_material_mu"]
        if self.kind.__name__ == "SolverKamino" and is_sticky.any():  # No other solver reads it.
            reader.dropped.add("a static friction above the sliding one")
        saved = self.saved(self.writes())
        motions = {
            reader.names[body]: self.kinematic_motion(body)
            for body in reader.bodies
            if reader.is_kinematic(body)
        }
        scene = reader.read()
        scene["bodies"] = [body | motions.get(body["name"], {}) for body in scene["bodies"]]
        scene |= {
            "whole_under": settings["solver"],
            "newton_version": newton.__version__,
            "solver_defaults": {settings["solver"]: options},
        }
        if self.kind is newton.solvers.SolverMuJoCo:
            scene["friction_combine"] = "max"
        end = self.recording.end["body_q"][reader.bodies, :3]
        if not np.isfinite(end).all():
            raise RefusalError(
                "the script's own run blows up", "capture its start, with a short --duration"
            )
        write_saved(builder, saved)
        digest = hashlib.sha256(Path(builder).read_bytes()).hexdigest()
        return {
            "scene": scene,
            "settings": settings,
            "sha256": digest,
            "end": end.tolist(),
            "top_speed": self.recording.top_speed,
        }


def read(request: Json) -> Json:
    recorder = Recorder(request["duration"])
    recorder.install()
    try:
        run_script(request["path"], request["arguments"])
    except Exception as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == request["path"]
        ]
        remedy = "it must run as it is with the engines' Python; name your own with --python"
        raise RefusalError(
            f"the script failed: {explain(error)}", remedy, (lines[-1] or 0) if lines else 0
        ) from error
    if not recorder.recording.steps:
        raise RefusalError(
            "the script ended without a step of any of Newton's solvers",
            "give it the arguments that make it simulate, after --",
        )
    return Capture(recorder).reply(request["builder"])
