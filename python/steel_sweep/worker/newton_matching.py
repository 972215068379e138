"""Finds a scene's bodies, dofs and shapes in a builder that Newton has filled from the user's own
file."""

from __future__ import annotations

import itertools
from typing import Any

import newton
import warp as wp

from newton_load import NO_FRAME, distinct_labels, is_ground, scenery_name, solid_shapes
from newton_model import Scene, add_body, add_joint, add_shape, make_mesh, set_collision_shape
from own_file import scene_name, shapes_by_owner

REBUILD = "add `rebuild: true` to the import to run our reading"


def dofs_of(body: Scene) -> list[Scene]:
    return list(body.get("joint", {}).get("dofs", []))


class Matching:
    """The places of the scene's bodies, dofs and shapes in a builder."""

    def __init__(self, scene: Scene, builder: Any) -> None:
        self.scene, self.builder, self.file = scene, builder, scene["file"]
        self.alone = self.file["scene"]
        self.labels = distinct_labels(list(builder.body_label), "body")
        self.joints: dict[int, int] = {}  # The joint that places each of the builder's bodies.
        in_tree = sorted(
            range(builder.joint_count), key=lambda joint: builder.joint_articulation[joint] < 0
        )
        for joint in in_tree:
            self.joints.setdefault(builder.joint_child[joint], joint)
        self.bodies: dict[int, int] = {}
        self.dofs: dict[tuple[int, int], tuple[int, int]] = {}  # Each has a coordinate and a speed.
        self.shapes: dict[int, list[int]] = {}
        self.ground: list[int] = []  # The file's own.
        self.supplied: set[int] = set()  # The file's meshes that Newton's loader did not find.
        self.match_bodies()
        self.match_shapes()

    def by_name(self) -> dict[str, int]:
        """A URDF's or an MJCF's label is the body's name after a path."""
        found: dict[str, int] = {}
        for body, label in enumerate(self.labels):
            parts = [label] if self.file["reader"] == "newton" else label.split("/")
            for first in range(len(parts)):
                name = scene_name("/".join(parts[first:]), self.file["prefix"])
                if first == len(parts) - 1 or name not in found:
                    found[name] = body
        return found

    def can_move(self, body: int) -> bool:
        joint = self.joints.get(body)
        if joint is None or self.builder.joint_type[joint] != newton.JointType.FIXED:
            return True
        parent = self.builder.joint_parent[joint]
        return parent >= 0 and self.can_move(parent)

    def match_bodies(self) -> None:
        """An MJCF's unnamed bodies go by their order.

        A link that only carries a joint stands for the next body.
        """
        named = self.by_name()
        taken = {named.get(body["label"]) for body in self.alone["bodies"]}
        unnamed = (
            body for body in range(len(self.labels)) if body not in taken and self.can_move(body)
        )
        group: list[int] = []
        for index, body in enumerate(self.alone["bodies"]):
            group.append(index)
            is_carrier = (
                self.file["reader"] == "mujoco"
                and "/" in body["label"]
                and body["label"] not in named
                and body["mass"] == 0
            )
            if is_carrier:
                continue
            own = named[body["label"]] if body["label"] in named else next(unnamed, None)
            if own is None:
                raise ValueError(f"Newton's loader gives no body `{body['label']}`; {REBUILD}")
            self.bodies |= dict.fromkeys(group, own)
            self.match_dofs(group, own)
            group = []

    def match_dofs(self, group: list[int], own: int) -> None:
        """Newton has a body's slides before its hinges."""
        builder, bodies = self.builder, self.scene["bodies"]
        if "joint" not in bodies[group[-1]]:
            return
        dofs = [(body, number) for body in group for number in range(len(dofs_of(bodies[body])))]
        dofs.sort(key=lambda dof: dofs_of(bodies[dof[0]])[dof[1]]["is_angular"])
        joint = self.joints.get(own)
        count = 0 if joint is None else sum(builder.joint_dof_dim[joint])
        is_free = joint is None or builder.joint_type[joint] == newton.JointType.FREE
        if count != len(dofs) or is_free:
            found = "leaves it free" if is_free else f"gives it {count}"
            raise ValueError(
                f"the joint of `{bodies[group[-1]]['label']}` has {len(dofs)} axes, and Newton's "
                f"loader {found}; {REBUILD}"
            )
        for offset, dof in enumerate(dofs):
            self.dofs[dof] = (
                builder.joint_q_start[joint] + offset,
                builder.joint_qd_start[joint] + offset,
            )

    def require_articulations(self, solver: str) -> None:
        """A solver in joint coordinates never moves a joint that is outside every articulation."""
        for body, _ in self.dofs:
            joint = self.joints[self.bodies[body]]
            if self.builder.joint_articulation[joint] < 0:
                raise ValueError(
                    f"{solver} cannot move `{self.builder.joint_label[joint]}`, which is in no "
                    f"articulation; put it in one, or {REBUILD}"
                )

    def match_shapes(self) -> None:
        """If the two readings give a body different numbers of shapes, its last stands for the
        rest."""
        builder, now = self.builder, shapes_by_owner(self.scene)
        solid, named = solid_shapes(builder), self.by_name()
        loose = solid.get(-1, [])
        frame = wp.transform_inverse(wp.transform(*self.file["frame"]))
        placed = {shape: frame * wp.transform(*builder.shape_transform[shape]) for shape in loose}
        self.ground = [
            shape for shape in loose if is_ground(builder.shape_type[shape], placed[shape])
        ][:1]
        for shape in self.ground if self.file["frame"] != NO_FRAME else []:
            builder.shape_transform[shape] = placed[shape]
        moving = {
            body["label"]: self.bodies[index] for index, body in enumerate(self.alone["bodies"])
        }
        scenery = scene_name(scenery_name(self.labels), self.file["prefix"])
        for owner in shapes_by_owner(self.alone):
            if owner is None:
                shapes = self.ground
            elif owner == scenery:
                shapes = [shape for shape in loose if shape not in self.ground]
            else:
                shapes = solid.get(moving.get(owner, named.get(owner, -2)), [])
            ours = self.without_missing_meshes(now.get(owner, []), shapes)
            self.shapes |= {index: [] for index in ours}
            for number, shape in enumerate(shapes if ours else []):
                self.shapes[ours[min(number, len(ours) - 1)]].append(shape)

    def without_missing_meshes(self, ours: list[int], theirs: list[int]) -> list[int]:
        """Newton's loader skips a mesh whose `package://` it cannot resolve. Those are left out
        here, so that add_the_rest supplies ours."""
        kinds = {self.builder.shape_type[shape] for shape in theirs}
        if self.file["loader"] != "add_urdf" or newton.GeoType.MESH in kinds:
            return ours
        self.supplied |= {index for index in ours if "mesh" in self.scene["shapes"][index]}
        return [index for index in ours if index not in self.supplied]

    def set_collision_shapes(self, keeps_own: bool) -> None:
        """Newton's loaders keep every mesh's triangles. With `keeps_own`, the shapes of a script
        stay as it made them unless `collide_as` says otherwise."""
        for index, owns in self.shapes.items():
            shape = self.scene["shapes"][index]
            if keeps_own and "collide_as" not in shape:
                continue
            # A loader may have made several shapes of one file. Our parts stand for them all.
            for own in owns[1:] if shape.get("form") == "parts" else []:
                self.builder.shape_flags[own] &= ~newton.ShapeFlags.COLLIDE_SHAPES
            for own in list(owns):
                owns.extend(set_collision_shape(self.builder, own, shape, self.scene["meshes"]))

    def add_the_rest(self) -> None:
        """Adds the scene's own bodies, shapes and joints to the builder."""
        builder, scene, bodies = self.builder, self.scene, self.bodies
        added = [index for index in range(len(scene["bodies"])) if index not in bodies]
        for index in added:
            bodies[index] = builder.body_count
            add_body(builder, scene["bodies"][index])
        for index, shape in enumerate(scene["shapes"]):
            if index not in self.shapes:
                self.shapes[index] = [builder.shape_count]
                mesh = make_mesh(scene["meshes"][shape["mesh"]]) if "mesh" in shape else None
                add_shape(builder, shape | {"body": bodies.get(shape["body"], -1)}, mesh)

        def join(joint: Scene) -> Any:
            return add_joint(
                builder, joint | {end: bodies.get(joint[end], -1) for end in ("parent", "child")}
            )

        for links in scene["articulations"]:
            own = [link for link in links if link in added]
            for link in own:
                joint = scene["bodies"][link].get("joint")
                self.joints[bodies[link]] = (
                    join(joint) if joint else builder.add_joint_free(bodies[link])
                )
                self.match_dofs([link], bodies[link])
            if own:
                builder.add_articulation([self.joints[bodies[link]] for link in own])
        for mimic in scene["mimics"]:
            if mimic not in self.alone["mimics"]:
                joints = (self.joints[bodies[mimic[key]]] for key in ("follower", "leader"))
                builder.set_joint_mimic(*joints, coeffs=(mimic["offset"], mimic["ratio"]))
        for loop in scene["loops"]:
            if loop not in self.alone["loops"]:
                join(loop)

    def shape_pairs(self) -> list[tuple[int, Scene, Scene]]:
        """Each of the file's shapes that the scene has: its index there, and its two
        descriptions."""
        now = shapes_by_owner(self.scene)
        return [
            (after, self.alone["shapes"][before], self.scene["shapes"][after])
            for owner, indices in shapes_by_owner(self.alone).items()
            for before, after in zip(indices, now.get(owner, []), strict=False)
        ]

    def change_filters(self) -> None:
        """These must be known before the builder makes its model."""
        builder = self.builder
        silenced = list(self.ground) if None not in shapes_by_owner(self.scene) else []
        for index, before, after in self.shape_pairs():
            silenced += self.shapes[index] if before["collide"] and not after["collide"] else []
            for shape in self.shapes[index] if before["group"] != after["group"] else []:
                builder.shape_collision_group[shape] = after["group"]
        for shape in silenced:
            builder.shape_flags[shape] &= ~newton.ShapeFlags.COLLIDE_SHAPES
        shift = (None in shapes_by_owner(self.scene)) - (None in shapes_by_owner(self.alone))
        known = {(first + shift, second + shift) for first, second in self.alone["filter_pairs"]}
        for first, second in self.scene["filter_pairs"]:
            for pair in (
                itertools.product(self.shapes[first], self.shapes[second])
                if (first, second) not in known or {first, second} & self.supplied
                else []
            ):
                builder.add_shape_collision_filter_pair(*pair)
        self.filter_supplied_from_joined()

    def filter_supplied_from_joined(self) -> None:
        """A joint keeps apart only the shapes that were there when it was added."""
        builder = self.builder
        supplied = {own for index in self.supplied for own in self.shapes[index]}
        for parent, child in zip(builder.joint_parent, builder.joint_child, strict=True):
            shapes = (builder.body_shapes[body] for body in (parent, child))
            for pair in itertools.product(*shapes) if parent >= 0 else []:
                if supplied.intersection(pair):
                    builder.add_shape_collision_filter_pair(*pair)
