"""Reads a solver's options from the installed constructor or config."""

from __future__ import annotations

import dataclasses
import inspect
import math
import re
from collections.abc import Iterator
from typing import Any

import warp as wp

from engine import Json

# A sweep must not be able to make an engine write files.
WITHHELD = {"save_to_mjcf"}
SIMPLE_TYPES = {"bool": "boolean", "int": "integer", "float": "number", "str": "text"}


def type_of(annotation: object) -> Json | None:
    """None for what YAML cannot spell, such as an array or a callback."""
    # As text, because many annotations name types that exist only for the type checker.
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    parts = {part.strip() for part in text.split("|")}
    found: Json = {"nullable": "None" in parts or "Optional[" in text}
    if "Literal[" in text:
        return found | {"type": "choice", "choices": re.findall(r"['\"]([^'\"]+)['\"]", text)}
    if "DeterministicMode" in text:
        choices = [mode.name.lower() for mode in wp.DeterministicMode]
        return found | {"type": "choice", "choices": choices, "enumeration": "wp.DeterministicMode"}
    if parts - {"None"} == {"tuple"}:
        return found | {"type": "numbers"}
    for name in ("str", "float", "int", "bool"):  # The widest member of a union stands for it.
        if name in parts:
            return found | {"type": SIMPLE_TYPES[name]}
    return None


def help_for(name: str, text: str) -> str:
    """The first sentence under `name:` in a docstring, or of the docstring after a field."""
    field = re.search(rf'^\s+{name}: [^\n]*\n\s+"""\s*(.*?)"""', text, re.M | re.S)
    argument = re.search(rf"^( +){name}: ((?:[^\n]|\n\1 )*)", text, re.M)
    words = " ".join((field[1] if field else argument[2] if argument else "").split())
    plain = re.sub(r":\w+:`~?(?:\w+\.)*([^`]*)`", r"\1", words).replace("`", "")
    return re.split(r"(?<=[a-z\])]{2}\.)\s", plain.replace("\\n", ""))[0]


def make_option(route: str, name: str, annotation: object, default: object) -> Json | None:
    option = type_of(annotation)
    if option is None or name in WITHHELD:
        return None
    # An infinite or a sentinel default is shown as `none`. Defaults are never passed back.
    finite = isinstance(default, float) and math.isfinite(default)
    if not (finite or isinstance(default, bool | int | str)):
        default, option["nullable"] = None, True
    return option | {"route": route, "name": name, "default": default}


def constructor_options(route: str, owner: Any) -> Iterator[Json]:
    documentation = f"{owner.__init__.__doc__}\n{owner.__doc__}"
    for name, parameter in inspect.signature(owner.__init__).parameters.items():
        if option := make_option(route, name, parameter.annotation, parameter.default):
            yield option | {"help": help_for(name, documentation)}


def config_options(config: Any, prefix: str = "") -> Iterator[Json]:
    try:
        source = inspect.getsource(type(config))
    except OSError:
        source = ""
    for field in dataclasses.fields(config):
        value = getattr(config, field.name)
        if value is None:
            value = switched_off_group(config, field)
        if dataclasses.is_dataclass(value):
            yield from config_options(value, f"{prefix}{field.name}.")
            continue
        # A field that the config works out for itself stays `none`, so that it still does.
        default = None if field.default is None else value
        if option := make_option("config", prefix + field.name, field.type, default):
            yield option | {"help": help_for(field.name, source)}


def switched_off_group(config: Any, field: dataclasses.Field[Any]) -> object:
    """A nested config that exists only once a `use_...` flag is on."""
    for flag in dataclasses.fields(config):
        if flag.name.startswith(f"use_{field.name}"):
            return getattr(type(config)(**{flag.name: True}), field.name)
    return None


def solver_options(solver: Any) -> list[Json]:
    if "config" in inspect.signature(solver.__init__).parameters:
        return list(config_options(solver.Config()))
    return list(constructor_options("solver", solver))
