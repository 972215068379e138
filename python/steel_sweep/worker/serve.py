"""The worker's loop: one request in, one reply out, until the input ends."""

from __future__ import annotations

import importlib
import json
import os
import sys
import traceback
import warnings
from typing import TYPE_CHECKING, BinaryIO, cast

if TYPE_CHECKING:
    from collections.abc import Callable

    from engine import Engine, Json, Numbers, Worlds

    Answer = Callable[[Json, bytes], tuple[Json, bytes]]

GREETING = b"\nsteel-sweep worker\n"


def advance(worlds: Worlds, request: Json, tables: Numbers) -> float:
    """Each table of controls applies once its number of steps has been taken."""
    seconds, taken = 0.0, 0
    for step, rows in zip(request["changes"], tables, strict=True):
        seconds += worlds.advance(step - taken)
        worlds.set_controls(rows)
        taken = step
    return seconds + worlds.advance(request["steps"] - taken)


def read_model(request: Json) -> Json:
    from imports import RefusalError

    module = {"mujoco": "mjcf_import", "newton": "newton_import"}.get(
        request.get("reader", ""), "newton_capture"
    )
    try:
        return cast("Json", importlib.import_module(module).read(request))
    except RefusalError as error:
        return {"scene": error.reply}


class Session:
    def __init__(self) -> None:
        self.batches: dict[int, Worlds] = {}

    def answer(self, request: Json, payload: bytes) -> tuple[Json, bytes]:
        import numpy as np  # Here, so that an interpreter without it can still say so.

        action = request["do"]
        for batch in request.get("drop", []):
            self.batches.pop(batch, None)
        if action in {"import", "capture"}:
            return read_model(request), b""
        if action == "decompose":
            return {}, importlib.import_module("decomposition").decompose(
                payload, request["points"]
            )
        if action in {"describe", "build"}:
            engine = cast("Engine", importlib.import_module(f"{request['family']}_engine"))
            if action == "describe":
                return engine.describe(request), b""
            starts = np.frombuffer(payload).reshape(request["worlds"], -1 if payload else 0)
            self.batches[request["batch"]] = engine.build(request, starts)
            return {}, b""
        worlds = self.batches[request["batch"]]
        if action == "advance":
            tables = np.frombuffer(payload).reshape(len(request["changes"]), *request["shape"])
            return {"seconds": advance(worlds, request, tables)}, b""
        if action == "reset":
            worlds.reset(request["world"], np.frombuffer(payload))
            return {}, b""
        if action == "set_parameters":
            worlds.set_parameters(request["world"], request["scene"])
            return {}, b""
        if action == "measure":
            return {"memory": worlds.memory_bytes()}, b""
        seen = worlds.read()
        arrays = (seen.bodies, seen.particles, seen.dofs, seen.touches)
        reply = {
            "overflowed": seen.overflowed,
            "capacity": seen.capacity,
            "watermarks": seen.watermarks,
            "transmissions": seen.transmissions,
        }
        return reply, b"".join(array.astype(np.float64).tobytes() for array in arrays)


def serve(requests: BinaryIO, replies: BinaryIO, answer: Answer) -> None:
    for line in iter(requests.readline, b""):
        request = json.loads(line)
        payload = requests.read(request["bytes"])
        with warnings.catch_warnings(record=True) as caught:
            try:
                reply, data = answer(request, payload)
            except Exception as error:
                traceback.print_exc()
                reply, data = {"error": " ".join(f"{type(error).__name__}: {error}".split())}, b""
        reply["warnings"] = [" ".join(str(warning.message).split()) for warning in caught]
        reply |= {"turn": request["turn"], "bytes": len(data)}
        replies.write(json.dumps(reply).encode() + b"\n" + data)
        replies.flush()


def main(answer: Answer | None = None) -> None:
    # The engines print, from C as well as from Python. All of that goes to standard error.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    replies.write(GREETING)
    replies.flush()
    requests = sys.stdin  # Held, so that it stays open if it is replaced.
    serve(requests.buffer, replies, answer or Session().answer)
