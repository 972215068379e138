"""What the worker asks of an engine. lib/remote/protocol.h describes the messages."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Numbers = NDArray[np.float64]

BODY_WIDTH = 13  # Origin, xyzw rotation, velocity of the centre of mass, angular velocity.
TOUCH_WIDTH = 13  # World, shape a, shape b, separation, force on shape b, point, normal.
LONGEST_CAUSE = 600  # Characters of an error. Some list every body of a model.
UNKNOWN_WORK = 1e300  # J. So much work switches the check on energy off.


@dataclass
class Snapshot:
    """Every world of a batch at one instant."""

    bodies: Numbers  # [world][body][BODY_WIDTH]
    dofs: Numbers  # [world][scalar dof][position, speed]
    touches: Numbers  # [touch][TOUCH_WIDTH]
    overflowed: list[int]  # The worlds that have dropped a contact or a row.
    capacity: str  # The option to raise if any has.
    particles: Numbers = field(default_factory=lambda: np.zeros(0))  # [world][particle][6]
    watermarks: dict[str, int] = field(default_factory=dict)
    # For each world, if there is anything to say: the `work` of forces other than drives, and an
    # `overrun`.
    transmissions: list[Json] = field(default_factory=list)


class Worlds(Protocol):
    """Copies of one scene that step together."""

    def advance(self, steps: int) -> float:
        """Takes so many steps, and returns the seconds spent on nothing but stepping."""

    def set_controls(self, rows: Numbers) -> None:
        """`rows` has a row for each world, or one for them all. See lib/remote/coordinates.h."""

    def reset(self, world: int, start: Numbers) -> None:
        """`start` has the world's joint positions, then its joint speeds."""

    def set_parameters(self, world: int, scene: Json) -> None: ...

    def read(self) -> Snapshot: ...

    def memory_bytes(self) -> int: ...


class Engine(Protocol):
    """A module that wraps one maker's package."""

    def describe(self, request: Json) -> Json: ...

    def build(self, request: Json, starts: Numbers) -> Worlds:
        """`starts` has a row for each world: its joint positions, then its joint speeds."""


def pick_dofs(scene: Json, positions: Numbers, speeds: Numbers) -> Numbers:
    """Picks the scalar dofs from every world's joint positions and speeds."""
    slots = np.array(scene["dof_slots"], dtype=int).reshape(-1, 2)
    return np.stack([positions[:, slots[:, 0]], speeds[:, slots[:, 1]]], axis=2)


def explain(error: BaseException) -> str:
    return textwrap.shorten(f"{type(error).__name__}: {error}", LONGEST_CAUSE)
