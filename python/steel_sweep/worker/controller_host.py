"""Runs a user's controller. The process serves one file, and one batch at a time."""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import io
import os
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import serve
from contract import COMMANDS, Model, command_rows, model_from, state_from

Json = dict[str, Any]

LAST_FRAMES = 3  # Of a traceback.
MOST_LINES = 20  # Of what is printed in one call.
LONGEST_LINE = 600


@functools.cache
def make_way_for(path: Path) -> None:
    """The file's imports are to work as if it were run, whatever our own modules are called."""
    finder = sys.meta_path.pop(0)
    for name, module in list(sys.modules.items()):
        if getattr(module, "__loader__", None) is finder:
            del sys.modules[name]
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    sys.dont_write_bytecode = True
    sys.stdin = io.StringIO()  # The real one carries our requests.
    os.chdir(path.parent)


@functools.cache
def load(file: str) -> ModuleType:
    make_way_for(Path(file))
    name = Path(file).stem if Path(file).stem not in sys.modules else "controller_file"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is no Python file; its name must end in .py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """The error, and then the last lines of its traceback that are not ours."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[0] != "<"]
    text = " ".join(f"{type(error).__name__}: {error}".split())[:LONGEST_LINE]
    for frame in reversed(frames[-LAST_FRAMES:]):
        text += f"; at {Path(frame.filename).name}:{frame.lineno} in {frame.name}: {frame.line}"
    if isinstance(error, ModuleNotFoundError):
        text += f"; install it for {sys.executable}, or name another Python with --python"
    return text


class ControllerSession:
    model: Model
    controller: Any = None

    def build(self, request: Json) -> tuple[Json, bytes]:
        self.controller, self.model = None, model_from(request["model"])
        own_model = model_from(request["model"])  # The class may change what it is given.
        kind = getattr(load(request["file"]), request["class"])
        self.controller = kind(own_model, **request["arguments"])
        return {}, b""

    def act(self, time: float, payload: bytes) -> tuple[Json, bytes]:
        given = self.controller(state_from(self.model, time, np.frombuffer(payload).copy()))
        if not isinstance(given, Mapping):
            raise TypeError(
                f"it returned {type(given).__name__}, and must return a dict such as "
                "{'target': array}"
            )
        rows = {k: command_rows(self.model, k, v) for k, v in given.items() if v is not None}
        data = b"".join(rows[name].tobytes() for name in COMMANDS if name in rows)
        return dict.fromkeys(rows, True), data

    def answer(self, request: Json, payload: bytes) -> tuple[Json, bytes]:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                is_new = request["do"] == "build"
                reply, data = self.build(request) if is_new else self.act(request["time"], payload)
            except (Exception, SystemExit) as error:
                reply, data = {"failure": describe(error)}, b""
        lines = printed.getvalue().splitlines()[:MOST_LINES]
        return reply | {"printed": [line[:LONGEST_LINE] for line in lines]}, data


def main() -> None:
    serve.main(ControllerSession().answer)
