"""Worlds that each have a model of their own, as one batch."""

from __future__ import annotations

import dataclasses

import numpy as np

from engine import Json, Numbers, Snapshot, Worlds


class SeparateWorlds:
    def __init__(self, worlds: list[Worlds]) -> None:
        self.worlds = worlds

    def advance(self, steps: int) -> float:
        return sum(world.advance(steps) for world in self.worlds)

    def set_controls(self, rows: Numbers) -> None:
        for index, world in enumerate(self.worlds):
            world.set_controls(rows[index % len(rows)][None])

    def reset(self, world: int, start: Numbers) -> None:
        self.worlds[world].reset(0, start)

    def set_parameters(self, world: int, scene: Json) -> None:
        self.worlds[world].set_parameters(0, scene)

    def read(self) -> Snapshot:
        seen = [world.read() for world in self.worlds]
        for index, one in enumerate(seen):
            one.touches[:, 0] = index
        overflowed = [index for index, one in enumerate(seen) if one.overflowed]
        return dataclasses.replace(
            seen[overflowed[0] if overflowed else 0],
            bodies=np.concatenate([one.bodies for one in seen]),
            dofs=np.concatenate([one.dofs for one in seen]),
            touches=np.concatenate([one.touches for one in seen]),
            overflowed=overflowed,
            watermarks={
                name: max(one.watermarks[name] for one in seen) for name in seen[0].watermarks
            },
            transmissions=[report for one in seen for report in one.transmissions],
        )

    def memory_bytes(self) -> int:
        return sum(world.memory_bytes() for world in self.worlds)
