"""Splits a mesh into convex parts with CoACD."""

from __future__ import annotations

import coacd
import numpy as np

# What Newton's approximate_meshes("coacd") asks for, so that both engines get the same parts.
SETTINGS = {
    "threshold": 0.05,
    "mcts_nodes": 20,
    "mcts_iterations": 20,
    "mcts_max_depth": 2,
    "merge": False,
}


def decompose(payload: bytes, point_count: int) -> bytes:
    """Takes points and then triangles. Returns rows of a part's number and one of its points."""
    points, triangles = np.split(np.frombuffer(payload).reshape(-1, 3), [point_count])
    coacd.set_log_level("error")
    parts = coacd.run_coacd(coacd.Mesh(points, triangles.astype(np.int32)), **SETTINGS)
    return b"".join(
        np.insert(corners, 0, number, axis=1).astype(np.float64).tobytes()
        for number, (corners, _) in enumerate(parts)
    )
