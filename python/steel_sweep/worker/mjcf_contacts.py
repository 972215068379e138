"""An MJCF model's geoms and contact rules, as a scene's shapes, ground and pairs."""

from __future__ import annotations

from typing import Any

import mujoco

from engine import Json
from imports import ENDLESS_PLANE, SLAB, hull_points, listed, where
from mjcf_model import Compiled, placed, rotate, softness

GEOM = mujoco.mjtGeom
FRICTION_RULES = {
    "mjFRICMIX_MAX": "max",
    "mjFRICMIX_MIN": "min",
    "mjFRICMIX_GEOMETRIC": "geometric",
}
DEFAULT_MATERIAL = {
    "mu": 1,
    "condim": 3,
    "mu_torsional": 0.005,
    "mu_rolling": 0.0001,
    "margin": 0,
    "priority": 0,
    "contype": 1,
    "conaffinity": 1,
}


def without_defaults(material: Json) -> Json:
    return {key: float(value) for key, value in material.items() if value != DEFAULT_MATERIAL[key]}


class ContactReader:
    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled
        self.model = model = compiled.model
        self.names = compiled.names_of("geom")
        solid = [geom for geom in range(model.ngeom) if compiled.collides(geom)]
        self.floor = next(filter(self.is_floor, solid), None)
        self.most_condim = max(model.geom_condim[solid], default=3)
        for geom in solid:
            if model.geom_type[geom] == GEOM.mjGEOM_SDF:
                compiled.leave_out("signed-distance geoms", "geoms", geom)
            if model.geom_type[geom] == GEOM.mjGEOM_PLANE and geom != self.floor:
                compiled.harmless.add(
                    f"what lies beyond {ENDLESS_PLANE:g} m of planes other than the ground",
                    compiled.place_of("geoms", geom),
                )

    def is_floor(self, geom: int) -> bool:
        data = self.compiled.data
        is_level = data.geom_xmat[geom][8] > 1 - 1e-9 and abs(data.geom_xpos[geom][2]) < 1e-4
        is_fixed = not self.compiled.is_mocap(self.model.body_rootid[self.model.geom_bodyid[geom]])
        return bool(self.model.geom_type[geom] == GEOM.mjGEOM_PLANE and is_level and is_fixed)

    def geoms_of(self, body: int) -> list[int]:
        """A moving body keeps its visual geoms if it has no others, so that the replay can draw
        it."""
        model = self.model
        first = model.body_geomadr[body]
        geoms = [
            geom
            for geom in range(first, first + model.body_geomnum[body])
            if model.geom_type[geom] != GEOM.mjGEOM_SDF
        ]
        solid = [geom for geom in geoms if self.compiled.collides(geom)]
        shown = [] if self.compiled.is_static(body) else geoms
        return [geom for geom in solid or shown if geom != self.floor]

    def form_of(self, geom: int) -> Json:
        model = self.model
        kind, size, data = model.geom_type[geom], model.geom_size[geom], model.geom_dataid[geom]
        for name, count in (("capsule", 2), ("cylinder", 2), ("box", 3), ("ellipsoid", 3)):
            if kind == getattr(GEOM, f"mjGEOM_{name.upper()}"):
                return {name: listed(size[:count])}
        if kind == GEOM.mjGEOM_SPHERE:
            return {"sphere": float(size[0])}
        if kind == GEOM.mjGEOM_PLANE:  # A plane's size only shows it.
            return {"box": [*(max(float(half), ENDLESS_PLANE) for half in size[:2]), SLAB]}
        if kind == GEOM.mjGEOM_MESH:
            points = model.mesh_vert[model.mesh_vertadr[data] :][: model.mesh_vertnum[data]]
            if model.mesh_graphadr[data] >= 0:  # MuJoCo's own hull, which obeys `maxhullvert`.
                graph = model.mesh_graph[model.mesh_graphadr[data] :]
                points = points[graph[2 + graph[0] :][: graph[0]]]
            return hull_points(points)
        rows, columns = model.hfield_nrow[data], model.hfield_ncol[data]
        heights = model.hfield_data[model.hfield_adr[data] :][: rows * columns].astype(float)
        heights = heights.reshape(rows, columns) * model.hfield_size[data][2]
        return {
            "heightfield": {
                "size": listed(model.hfield_size[data][:2]),
                "heights": heights.round(7).tolist(),
            }
        }

    def material_of(self, geom: int) -> Json:
        model = self.model
        if not self.compiled.collides(geom):
            return {"collide": False}
        kinds = ("mu", "mu_torsional", "mu_rolling")[: {4: 2, 6: 3}.get(self.most_condim, 1)]
        material = dict(zip(kinds, model.geom_friction[geom], strict=False))
        for key in ("condim", "margin", "priority", "contype", "conaffinity"):
            material[key] = getattr(model, f"geom_{key}")[geom]
        return without_defaults(material) | softness(
            model.geom_solref[geom], model.geom_solimp[geom]
        )

    def name_of(self, geom: int) -> str:
        name = self.names[geom]
        return "ground" if geom == self.floor else name + "_geom" * (name == "ground")

    def shapes_of(self, body: int) -> list[Json]:
        shapes = []
        for geom in self.geoms_of(body):
            position, quat = self.model.geom_pos[geom], self.model.geom_quat[geom]
            if self.model.geom_type[geom] == GEOM.mjGEOM_PLANE:
                position = position - rotate(quat, [0, 0, SLAB])
            name = {"name": self.name_of(geom)} if geom in self.compiled.paired else {}
            shapes.append(
                name | self.form_of(geom) | placed(position, quat) | self.material_of(geom)
            )
        return shapes

    def children_of_mocap_bodies(self) -> list[tuple[int, int]]:
        """They do not collide with such a parent, though they would with any other static one."""
        model = self.model
        parents = model.body_weldid[model.body_parentid[model.body_weldid]]
        return [
            (body, int(parent))
            for body, parent in enumerate(parents)
            if self.compiled.is_mocap(parent)
        ]

    def exclusions(self) -> list[list[int]]:
        """Each has a static body last, if it has one."""
        bodies = [(int(both) >> 16, int(both) & 0xFFFF) for both in self.model.exclude_signature]
        bodies += [] if self.compiled.is_off("FILTERPARENT") else self.children_of_mocap_bodies()
        return [sorted(pair, key=self.compiled.is_static) for pair in bodies]

    def excluded_from(self, body: int) -> list[str]:
        names = self.compiled.body_names
        return [
            names[other]
            for one, other in self.exclusions()
            if one == body and not self.compiled.is_static(other)
        ]

    def listed_pair(self, index: int) -> Json:
        model = self.model
        friction, condim = model.pair_friction[index], model.pair_dim[index]
        if (condim > 1 and friction[0] != friction[1]) or (
            condim == 6 and friction[3] != friction[4]
        ):
            self.compiled.leave_out("friction that depends on the direction", "pairs", index)
        if model.pair_solreffriction[index].any():
            self.compiled.leave_out("the `solreffriction` of pairs", "pairs", index)
        rules = {
            "mu": friction[0],
            "mu_torsional": friction[2],
            "mu_rolling": friction[3],
            "condim": condim,
            "margin": model.pair_margin[index],
        }
        shapes = [self.name_of(model.pair_geom1[index]), self.name_of(model.pair_geom2[index])]
        return (
            {"shapes": shapes, "line": self.compiled.line_of("pairs", index)}
            | without_defaults(rules)
            | softness(model.pair_solref[index], model.pair_solimp[index])
        )

    def pairs(self) -> list[Json]:
        """A <pair> holds against an <exclude>, and so comes after it."""
        compiled, model = self.compiled, self.model
        pairs: list[Json] = []
        for moving, static in self.exclusions():
            if (
                compiled.is_static(moving)
                or not compiled.is_static(static)
                or not self.geoms_of(moving)
            ):
                continue
            others = [compiled.body_names[static]] * bool(self.geoms_of(static))
            others += ["ground"] * (
                self.floor is not None and model.geom_bodyid[self.floor] == static
            )
            own = compiled.body_names[moving]
            pairs += [
                {"bodies": [own + "_link" * (own == "ground"), other], "collide": False}
                for other in others
            ]
        is_shape = model.geom_type != GEOM.mjGEOM_SDF
        wanted = (
            where(is_shape[model.pair_geom1] & is_shape[model.pair_geom2])
            if compiled.paired
            else []
        )
        return pairs + [self.listed_pair(index) for index in wanted]

    def scene_keys(self) -> Json:
        rule: Any = mujoco.mjtFricMix(self.model.opt.fricmix)
        keys: Json = {"friction_combine": FRICTION_RULES[rule.name], "pairs": self.pairs()}
        if self.floor is not None:
            keys["ground"] = self.material_of(self.floor) or True
        return keys | (
            {"collides_with_parents": True} if self.compiled.is_off("FILTERPARENT") else {}
        )
