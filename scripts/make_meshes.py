#!/usr/bin/env python3
"""Writes the meshes of scenes/manipulation. Sizes are in mm here, and in m in the files."""

import math
from collections.abc import Callable
from pathlib import Path

Point = tuple[float, float, float]
Face = list[Point]

PITCH = 4.0
THREAD_RADIUS, THREAD_DEPTH = 15.0, 2.0
THREAD_PLAY = 0.2  # Between the radii of the nut and the bolt.
SIDES = 32


def polar(radius: float, turn: float, z: float) -> Point:
    return radius * math.cos(2 * math.pi * turn), radius * math.sin(2 * math.pi * turn), z


def between(first: list[Point], second: list[Point]) -> list[Face]:
    """The triangles that join two rows of points."""
    faces = []
    for index in range(len(first) - 1):
        faces.append([first[index], second[index], second[index + 1]])
        faces.append([first[index], second[index + 1], first[index + 1]])
    return faces


def lathe(profile: list[tuple[float, float]]) -> list[Face]:
    """Turns a profile of (radius, z) about z. It runs upward on the outside."""
    rows = [[polar(r, side / SIDES, z) for r, z in profile] for side in range(SIDES)]
    return [face for side in range(SIDES) for face in between(rows[side - 1], rows[side])]


def mug() -> list[Face]:
    """A wall of 4 mm, and a handle whose ends are sunk in it."""
    faces = lathe([(0, 0), (38, 0), (40, 2), (40, 95), (36, 95), (36, 5), (0, 5)])
    rings = []
    for step in range(11):
        out, up, _ = polar(1, step / 20 - 0.25, 0)
        section = [polar(5, corner / 8, 0) for corner in range(9)]
        rings.append([(38 + (28 + a) * out, b, 50 + (28 + a) * up) for a, b, _ in section])
    ends = [[[(38.0, 0.0, z)] * 9] for z in (22.0, 78.0)]
    rings = ends[0] + rings + ends[1]
    return faces + [face for k in range(12) for face in between(rings[k], rings[k + 1])]


def bowl() -> list[Face]:
    """Part of a sphere, on a flat base. Its wall is 3 mm thick."""

    def arc(radius: float, z: float) -> list[tuple[float, float]]:
        low, high = math.acos((75 - z) / radius), math.acos(30 / radius)
        angles = [low + (high - low) * step / 6 for step in range(7)]
        return [(radius * math.sin(angle), 75 - radius * math.cos(angle)) for angle in angles]

    return lathe([(0, 0), *arc(80, 0), *reversed(arc(77, 3)), (0, 3)])


def thread(radius: float, height: float, rim: Callable[[float, float], Point]) -> list[Face]:
    """A right-handed thread with 60° flanks. Its two ends are joined to rim(turn, z)."""
    flank = THREAD_DEPTH * math.tan(math.pi / 6) / PITCH
    flat = 0.5 - flank
    phases = [0, flat, 0.5, 0.5 + flat]

    def point(turn: float, phase: float) -> Point:
        z = min(max((phase + turn) * PITCH, 0), height)
        from_crest = abs((z / PITCH - turn - flat / 2 + 0.5) % 1 - 0.5) - flat / 2
        return polar(radius - THREAD_DEPTH * min(max(from_crest / flank, 0), 1), turn, z)

    def column(turn: float) -> list[Point]:
        laps = range(-2, int(height / PITCH) + 2)
        points = [point(turn, lap + phase) for lap in laps for phase in phases]
        return [rim(turn, 0), *points, rim(turn, height)]

    columns = [column(side / SIDES) for side in range(SIDES + 1)]
    return [face for side in range(SIDES) for face in between(columns[side], columns[side + 1])]


def bolt() -> list[Face]:
    return thread(THREAD_RADIUS, 40, lambda _, z: (0, 0, z))


def nut() -> list[Face]:
    height = 3 * PITCH

    def rim(turn: float, z: float) -> Point:
        return polar(23 / math.cos(2 * math.pi * ((turn + 1 / 16) % (1 / 8) - 1 / 16)), turn, z)

    sides = [[rim(side / SIDES, z) for z in (0, height)] for side in range(SIDES + 1)]
    outside = [face for side in range(SIDES) for face in between(sides[side], sides[side + 1])]
    return [face[::-1] for face in thread(THREAD_RADIUS + THREAD_PLAY, height, rim)] + outside


def write(file: Path, faces: list[Face]) -> None:
    indices: dict[str, int] = {}
    lines = []
    for face in faces:
        texts = [" ".join(f"{round(value / 1e3, 6) + 0.0:g}" for value in point) for point in face]
        if len(set(texts)) == 3:
            corners = (indices.setdefault(text, len(indices) + 1) for text in texts)
            lines.append("f " + " ".join(map(str, corners)))
    points = [f"v {text}" for text in indices]
    file.write_text("\n".join(["# Written by scripts/make_meshes.py.", *points, *lines, ""]))


def main() -> None:
    meshes = {
        "mug": mug(),
        "bowl": bowl(),
        "peg": lathe([(0, 0), (9, 0), (10, 1), (10, 60), (0, 60)]),
        "socket": lathe(
            [(0, 0), (30, 0), (30, 40), (12.25, 40), (10.25, 37), (10.25, 5), (0, 5)],
        ),
        "bolt": bolt(),
        "nut": nut(),
    }
    for name, faces in meshes.items():
        write(Path(__file__).parent.parent / "scenes" / "manipulation" / f"{name}.obj", faces)


if __name__ == "__main__":
    main()
