"""What the readers of model files share: lists of what a scene leaves out, and of the files
read."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from engine import Json

MOST_NAMED = 12
MOST_HULL_POINTS = 256
ENDLESS_PLANE = 100.0  # m, the half extent of a plane. Beyond it float32 loses 0.01 mm.
SLAB = 0.05  # m, half the thickness of a plane that is not the ground


class RefusalError(Exception):
    """A fault in the user's file."""

    def __init__(self, cause: str, remedy: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.reply: Json = {"refusal": " ".join(cause.split()), "line": line}
        self.reply |= {"remedy": remedy} if remedy else {}


class Omissions:
    """What a scene leaves out, each kind with the places where it occurs."""

    def __init__(self) -> None:
        self.places: dict[str, dict[str, None]] = {}

    def add(self, what: str, place: str = "") -> None:
        self.places.setdefault(what, {})[place] = None

    def lines(self) -> list[str]:
        lines = []
        for what, found in self.places.items():
            places = [place for place in found if place]
            more = f" and {len(places) - MOST_NAMED} more" if len(places) > MOST_NAMED else ""
            where = f": {', '.join(places[:MOST_NAMED])}{more}" if places else ""
            lines.append(f"left out {what}{where}")
        return lines


def listed(numbers: Iterable[Any]) -> list[float]:
    return [float(number) + 0.0 for number in numbers]


def where(flags: Any) -> list[int]:
    return [int(index) for index in np.flatnonzero(flags)]


def hull_points(points: Any) -> Json:
    """Reduces a large point set to its extreme points along evenly spread directions."""
    points = np.unique(points, axis=0)
    if len(points) > MOST_HULL_POINTS:
        heights = np.linspace(-1, 1, 4 * MOST_HULL_POINTS)
        angles = np.arange(len(heights)) * np.pi * (3 - np.sqrt(5))
        rings = np.sqrt(1 - heights**2)
        directions = np.stack([rings * np.cos(angles), rings * np.sin(angles), heights], axis=1)
        directions /= np.maximum(np.ptp(points, axis=0), 1e-12)
        points = points[np.unique([np.argmax(points @ direction) for direction in directions])]
    return {"hull": points.astype(float).round(7).tolist()}


def inertia_key(matrix: Any) -> list[float]:
    """A scene's `inertia`, which has the products only if there are any."""
    matrix = np.where(abs(matrix) < 1e-13 * np.trace(matrix), 0, matrix)
    products = [matrix[0, 1], matrix[0, 2], matrix[1, 2]]
    return listed([*matrix.diagonal(), *(products if any(products) else [])])


def digests(files: Iterable[Path], folder: Path) -> list[Json]:
    """Paths are relative to the folder. A missing file has no digest."""
    entries = []
    for name, file in {os.path.relpath(file, folder): file for file in files}.items():
        entry = {"file": name}
        if file.is_file():
            entry["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()
        entries.append(entry)
    return entries


def answer(scene: Json, path: str, files: list[Path], package: Any) -> Json:
    """A cached scene is stale once a file changes, a missing one appears, or the package is
    updated."""
    folder = Path(path).parent
    found = [entry for entry in digests(files, folder) if entry["file"] != Path(path).name]
    versions = [
        {**entry, "file": os.path.normpath(folder / entry["file"])}
        for entry in digests(sorted(Path(package.__file__).parent.glob("_[_v]*.py")), folder)
    ]
    return {
        "scene": scene | {"inputs": [entry for entry in found if "sha256" in entry]},
        "watched": versions + [entry for entry in found if "sha256" not in entry],
    }
