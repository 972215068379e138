"""What a controller is given and what it returns. `steel_sweep.Worlds` uses the same."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

# In the order of kCommandNames in lib/sim/controller.h.
COMMANDS = ("target", "target_velocity", "force", "ctrl", "body_force")


@dataclass(frozen=True)
class Model:
    """What does not change while the worlds step."""

    worlds: int
    joint_names: list[str]  # Hinges and slides, in the file's order.
    body_names: list[str]  # The bodies that are not static.
    actuator_names: list[str]  # Those that have not become a joint's drive.
    com: Numbers  # [body][3], in the body's frame
    first_world: int  # The index in its run of the first of these worlds.
    seed: int


@dataclass(frozen=True)
class State:
    """Every world at one instant. Each array has a row for each world, and is the caller's own."""

    time: float
    q: Numbers  # [world][joint]
    qd: Numbers
    position: Numbers  # [world][body][3], of the body's frame
    quat: Numbers  # [world][body][x y z w]
    velocity: Numbers  # [world][body][3], of the centre of mass, in world axes
    angular_velocity: Numbers


def model_from(fields: Mapping[str, Any]) -> Model:
    return Model(**{**fields, "com": np.reshape(fields["com"], (-1, 3))})


def state_from(model: Model, time: float, numbers: Numbers) -> State:
    """`numbers` has the arrays end to end."""
    joints, bodies = len(model.joint_names), len(model.body_names)
    arrays, first = [], 0
    for shape in (joints,), (joints,), (bodies, 3), (bodies, 4), (bodies, 3), (bodies, 3):
        size = model.worlds * math.prod(shape)
        arrays.append(numbers[first : first + size].reshape(model.worlds, *shape))
        first += size
    return State(time, *arrays)


def command_rows(model: Model, name: str, value: ArrayLike) -> Numbers:
    """Returns a command with a row for each world. One row, or one number, serves them all."""
    if name not in COMMANDS:
        raise ValueError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
    array = np.asarray(value, dtype=np.float64)
    if name == "body_force":
        row: tuple[int, ...] = (len(model.body_names), 3 if array.shape[-1:] == (3,) else 6)
    else:
        row = (len(model.actuator_names if name == "ctrl" else model.joint_names),)
    shape = (model.worlds, *row)
    if row[0] == 0 and array.size > 0:
        message = f"the model has nothing that takes `{name}`"
        if name == "ctrl":
            message += "; for an actuator on a joint, send a motor `force` and a servo `target`"
        raise ValueError(message)
    if array.shape not in {shape, (1, *row), row, ()}:
        raise ValueError(f"`{name}` has the shape {array.shape}, and needs {shape} or {row}")
    if array.shape != shape:
        array = np.broadcast_to(array, shape)
    if row[1:] == (3,):
        return np.concatenate([array, np.zeros(shape)], axis=2)
    return np.ascontiguousarray(array)
