"""`run`, `check`, `tune` and `fit`. Each runs the program, so the two cannot come to differ.

A sweep or scene is a path, or a dict whose paths are relative to the current folder. `set` and
`grid` are those of a sweep, and hold over its own. Any other keyword is the flag of that name:
`threads=1`, `no_cost=True`, `allow=["dropped"]`.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from . import program
from .errors import InputError
from .inputs import Settings, Source, document, overrides
from .reports import Checks, Fit, Report, Results, Tuning

Kind = TypeVar("Kind", bound=Report)
Folder = str | os.PathLike[str] | None


class TemporaryFolder:
    """Is removed with its last owner, which TemporaryDirectory would warn of."""

    def __init__(self) -> None:
        self.path = tempfile.mkdtemp(prefix="steel-sweep-")
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def flag_words(flags: Mapping[str, Any]) -> list[str]:
    words = []
    for name, given in flags.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    return words


def call(kind: type[Kind], command: str, source: Source, flags: dict[str, Any]) -> Kind:
    if flags.get("dry_run"):
        raise InputError("`dry_run` has no results to return; call `check`")
    if "worlds" in flags:
        raise InputError('`worlds` is a setting; write `set={"worlds": N}`')
    owner = None
    if "out" in flags and flags["out"] is None:
        owner = TemporaryFolder()
        flags["out"] = owner.path
    file, text = ("-", document(source)) if isinstance(source, Mapping) else (os.fspath(source), "")
    done = program.call([command, *flag_words(flags | {"format": "json"}), "--", file], text)
    sys.stderr.writelines(x for x in done.stderr.splitlines(True) if not x.startswith("Took "))
    folder = Path(flags["out"]).absolute() if "out" in flags else None
    return kind(json.loads(done.stdout), done.returncode == 0, folder, owner)


def run(
    sweep: Source,
    set: Settings | None = None,
    grid: Settings | None = None,
    *,
    out: Folder = None,
    **flags: Any,
) -> Results:
    """Runs a sweep or a scene. The files go to `out`, or else to a temporary folder."""
    return call(Results, "run", sweep, flags | {"set": overrides(set, grid), "out": out})


def check(
    sweep: Source, set: Settings | None = None, grid: Settings | None = None, **flags: Any
) -> Checks:
    """Checks gains, contacts and the model, without simulating."""
    return call(Checks, "check", sweep, flags | {"set": overrides(set, grid)})


def tune(
    sweep: Source,
    set: Settings | None = None,
    grid: Settings | None = None,
    *,
    out: Folder = None,
    target: str | None = None,
    **flags: Any,
) -> Tuning:
    """Finds the cheapest settings that meet the sweep's limits. `target` is `--for`."""
    given = {"set": overrides(set, grid), "out": out, "for": target}
    return call(Tuning, "tune", sweep, given | flags)


def fit(task: Source, set: Settings | None = None, *, out: Folder = None, **flags: Any) -> Fit:
    """Finds the values with which a model best reproduces its logs."""
    return call(Fit, "fit", task, flags | {"set": overrides(set, None), "out": out})
