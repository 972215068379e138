"""Loads the user's own MJCF, and changes in it only what the scene and the sweep change.

`scene["file"]["scene"]` is our reading of the file alone. Its bodies come first in the scene.
Whatever is the same in both is left as the file has it, down to the last bit.
"""

from __future__ import annotations

from typing import Any

import mujoco
import numpy as np

from engine import Json
from mjcf_import import SceneReader
from mjcf_model import multiply, rotate
from mujoco_freeze import apply_flags, freeze_derived_numbers, model_flags
from mujoco_model import (
    OFF,
    Parts,
    add_loop,
    add_mimic,
    add_missing_bodies,
    add_pair,
    exclude,
    placement,
    set_fields,
    set_joint_fields,
    set_joint_limits,
    set_mass,
    surface_of,
)
from mujoco_transmissions import SILENT, add_drive, set_ball, set_force_law, set_tendon
from own_file import changes, scene_name, shapes_by_owner

UNMOVED = [0, 0, 0, 0, 0, 0, 1]
MODEL_KEYS = {
    "bodies",
    "shapes",
    "drives",
    "transmissions",
    "actuators",
    "mimics",
    "loops",
    "pairs",
    "gravity",
}
MASS_KEYS = ("mass", "com", "inertia")


class FileEditor:
    def __init__(self, scene: Json) -> None:
        self.scene, self.file, self.alone = scene, scene["file"], scene["file"]["scene"]
        self.reader = SceneReader(self.file)
        self.compiled = compiled = self.reader.compiled
        self.model, self.spec, self.parts = (
            compiled.loaded.model,
            compiled.spec,
            Parts(compiled.spec),
        )
        # An element's id changes as soon as the spec does, so they are all looked up first.
        for kind in ("bodies", "joints", "geoms", "tendons", "actuators", "pairs"):
            compiled.element(kind, 0)
        self.reader.transmissions.scene_keys()  # That adds the tendons that stand for equalities.
        self.body_ids = {self.renamed(name): body for body, name in enumerate(compiled.body_names)}
        self.flags = 0  # Those of the file's that remove part of its model, if they still apply.
        self.joint_ids: dict[tuple[int, int], int] = {}
        self.shape_indices: dict[int, int] = {}  # From the file's reading to the scene.

    def renamed(self, name: str) -> str:
        return scene_name(name, self.file["prefix"])

    def match_bodies(self) -> None:
        """A link that only carries a joint stands for the next of our bodies that the file has."""
        waiting: list[tuple[int, int]] = []
        carriers = []
        for index, body in enumerate(self.alone["bodies"]):
            joint = body.get("joint", {"type": "ball"})
            waiting += [
                (index, dof) for dof in range(1 if joint["type"] == "ball" else len(joint["dofs"]))
            ]
            carriers.append(index)
            if (own := self.body_ids.get(body["label"])) is None:
                continue
            self.parts.links |= dict.fromkeys(carriers, self.compiled.element("bodies", own))
            for number, key in enumerate(waiting):
                self.joint_ids[key] = self.model.body_jntadr[own] + number
                self.parts.joints[key] = self.compiled.element("joints", self.joint_ids[key])
            waiting, carriers = [], []

    def edit_shapes(self) -> None:
        contacts, now = self.reader.contacts, shapes_by_owner(self.scene)
        for owner, indices in shapes_by_owner(self.alone).items():
            geoms = [contacts.floor] if owner is None else contacts.geoms_of(self.body_ids[owner])
            for before, after, geom in zip(indices, now.get(owner, [None]), geoms, strict=True):
                element = self.compiled.element("geoms", geom)
                if after is None:  # The scene has no ground.
                    element.contype = element.conaffinity = 0
                    continue
                self.shape_indices[before], self.parts.geoms[after] = after, [element]
                set_fields(
                    element,
                    changes(
                        surface_of(self.alone["shapes"][before]),
                        surface_of(self.scene["shapes"][after]),
                    ),
                )

    def fix_masses(self) -> None:
        """Writes every compiled mass into the spec, so that changing or adding one changes no
        other."""
        for index, link in self.compiled.elements["bodies"].items():
            if index > 0:
                link.mass, link.inertia, link.explicitinertial = (
                    self.model.body_mass[index],
                    self.model.body_inertia[index],
                    True,
                )
                link.ipos, link.iquat = self.model.body_ipos[index], self.model.body_iquat[index]
                link.fullinertia[0], link.ialt.type = (
                    np.nan,
                    mujoco.mjtOrientation.mjORIENTATION_QUAT,
                )
                link.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
                link.compiler.boundmass = link.compiler.boundinertia = 0
        self.spec.compiler.settotalmass = -1

    def edit_bodies(self) -> None:
        pairs = list(enumerate(zip(self.alone["bodies"], self.scene["bodies"], strict=False)))
        reweighed = [
            index for index, (old, new) in pairs if any(old[key] != new[key] for key in MASS_KEYS)
        ]
        if reweighed or len(self.scene["bodies"]) > len(pairs):
            self.fix_masses()
        for index, (old, new) in pairs:
            if old["label"] in self.body_ids:
                if index in reweighed:
                    set_mass(self.parts.links[index], new)
                set_fields(self.parts.links[index], changes(old["fields"], new["fields"]))
            dofs = zip(*(body.get("joint", {}).get("dofs", []) for body in (old, new)), strict=True)
            for number, (before, after) in enumerate(dofs):
                if (index, number) in self.joint_ids:
                    self.edit_joint((index, number), before, after)

    def actuators_on(self, key: str, name: str) -> dict[str, Any]:
        """The file's actuators that the scene has, on the joint or tendon that the file calls
        so."""
        actuators = self.reader.transmissions.actuators.items()
        return {
            self.renamed(one["name"]): self.compiled.element("actuators", index)
            for index, one in actuators
            if one.get(key) == name
        }

    def edit_joint(self, key: tuple[int, int], before: Json, after: Json) -> None:
        joint, fields = self.parts.joints[key], changes(before["fields"], after["fields"])
        set_joint_fields(joint, fields)
        clear_shares(
            self.actuators_on("joint", self.reader.joints.names[self.joint_ids[key]]), fields
        )
        if before.get("limits") != after.get("limits"):
            set_joint_limits(joint, after.get("limits"))

    def edit_drives(self) -> None:
        """A drive that the scene changes replaces the actuators that it stands for."""
        kept = {actuator["name"] for actuator in self.scene["actuators"]}
        alone = {(drive["body"], drive["dof"]): drive for drive in self.alone["drives"]}
        for index, drive in enumerate(self.scene["drives"]):
            key = drive["body"], drive["dof"]
            if key not in alone:
                continue
            if drive == alone[key] and drive["controls"] is not None:
                self.parts.drives[index] = None
                continue
            if drive.get("effort_limit", np.inf) > alone[key].get("effort_limit", np.inf):
                self.parts.joints[key].actfrclimited = OFF
            self.parts.drives[index] = added = add_drive(self.parts, drive)
            for name, actuator in self.actuators_on(
                "joint", self.reader.joints.names[self.joint_ids[key]]
            ).items():
                if name not in kept:
                    set_force_law(actuator, SILENT)
                    for delay_key in ("delay", "nsample", "interp"):
                        setattr(added, delay_key, getattr(actuator, delay_key))

    def edit_tendons(self) -> None:
        transmissions = self.reader.transmissions
        indices = {self.renamed(one["name"]): index for index, one in transmissions.tendons.items()}
        now = {
            (one["use"], one["name"]): index
            for index, one in enumerate(self.scene["transmissions"])
        }
        for old in self.alone["transmissions"]:
            index = now.get((old["use"], old["name"]))
            if old["use"] == "ball" and index is None:
                set_ball(self.parts, old | {"limits": None, "fields": {"stiffness[0]": 0}})
            if old["use"] != "tendon" or index is None:
                continue
            own, new = indices[old["name"]], self.scene["transmissions"][index]
            self.parts.tendons[index] = tendon = self.compiled.element("tendons", own)
            if changes(old, new).keys() & {"limits", "rest_length", "fields", "softness"}:
                if tendon is None:
                    raise ValueError(
                        f"`{old['name']}` stands for an <equality>; change that in the file"
                    )
                set_tendon(tendon, new)
                clear_shares(
                    self.actuators_on("tendon", transmissions.tendon_names[own]), new["fields"]
                )

    def edit_actuators(self) -> None:
        indices = {
            self.renamed(one["name"]): index
            for index, one in self.reader.transmissions.actuators.items()
        }
        alone = {one["name"]: one for one in self.alone["actuators"]}
        for index, new in enumerate(self.scene["actuators"]):
            if new["name"] not in indices:
                continue
            self.parts.actuators[index] = actuator = self.compiled.element(
                "actuators", indices[new["name"]]
            )
            if changes(alone.get(new["name"], {}), new).keys() - {"transmission", "activation"}:
                set_force_law(actuator, new)
                if actuator.trntype == mujoco.mjtTrn.mjTRN_SITE:
                    actuator.gear *= new["gear"]
                else:
                    actuator.gear[0] = new["gear"]

    def place(self) -> None:
        """Applies the import's `floating: false` and its pose. The floor stays where it is."""
        world, data = self.spec.worldbody, self.compiled.data
        for body in filter(self.reader.is_pinned, range(self.model.nbody)):
            link = self.compiled.element("bodies", body)
            self.spec.delete(link.joints[0])
            link.set_frame(world.add_frame())
            link.pos, link.quat, link.alt.type = (
                data.xpos[body],
                data.xquat[body],
                mujoco.mjtOrientation.mjORIENTATION_QUAT,
            )
        if self.file["frame"] == UNMOVED:
            return
        floor = self.compiled.element("geoms", self.reader.contacts.floor)
        if (
            floor is not None
            and 0 in self.parts.geoms
            and self.parts.geoms[0][0] is floor
            and (floor.frame or floor.parent.name != "world")
        ):
            floor.contype = floor.conaffinity = 0
            del self.parts.geoms[0]
        children = [
            one
            for one in (*world.frames, *world.bodies, *world.geoms, *world.sites)
            if one.frame is None and one is not floor
        ]
        frame = world.add_frame(**placement(self.file["frame"]))
        for child in children:
            child.set_frame(frame)

    def add_contact_rules(self) -> None:
        parts, scene, alone = self.parts, self.scene, self.alone
        had = [
            pair | {"shapes": [self.shape_indices.get(shape) for shape in pair["shapes"]]}
            for pair in alone["pairs"]
        ]
        for pair in scene["pairs"]:
            if pair not in had:
                names = {parts.name_of(parts.geoms[shape][0]) for shape in pair["shapes"]}
                for old in [
                    one for one in self.spec.pairs if {one.geomname1, one.geomname2} == names
                ]:
                    self.spec.delete(old)
                add_pair(parts, pair)
        known = (
            {tuple(pair) for pair in alone["exclusions"]} if self.file["self_collision"] else set()
        )
        for first, second in scene["exclusions"]:
            if (first, second) not in known and parts.links[first] is not parts.links[second]:
                exclude(parts, parts.links[first], parts.links[second])
        fixed = [
            link
            for body, link in self.compiled.elements["bodies"].items()
            if self.compiled.is_static(body)
        ]
        for body, _, _ in scene["kinematic_slots"]:
            for other in fixed:
                exclude(parts, parts.links[body], other)
            fixed.append(parts.links[body])

    def edit(self) -> Parts:
        for key in list(self.spec.keys):  # Their sizes would not fit a changed model.
            self.spec.delete(key)
        self.match_bodies()
        if changes(self.alone, self.scene).keys() & MODEL_KEYS:
            freeze_derived_numbers(self.compiled)
            apply_flags(self.compiled)
            self.spec.option.gravity = self.scene["gravity"]
        else:
            self.flags = self.model.opt.disableflags & model_flags()
        for step in (
            self.edit_shapes,
            self.edit_bodies,
            self.edit_drives,
            self.edit_tendons,
            self.edit_actuators,
            self.place,
        ):
            step()
        add_missing_bodies(self.parts, self.scene)
        self.add_contact_rules()
        for mimic in self.scene["mimics"]:
            if mimic not in self.alone["mimics"]:
                add_mimic(self.parts, mimic)
        for loop in self.scene["loops"]:
            if loop not in self.alone["loops"]:
                add_loop(self.parts, loop)
        return self.parts

    def start(self, model: Any, data: Any) -> None:
        """Gives new data the file's own start: its keyframe, or its default pose."""
        old, kept = self.model, self.compiled.data
        frame = placement(self.file["frame"])
        for index, actuator in self.compiled.elements["actuators"].items():
            for array, prefix in (("ctrl", "actuator_ctrl"), ("act", "actuator_act")):
                count = min(
                    getattr(one, f"{prefix}num")[place]
                    for one, place in ((old, index), (model, actuator.id))
                )
                values = getattr(kept, array)[getattr(old, f"{prefix}adr")[index] :][:count]
                getattr(data, array)[getattr(model, f"{prefix}adr")[actuator.id] :][:count] = values
        for body, link in self.compiled.elements["bodies"].items():
            if (slot := old.body_mocapid[body]) >= 0:
                data.mocap_pos[model.body_mocapid[link.id]] = frame["pos"] + rotate(
                    frame["quat"], kept.mocap_pos[slot]
                )
                data.mocap_quat[model.body_mocapid[link.id]] = multiply(
                    frame["quat"], kept.mocap_quat[slot]
                )

    def exact_start(self, body: int, positions: Any, speeds: Any) -> tuple[Any, Any]:
        """Our reading rounds, so a body that starts as the file says gets the file's own
        numbers."""
        if (body, 0) not in self.joint_ids or self.file["frame"] != UNMOVED:
            return positions, speeds
        q, qd = self.alone["body_slots"][body]
        if (
            list(positions) != self.alone["joint_q"][q:][: len(positions)]
            or list(speeds) != self.alone["joint_qd"][qd:][: len(speeds)]
        ):
            return positions, speeds
        joint, kept = self.joint_ids[body, 0], self.compiled.data
        return kept.qpos[self.model.jnt_qposadr[joint] :][: len(positions)], kept.qvel[
            self.model.jnt_dofadr[joint] :
        ][: len(speeds)]


def clear_shares(actuators: dict[str, Any], fields: Json) -> None:
    """The scene's armature and damping include the actuators' shares."""
    for actuator in actuators.values():
        set_fields(actuator, dict.fromkeys(fields.keys() & {"armature", "damping[0]"}, 0))
