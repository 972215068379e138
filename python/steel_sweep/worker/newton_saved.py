"""Stores a script's ModelBuilder, and what the script did with it, as data.

The file is a gzipped pickle. Loading one runs no code of its author: it may name only the four
functions below that remake values, and Newton's enumerations and plain records.
"""

from __future__ import annotations

import ctypes
import dataclasses
import enum
import gzip
import importlib
import io
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import newton
import numpy as np
import warp as wp

PLAIN_CLASSES = {"Mesh", "Heightfield", "_BuilderShapeCollisionFilterPairs"}
BUILT_IN_TYPES = (type(None), bool, int, float, str, bytes, list, tuple, dict, set, frozenset)
# Solvers fill these, partly with functions.
REGISTERED = {"custom_attributes", "custom_frequencies"}


def remake_array(dtype: str, shape: tuple[int, ...], data: bytes) -> Any:
    array = np.frombuffer(data, dtype).reshape(shape)
    return array.copy() if shape else array[()]


def remake_warp_value(kind: str, values: Any) -> Any:
    scalar = wp.dtype_from_numpy(values.dtype)
    if kind in {"transform_t", "quat_t"}:
        return (wp.transform if kind == "transform_t" else wp.quat)(*values)
    made = (
        wp.types.vector(len(values), scalar)
        if values.ndim == 1
        else wp.types.matrix(values.shape, scalar)
    )
    return made(*values.ravel().tolist())


def remake_range(start: int, stop: int, step: int) -> range:
    return range(start, stop, step)


def remake_nothing() -> None:
    """Stands for what is not data, such as a function or a handle on a device."""


REMAKERS = {
    one.__name__: one for one in (remake_array, remake_warp_value, remake_range, remake_nothing)
}


def is_plain_class(kind: Any) -> bool:
    return (
        isinstance(kind, type)
        and kind.__module__.startswith("newton.")
        and (
            issubclass(kind, enum.Enum)
            or dataclasses.is_dataclass(kind)
            or kind.__name__ in PLAIN_CLASSES
            or issubclass(kind, tuple)
        )
    )


class DataPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if (
            type(value) in BUILT_IN_TYPES
            or is_plain_class(value)
            or any(value is one for one in REMAKERS.values())
        ):
            return NotImplemented
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            return remake_array, (value.dtype.str, value.shape, value.tobytes())
        if isinstance(value, ctypes.Array) and hasattr(value, "_wp_generic_type_str_"):
            kind: Any = type(value)
            return remake_warp_value, (
                kind._wp_generic_type_str_,
                np.ctypeslib.as_array(value).reshape(kind._shape_),
            )
        if isinstance(value, range):
            return remake_range, (value.start, value.stop, value.step)
        if isinstance(value, wp.float32 | wp.int32):
            return self.reducer_override(np.array(value.value))
        return NotImplemented if is_plain_class(type(value)) else (remake_nothing, ())


class DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found: Any = importlib.import_module(module) if module.startswith("newton._src.") else None
        for part in name.split("."):
            found = vars(found).get(part) if found is not None else None
        if name in REMAKERS or is_plain_class(found):
            return REMAKERS.get(name, found)
        raise pickle.UnpicklingError(f"a saved builder may not name `{module}.{name}`")


def packed(value: Any) -> bytes:
    stream = io.BytesIO()
    DataPickler(stream, protocol=4).dump(value)
    return stream.getvalue()


def unpacked(data: bytes) -> Any:
    return DataUnpickler(io.BytesIO(data)).load()


def write_saved(path: str, saved: dict[str, Any]) -> None:
    Path(path).write_bytes(gzip.compress(packed(saved), mtime=0))


def read_saved(path: str) -> dict[str, Any]:
    return dict(unpacked(gzip.decompress(Path(path).read_bytes())))


def pack_builder(builder: Any) -> bytes:
    for name in list(vars(builder).get("_array_backed_attributes", ())):
        getattr(builder, name)  # Reading such a list makes it an ordinary member.
    values = {key: (one.values, one.default) for key, one in builder.custom_attributes.items()}
    return packed(
        ({key: value for key, value in vars(builder).items() if key not in REGISTERED}, values)
    )


def unpack_builder(data: bytes) -> Any:
    """A solver's attributes are in a namespace of its name. Others mean nothing to any solver."""
    members, values = unpacked(data)
    builder = newton.ModelBuilder()
    namespaces = {"solver" + key.partition(":")[0] for key in values}
    for name in dir(newton.solvers):
        if name.lower() in namespaces:
            getattr(newton.solvers, name).register_custom_attributes(builder)
    vars(builder).update(members)
    for key in values.keys() & builder.custom_attributes.keys():
        builder.custom_attributes[key].values, builder.custom_attributes[key].default = values[key]
    for source in builder.shape_source:
        if hasattr(source, "_finalized_meshes"):
            source._finalized_meshes = {}
    return builder


def arrays_of(owner: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the arrays of numbers in a model, state or control.

    A namespace's have a dot in their names.
    """
    for name, value in vars(owner).items():
        if isinstance(value, newton.Model.AttributeNamespace):
            yield from arrays_of(value, f"{name}.")
        elif isinstance(value, wp.array) and value.size and not name.startswith(("_", "bvh")):
            scalar = getattr(value.dtype, "_wp_scalar_type_", value.dtype)
            if scalar in (wp.float32, wp.int32, wp.bool):
                yield prefix + name, value


def overwrite(owner: Any, values: dict[str, Any]) -> None:
    """An array may have grown since the values were taken."""
    for name, array in arrays_of(owner):
        if name in values:
            numbers = array.numpy()
            numbers[: len(values[name])] = values[name]
            array.assign(numbers)
