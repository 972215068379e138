"""Copies of a scene that you step yourself."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .inputs import Settings, Source, codes, document, overrides
from .worker.contract import COMMANDS, Model, State, command_rows, model_from, state_from


class Worlds:
    """Takes a scene, a model file, or a sweep of one run, whose `randomize` then applies.

    `set` is that of a sweep, and may name any solver. `threads` is one for each core by default,
    and changes no result. `allow` and `python` are the flags of those names.
    """

    def __init__(
        self,
        scene: Source,
        worlds: int | None = None,
        set: Settings | None = None,
        *,
        threads: int | None = None,
        allow: str | Iterable[str] = (),
        python: str | os.PathLike[str] = "",
    ) -> None:
        if threads is not None and not 1 <= threads <= 4096:
            raise ValueError(f"`threads` is {threads}, and must be from 1 to 4096")
        settings = dict(set or {}) | ({} if worlds is None else {"worlds": worlds})
        self._core = _core.Worlds(
            document(scene) if isinstance(scene, Mapping) else os.fspath(scene),
            isinstance(scene, Mapping),
            overrides(settings),
            codes(allow),
            threads or 0,
            os.fspath(python),
            sys.executable,
        )
        self._lock = threading.Lock()  # The GIL is released while the worlds step.
        self._state: State | None = None
        self.model: Model = model_from(self._core.model())
        for note in self._core.notes:
            warnings.warn(note, stacklevel=2)

    def __repr__(self) -> str:
        bodies, joints = len(self.model.body_names), len(self.model.joint_names)
        return f"<Worlds: {self.model.worlds} of {bodies} bodies and {joints} joints>"

    @property
    def state(self) -> State:
        """The present state. Later steps leave its arrays alone, and they cannot be written to."""
        with self._lock:
            if self._state is None:
                numbers = np.empty(self._core.size())
                self._core.read(numbers)
                numbers.flags.writeable = False
                self._state = state_from(self.model, self._core.time(), numbers)
            return self._state

    @property
    def failed(self) -> NDArray[np.bool_]:
        """Which worlds have blown up, and so stand still, or have dropped contacts or rows."""
        mask = np.zeros(len(self.state.q), dtype=np.bool_)
        with self._lock:
            mask[self._core.failed()] = True
        return mask

    def step(
        self,
        target: ArrayLike | None = None,
        target_velocity: ArrayLike | None = None,
        force: ArrayLike | None = None,
        body_force: ArrayLike | None = None,
        ctrl: ArrayLike | None = None,
    ) -> None:
        """Advances by one frame. Each command holds until it is given again.

        The first three have the shape (worlds, joints), and `ctrl` (worlds, actuators).
        `body_force` is (worlds, bodies, 3), or (worlds, bodies, 6) with torques, in world axes and
        about the centre of mass. Without the first axis, a command serves every world.
        """
        given = target, target_velocity, force, ctrl, body_force
        rows = [
            None if value is None else command_rows(self.model, name, value)
            for name, value in zip(COMMANDS, given, strict=True)
        ]
        with self._lock:
            self._state = None
            self._core.step(rows)

    def reset(self, mask: ArrayLike | None = None) -> None:
        """Puts worlds back as they started, with the same draws and without your commands.

        `mask` has a bool for each world. The clock carries on, unless there is no mask.
        """
        chosen = None if mask is None else np.asarray(mask)
        if chosen is not None and (
            chosen.dtype != np.bool_ or chosen.shape != (self.model.worlds,)
        ):
            raise ValueError(
                f"`mask` needs {self.model.worlds} bools, and is {chosen.shape} of {chosen.dtype}"
            )
        with self._lock:
            self._state = None
            if chosen is None:
                self._core.restart()
            else:
                self._core.reset(np.flatnonzero(chosen).tolist())
