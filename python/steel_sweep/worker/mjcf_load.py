"""Loads an MJCF file as an MjSpec, without the parts that only serve to show or observe it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.parsers import expat

import mujoco

from imports import RefusalError


@dataclass
class Loaded:
    spec: Any
    model: Any
    files: list[Path]  # Every file that the model names, whether it exists or not.
    remarks: list[str]


def elements_in(file: Path) -> list[tuple[str, dict[str, str]]]:
    """MuJoCo has parsed the file already, and is more lenient, so an error only ends the list."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate("latin-1")
    parser.StartElementHandler = lambda tag, keys: found.append((tag, keys))
    text = re.sub(rb"<!--.*?-->|<\?.*?\?>|^\xef\xbb\xbf", b"", file.read_bytes(), flags=re.S)
    try:
        parser.Parse(text, True)
    except expat.ExpatError:
        return found
    return found


def markup_files(main: Path) -> list[Path]:
    """The file, and those that it includes or attaches. A name may be relative to either file."""
    files = [main]
    for file in files:
        for tag, keys in elements_in(file):
            if tag in {"include", "model", "flexcomp"} and "file" in keys:
                name = keys["file"].encode("latin-1").decode(errors="surrogateescape")
                named = (main.parent / name, file.parent / name)
                files += [
                    one.resolve() for one in named if one.is_file() and one.resolve() not in files
                ]
    return files


def asset_path(spec: Any, asset: Any, folders: list[Path]) -> Path:
    name = Path(asset.file).name if spec.strippath else asset.file
    candidates = [
        folder / part / name for folder in folders for part in (asset.compiler.meshdir, "")
    ]
    return next((one for one in candidates if one.is_file()), candidates[0]).resolve()


def only_shows(spec: Any, geom: Any) -> bool:
    """Whether the geom neither collides nor gives a moving body mass."""
    paired = {name for pair in spec.pairs for name in (pair.geomname1, pair.geomname2)}
    if geom.contype or geom.conaffinity or geom.name in paired:
        return False
    compiler, body = geom.compiler, geom.parent
    while body.parent is not None and not body.joints:
        body = body.parent
    modes = mujoco.mjtInertiaFromGeom
    has_own_mass = int(compiler.inertiafromgeom) == int(modes.mjINERTIAFROMGEOM_FALSE) or (
        int(compiler.inertiafromgeom) == int(modes.mjINERTIAFROMGEOM_AUTO)
        and geom.parent.explicitinertial
    )
    is_counted = compiler.inertiagrouprange[0] <= geom.group <= compiler.inertiagrouprange[1]
    is_weightless = geom.mass == 0 or (geom.density == 0 and not geom.mass > 0)
    return bool(has_own_mass or is_weightless or not is_counted or body.parent is None)


def mesh_name(mesh: Any) -> str:
    return str(mesh.name or Path(mesh.file).stem)


def remove_missing_visuals(spec: Any, folders: list[Path]) -> list[str]:
    removed = []
    for mesh in list(spec.meshes):
        if not mesh.file or asset_path(spec, mesh, folders).is_file():
            continue
        users = [geom for geom in spec.geoms if geom.meshname == mesh_name(mesh)]
        if all(only_shows(spec, geom) for geom in users):
            removed.append(mesh.file)
            for element in (*users, mesh):
                spec.delete(element)
    return removed


def remove_what_observes(spec: Any) -> list[str]:
    """Returns a remark if there were sensors."""
    sensors = len(spec.sensors)
    for material in spec.materials:
        material.textures = [""] * len(material.textures)
    for light in spec.lights:
        light.texture = ""
    for element in (*spec.sensors, *spec.skins, *spec.textures):
        spec.delete(element)
    return [f"left out {sensors} sensor{'s' * (sensors > 1)}"] if sensors else []


def compile_spec(spec: Any, repair: bool, remarks: list[str]) -> Any:
    try:
        return spec.compile()
    except ValueError as error:
        if not repair or "inertia" not in str(error):
            raise
        cause = " ".join(str(error).split())
        remarks.append(f"repaired, with balanceinertia, boundmass and boundinertia: {cause}")
    spec.compiler.balanceinertia = True
    spec.compiler.boundmass = max(spec.compiler.boundmass, 1e-6)
    spec.compiler.boundinertia = max(spec.compiler.boundinertia, 1e-12)
    return spec.compile()


def parse(file: Path) -> Any:
    """MuJoCo tells the format from the name, so another name is given a stand-in that ends in
    .xml."""
    if file.suffix == ".xml":
        return mujoco.MjSpec.from_file(str(file))
    return mujoco.MjSpec.from_file(f"{file}.xml", include={f"{file}.xml": file.read_bytes()})


def load(path: str, repair: bool) -> Loaded:
    try:
        spec = parse(Path(path))
        files = markup_files(Path(path))
        folders = list(dict.fromkeys(file.parent for file in files))
        files += [
            asset_path(spec, one, folders) for one in (*spec.meshes, *spec.hfields) if one.file
        ]
        remarks = remove_what_observes(spec)
        if missing := remove_missing_visuals(spec, folders):
            remarks.append(
                f"these meshes are missing, and only serve to show it: {', '.join(missing)}"
            )
        return Loaded(spec, compile_spec(spec, repair, remarks), files, remarks)
    except ValueError as error:
        text = " ".join(str(error).split()).removeprefix("Error: ")
        line = re.search(r"line (\d+)", text)
        raise RefusalError(
            f"MuJoCo refuses it: {text}", line=int(line[1]) if line else 0
        ) from error
