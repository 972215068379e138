"""What the worker asks of an engine. lib/external/protocol.h describes the messages."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Numbers = NDArray[np.float64]

BODY_WIDTH = 13  # Origin, xyzw rotation, velocity of the centre of mass, angular velocity.
TOUCH_WIDTH = 7  # World, shape a, shape b, separation, force on shape b.


@dataclass
class Snapshot:
    """Every world of a batch at one instant."""

    bodies: Numbers  # [world][body][BODY_WIDTH]
    touches: Numbers  # [touch][TOUCH_WIDTH]
    overflowed: list[int]  # The worlds that have dropped a contact or a row.
    capacity: str  # The option to raise if any has.
    particles: Numbers = field(default_factory=lambda: np.zeros(0))  # [world][particle][6]
    watermarks: dict[str, int] = field(default_factory=dict)


class Worlds(Protocol):
    """Copies of one scene that step together."""

    def advance(self, steps: int) -> float:
        """Takes so many steps, and returns the seconds spent on nothing but stepping."""

    def read(self) -> Snapshot: ...

    def memory_bytes(self) -> int: ...


class Engine(Protocol):
    """A module that wraps one maker's package."""

    def describe(self, request: Json) -> Json: ...

    def build(self, request: Json, starts: Numbers) -> Worlds: ...


def explain(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"
