"""What Newton and MuJoCo share when they load the user's own file."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

SAME_PLACE = 1e-4  # m, or a share of the distance from the origin; and about half that in rad


def scene_name(name: str, prefix: str) -> str:
    """As rename_all in lib/io/import/import.cpp."""
    return prefix + name + "_link" * (prefix + name in {"world", "ground"})


def changes(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}


def shapes_by_owner(scene: dict[str, Any]) -> dict[str | None, list[int]]:
    """The ground's owner is None."""
    shapes: dict[str | None, list[int]] = {}
    for index, shape in enumerate(scene["shapes"]):
        shapes.setdefault(shape["owner"], []).append(index)
    return shapes


def check_poses(scene: dict[str, Any], poses: dict[int, Any], engine: str) -> None:
    """Every figure would be wrong if the engine's bodies were not the ones that we take them
    for."""
    for index, pose in poses.items():
        body = scene["bodies"][index]
        gap = math.dist(pose[:3], body["pose"][:3])
        turn = min(math.dist(np.multiply(pose[3:], sign), body["pose"][3:]) for sign in (1, -1))
        if gap > SAME_PLACE * max(1, math.hypot(*pose[:3])) or turn > SAME_PLACE:
            raise ValueError(
                f"{engine} starts `{body['label']}` {gap:.3g} m and {2 * turn:.3g} rad from "
                "where we "
                "read it to be; add `rebuild: true` to the import to run our reading"
            )
