"""Loads an MJCF file as an MjSpec, without the parts that only serve to show or observe it."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco

from imports import RefusalError


@dataclass
class Loaded:
    spec: Any
    model: Any
    files: list[Path]  # Every file that the model names, whether it exists or not.
    remarks: list[str]


def files_named_in(file: Path) -> list[str]:
    """MuJoCo takes markup that an XML parser refuses, such as a bare ampersand."""
    text = file.read_text(errors="surrogateescape")
    pattern = r"""<(?:include|model|flexcomp)\s[^<]*?\bfile\s*=\s*(["'])(.*?)\1"""
    return [html.unescape(name) for _, name in re.findall(pattern, text, flags=re.S)]


def markup_files(main: Path) -> list[Path]:
    """The file, and those that it includes or attaches. A name may be relative to either file."""
    files, read = [main], set()
    for file in files:
        if file.is_file() and file.resolve() not in read:
            read.add(file.resolve())
            names = files_named_in(file)
            files += [folder / name for name in names for folder in (main.parent, file.parent)]
    return list(dict.fromkeys(files))


def asset_paths(spec: Any, asset: Any, folders: list[Path]) -> list[Path]:
    """Every place where MuJoCo may look for the asset's file."""
    name = Path(asset.file).name if spec.strippath else asset.file
    return [folder / part / name for folder in folders for part in (asset.compiler.meshdir, "")]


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
        if not mesh.file or any(map(Path.is_file, asset_paths(spec, mesh, folders))):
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
        folders = list(dict.fromkeys(file.parent for file in files if file.is_file()))
        for asset in (*spec.meshes, *spec.hfields):
            files += asset_paths(spec, asset, folders) if asset.file else []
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
