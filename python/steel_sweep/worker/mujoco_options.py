"""MuJoCo's options, by the names that a sweep gives them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from engine import Json

# The run's step and the scene's gravity set the first two; the flags are options one by one.
WITHHELD = {"timestep", "gravity", "disableflags", "enableflags"}
FLAG_SETS = {"disable": "mjtDisableBit", "enable": "mjtEnableBit"}


def members(enumeration: str) -> dict[str, int]:
    """`mjSOL_CG` becomes `cg`."""
    items = getattr(mujoco, enumeration).__members__.items()
    return {name.partition("_")[2].lower(): int(value) for name, value in items if "_" in name}


def choices_of(option: str) -> dict[str, int]:
    named = [name for name in dir(mujoco) if name.lower() == f"mjt{option}"]
    return members(named[0]) if named else {}


def options() -> Iterator[Json]:
    defaults = mujoco.MjOption()
    for name in dir(defaults):
        value = getattr(defaults, name)
        if name.startswith("_") or name in WITHHELD:
            continue
        option = {"name": name, "default": value, "help": f"mjOption.{name}"}
        if choices := choices_of(name):
            default = next(choice for choice, number in choices.items() if number == value)
            yield option | {"type": "choice", "choices": list(choices), "default": default}
        elif isinstance(value, np.ndarray):
            yield option | {"type": "numbers", "default": value.tolist()}
        else:
            yield option | {"type": "integer" if isinstance(value, int) else "number"}
    for prefix, enumeration in FLAG_SETS.items():
        for flag in members(enumeration):
            if flag not in {"autoreset", "filterparent"}:
                meaning = f"A bit of mjOption.{prefix}flags"
                yield {
                    "name": f"{prefix}.{flag}",
                    "type": "boolean",
                    "default": False,
                    "help": meaning,
                }


def value_in(option: Any, name: str) -> Any:
    prefix, _, flag = name.partition(".")
    if flag:
        return bool(getattr(option, f"{prefix}flags") & members(FLAG_SETS[prefix])[flag])
    value = getattr(option, name)
    if choices := choices_of(name):
        return next(choice for choice, number in choices.items() if number == value)
    return value.tolist() if isinstance(value, np.ndarray) else value


def changed_options(option: Any) -> Json:
    """A file's step, and its options that are not MuJoCo's defaults.

    Numbers are text, to keep every digit.
    """

    def exact(value: Any) -> Any:
        return (
            list(map(exact, value))
            if isinstance(value, list)
            else repr(value)
            if isinstance(value, float)
            else value
        )

    settings = {"dt": exact(option.timestep)}
    for known in options():
        if (value := value_in(option, known["name"])) != known["default"]:
            settings["engine.solver" if known["name"] == "solver" else known["name"]] = exact(value)
    return settings


def configure(option: Any, wanted: Json) -> None:
    """Gives each option its wanted value, or else MuJoCo's default."""
    # Autoreset would put a world that blew up back at its start, and the run could pass.
    option.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_AUTORESET)
    for name, value in ({known["name"]: known["default"] for known in options()} | wanted).items():
        prefix, _, flag = name.partition(".")
        if flag:
            bit, others = members(FLAG_SETS[prefix])[flag], getattr(option, f"{prefix}flags")
            setattr(option, f"{prefix}flags", others | bit if value else others & ~bit)
        else:
            setattr(option, name, choices_of(name)[value] if isinstance(value, str) else value)
