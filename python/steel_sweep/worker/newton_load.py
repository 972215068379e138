"""Loads a model file with Newton's own loader, and names the parts of a Newton model."""

from __future__ import annotations

import copy
import importlib.util
import warnings
from collections import Counter
from typing import Any

import newton
import numpy as np
import warp as wp

SAVED_BUILDER = "saved_builder"
# A sweep must not be able to make an engine run a file's code, or reach into another model.
WITHHELD_ARGUMENTS = {"allow_unsafe_torch_checkpoints", "source", "parent_body", "path_resolver"}
MAXIMAL_SOLVERS = {"SolverXPBD", "SolverVBD", "SolverSemiImplicit", "SolverKamino"}
NO_FRAME = [0, 0, 0, 0, 0, 0, 1]


def loader_arguments(request: dict[str, Any]) -> dict[str, Any]:
    """Makes the objects that YAML cannot spell: a pose from seven numbers, and resolvers from their
    names."""
    arguments = dict(request["arguments"])
    if withheld := arguments.keys() & WITHHELD_ARGUMENTS:
        raise TypeError(f"`{min(withheld)}` cannot be given under `options`")
    if importlib.util.find_spec("resolve_robotics_uri_py") is None:
        arguments.pop(
            "package_dirs", None
        )  # Newton would refuse it. We supply what it then misses.
    if request["frame"] != NO_FRAME or "xform" in arguments:
        arguments["xform"] = wp.transform(*request["frame"]) * wp.transform(
            *arguments.get("xform", NO_FRAME)
        )
    if "schema_resolvers" in arguments:
        resolvers = {
            name.removeprefix("SchemaResolver").lower(): getattr(newton.usd, name)
            for name in dir(newton.usd)
            if name.startswith("SchemaResolver")
        }
        arguments["schema_resolvers"] = [
            resolvers[name.removeprefix("SchemaResolver").lower()]()
            for name in arguments["schema_resolvers"]
        ]
    return arguments


def load_builder(request: dict[str, Any], solver: Any) -> Any:
    builder = newton.ModelBuilder()
    solver.register_custom_attributes(builder)
    getattr(builder, request["loader"])(request["path"], **loader_arguments(request))
    return builder


class BuilderCache:
    """Keeps the last builder that was loaded. Newton reads a file's visual meshes too, which can
    take ten seconds, and the runs of a sweep share their file. A worker lasts for one command."""

    def __init__(self) -> None:
        self.key: object = None
        self.builder: Any = None
        self.caught: list[warnings.WarningMessage] = []

    def copy_of(self, request: dict[str, Any], solver: Any) -> Any:
        key = [solver, *(request[part] for part in ("loader", "path", "arguments", "frame"))]
        if key != self.key:
            with warnings.catch_warnings(record=True) as caught:
                builder = load_builder(request, solver)
            self.key, self.builder, self.caught = copy.deepcopy(key), builder, caught
        for warning in self.caught:
            warnings.warn(warning.message, stacklevel=1)
        return copy.deepcopy(self.builder)


def distinct_labels(labels: list[str], stem: str) -> list[str]:
    """A label that is used again gets a number."""
    taken, uses, names = set(labels), Counter[str](), []
    for index, label in enumerate(labels):
        name = label = label or f"{stem}{index}"
        uses[label] += 1
        while (name != label and name in taken) or (name == label and uses[label] > 1):
            name = f"{label}_{uses[label]}" if name == label else name + "_"
        taken.add(name)
        names.append(name)
    return names


def scenery_name(body_names: list[str]) -> str:
    """The name of the static body that holds the shapes that are on no body."""
    name = "scenery"
    while name in body_names:
        name += "_"
    return name


def solid_shapes(source: Any) -> dict[int, list[int]]:
    """Returns the first world's shapes by body, with -1 for those on none.

    `source` is a builder or a model.

    A body keeps its visual shapes if it has no others, so that the replay can draw it.
    """

    def numbers(name: str) -> list[int]:
        value = getattr(source, name)
        return [int(one) for one in (value.numpy() if isinstance(value, wp.array) else value or [])]

    solid: dict[int, list[int]] = {}
    shown: dict[int, list[int]] = {}
    columns = [numbers(f"shape_{name}") for name in ("body", "flags", "world", "type")]
    for shape, (body, flags, world, kind) in enumerate(zip(*columns, strict=True)):
        if (
            world > 0
            or flags & newton.ShapeFlags.SITE
            or kind in (newton.GeoType.NONE, newton.GeoType.GAUSSIAN)
        ):
            continue
        if flags & newton.ShapeFlags.COLLIDE_SHAPES:
            solid.setdefault(body, []).append(shape)
        elif body >= 0 and kind <= newton.GeoType.BOX:
            shown.setdefault(body, []).append(shape)
    return shown | solid


def is_ground(kind: int, pose: Any) -> bool:
    """Whether a shape that is on no body is the plane z = 0."""
    pose = np.array(pose[:], dtype=float)
    return bool(
        kind == newton.GeoType.PLANE and abs(pose[2]) < 1e-4 and abs(pose[3:5]).max() < 1e-6
    )
