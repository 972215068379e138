"""The gait of trot.yaml. A class for a trained policy has the same form."""

from __future__ import annotations

from typing import Any

import numpy as np

BONE = 0.2  # m, the length of a thigh and of a shin
HEIGHT = 0.3  # m, of the hips over the feet
LIFT = 0.05  # m, of a foot in mid-swing


class Trot:
    def __init__(self, model: Any, speed: float, period: float = 0.4) -> None:
        self.speed, self.period = speed, period
        self.trunk = model.body_names.index("trunk")
        self.hips, self.thighs, self.shins = (
            [model.joint_names.index(f"{part}.{leg}") for leg in range(4)]
            for part in ("hip", "thigh", "shin")
        )

    def __call__(self, state: Any) -> dict[str, Any]:
        # Diagonal legs move together. A foot swings forward for half a period, and then pushes.
        phase = 2 * np.pi * state.time / self.period + np.array([0, np.pi, np.pi, 0])
        start = min(state.time / (2 * self.period), 1)

        # To turn back to its heading, the robot takes longer strides on one side.
        x, y, z, w = state.quat[:, self.trunk].T
        yaw = np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        speeds = self.speed + 0.5 * np.outer(yaw, [-1, 1, -1, 1])

        ahead = -start * speeds * self.period / 4 * np.cos(phase)
        below = HEIGHT - start * LIFT * np.maximum(np.sin(phase), 0)
        bend = np.arccos(np.minimum(np.hypot(ahead, below) / (2 * BONE), 1))
        target = np.zeros_like(state.q)
        target[:, self.thighs] = bend - np.arctan2(ahead, below)
        target[:, self.shins] = -2 * bend
        return {"target": target}
