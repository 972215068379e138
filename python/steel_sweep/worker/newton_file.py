"""Lets Newton load the user's own file, and changes in its model only what the scene and the sweep
change.

`scene["file"]["scene"]` is our reading of the file alone. Its bodies come first in the scene.
"""

from __future__ import annotations

import itertools
import warnings
from typing import Any

import newton
import numpy as np

from newton_load import MAXIMAL_SOLVERS, SAVED_BUILDER, BuilderCache
from newton_matching import Matching, dofs_of
from newton_model import (
    BuiltModel,
    Scene,
    Steering,
    assign,
    make_solver,
    solver_class,
    transform,
)
from newton_saved import arrays_of, overwrite, read_saved, unpack_builder
from own_file import changes, check_poses, scene_name

# A model's array for each field of a shape that is not called shape_material_FIELD.
SHAPE_ARRAYS = {"gap": "shape_gap", "margin": "shape_margin"}
DRIVE_FIELDS = ("target_ke", "target_kd", "effort_limit")
JOINT_IN_PARENT = 1  # The last of the mjtTrn that act on a joint.
CHECKED_FIELDS = {"armature", "stiffness", "damping", "friction"}
BUILDERS = BuilderCache()


class LoadedModel(BuiltModel):
    def __init__(self, scene: Scene, worlds: int) -> None:
        file, solver = scene["file"], solver_class(scene)
        self.worlds, self.alone = worlds, file["scene"]
        self.saved = read_saved(file["path"]) if file["loader"] == SAVED_BUILDER else {}
        self.is_own_solver = self.saved.get("solver") == solver.__name__
        # Newton's loader keeps most of an MJCF's actuators for SolverMuJoCo alone.
        self.lacks_drives = (
            file["loader"] == "add_mjcf"
            and file["reader"] == "mujoco"
            and solver.__name__ != "SolverMuJoCo"
        )
        builder = (
            unpack_builder(self.saved["builder"]) if self.saved else BUILDERS.copy_of(file, solver)
        )
        if self.saved and not self.is_own_solver:
            solver.register_custom_attributes(builder)
        self.matching = matching = Matching(scene, builder)
        if not self.is_own_solver and solver.__name__ not in MAXIMAL_SOLVERS:
            matching.require_articulations(solver.__name__)
        if file.get("keyframe"):
            self.fix_roots_as_in_keyframe()
        matching.add_the_rest()
        matching.change_filters()
        matching.set_collision_shapes(keeps_own=bool(self.saved))
        self.model = self.finalize(builder, solver)
        self.arrays = dict(arrays_of(self.model))
        self.bodies = [matching.bodies[body] for body in range(len(scene["bodies"]))]
        self.shapes = np.full(builder.shape_count, -1)
        for index, shapes in matching.shapes.items():
            self.shapes[shapes] = index
        self.scene = scene | self.slots(scene)
        # Newton measures an MJCF's joint from its `ref`.
        references = self.arrays.get("mujoco.dof_ref") if file["reader"] == "mujoco" else None
        self.references = (
            np.zeros(builder.joint_dof_count)
            if references is None
            else references.numpy()[: builder.joint_dof_count]
        )
        self.offsets = self.references[[speed for _, speed in self.scene["dof_slots"]]]
        self.acts_between_steps = bool(
            self.scene["kinematic_slots"] or scene["takes_wrenches"] or self.saved.get("writes")
        )
        is_mjcf = file["loader"] == "add_mjcf" and file["reader"] == "mujoco"
        self.silenced = self.silence_servos() if is_mjcf and not self.lacks_drives else []
        self.change_numbers(scene)
        if not self.saved:
            self.check_against_scene()
            self.check_dofs()

    def fix_roots_as_in_keyframe(self) -> None:
        """Newton's loader reads no keyframe, so it fixes a free root where the file's body is."""
        builder = self.matching.builder
        for index, body in enumerate(self.alone["bodies"]):
            joint = body.get("joint")
            if joint and joint["type"] == "fixed" and joint["parent"] < 0:
                own = self.matching.joints[self.matching.bodies[index]]
                builder.joint_X_p[own] = transform(joint["parent_xform"])
                builder.joint_X_c[own] = transform(joint["child_xform"])

    def finalize(self, builder: Any, solver: Any) -> Any:
        if not self.saved:
            whole = newton.ModelBuilder(up_axis=builder.up_axis)
            solver.register_custom_attributes(whole)
            whole.replicate(builder, self.worlds)
            builder = whole
        if solver.__name__ == "SolverVBD" and (
            not self.is_own_solver or len(self.matching.scene["bodies"]) > len(self.alone["bodies"])
        ):
            builder.color()
        # Matching has refused the joints outside articulations that this solver cannot move.
        model = builder.finalize(**self.saved.get("skipped", {}) | {"skip_validation_joints": True})
        overwrite(model, self.saved.get("model_arrays", {}))
        vars(model).update(self.saved.get("model_numbers", {}))
        return model

    def slots(self, scene: Scene) -> Scene:
        """The scene's slots, as places in the model. A script moves its own kinematic bodies."""
        matching, builder = self.matching, self.matching.builder
        by_slot = {
            (scene["body_slots"][body][0] + number): place
            for (body, number), place in matching.dofs.items()
        }
        self.steered = [
            number
            for number, (body, _, _) in enumerate(scene["kinematic_slots"])
            if not self.saved or body >= len(self.alone["bodies"])
        ]
        kinematic = [self.bodies[scene["kinematic_slots"][number][0]] for number in self.steered]
        joints = [matching.joints[body] for body in kinematic]
        return {
            "dof_slots": [by_slot[q] for q, _ in scene["dof_slots"]],
            "kinematic_slots": [
                (body, builder.joint_q_start[joint], builder.joint_qd_start[joint])
                for body, joint in zip(kinematic, joints, strict=True)
            ],
        }

    def set(self, name: str, index: int, value: Any) -> None:
        """Sets one element of one of the model's arrays, in every world."""
        numbers = self.arrays[name].numpy()
        numbers.reshape(self.worlds, -1, *numbers.shape[1:])[:, index] = value
        self.arrays[name].assign(numbers)

    def silence_servos(self) -> list[int]:
        """SolverMuJoCo feeds a general actuator from `ctrl`, and not from its joint's target. So
        the drives that stand for such actuators take their place. Returns their dofs."""
        actuators = self.model.mujoco
        if not len(getattr(actuators, "ctrl_source", ())):
            return []
        driven = {
            self.matching.dofs[body, number][1]
            for body, description in enumerate(self.alone["bodies"])
            for number, dof in enumerate(dofs_of(description))
            if dof["fields"]["target_ke"] or dof["fields"]["target_kd"]
        }
        is_direct = (
            actuators.ctrl_source.numpy() == newton.solvers.SolverMuJoCo.CtrlSource.CTRL_DIRECT
        )
        is_on_joint = actuators.actuator_trntype.numpy() <= JOINT_IN_PARENT
        dofs = actuators.actuator_trnid.numpy()[: len(is_direct) // self.worlds, 0]
        silenced = []
        for index, dof in enumerate(dofs):
            if is_direct[index] and is_on_joint[index] and dof in driven:
                self.set("mujoco.actuator_gainprm", index, 0)
                self.set("mujoco.actuator_biasprm", index, 0)
                silenced.append(int(dof))
        return silenced

    def change_body(self, own: int, before: Scene, after: Scene) -> None:
        if changes(before, after).keys() & {"mass", "com", "inertia"} and after["mass"] > 0:
            inertia = np.reshape(after["inertia"], (3, 3))
            values = {
                "mass": after["mass"],
                "inv_mass": 1 / after["mass"],
                "com": after["com"],
                "inertia": inertia,
                "inv_inertia": np.linalg.inv(inertia),
            }
            for name, value in values.items():
                self.set(f"body_{name}", own, value)
        for name in before["fields"].keys() - after["fields"].keys():
            self.set(
                name.replace(":", "."), own, self.matching.builder.custom_attributes[name].default
            )
        for name, value in changes(before["fields"], after["fields"]).items():
            self.set(name.replace(":", "."), own, value)

    def change_dof(self, slot: int, before: Scene, after: Scene) -> None:
        fields = changes(before["fields"], after["fields"])
        if self.lacks_drives or slot in self.silenced:
            fields |= {name: after["fields"][name] for name in DRIVE_FIELDS}
        if before.get("limits") != after.get("limits"):
            fields["limit_lower"], fields["limit_upper"] = after.get(
                "limits", (-newton.MAXVAL, newton.MAXVAL)
            )
        for name, value in fields.items():
            is_position = name in {"limit_lower", "limit_upper", "rest_q"}
            self.set(f"joint_{name}", slot, value - self.references[slot] * is_position)
        if (
            fields.get("target_ke")
            or fields.get("target_kd")
            or after["has_target_velocity"] > before["has_target_velocity"]
        ):
            self.set("joint_target_mode", slot, int(newton.JointTargetMode.POSITION_VELOCITY))

    def change_numbers(self, scene: Scene) -> None:
        for index, (before, after) in enumerate(
            zip(self.alone["bodies"], scene["bodies"], strict=False)
        ):
            self.change_body(self.bodies[index], before, after)
            for number, dofs in enumerate(zip(dofs_of(before), dofs_of(after), strict=True)):
                self.change_dof(self.matching.dofs[index, number][1], *dofs)
        modes = newton.ShapeFrictionMode
        for index, before, after in self.matching.shape_pairs():
            fields = changes(before["fields"], after["fields"])
            if scene["file"]["loader"] == "add_urdf":  # That loader reads no friction.
                fields["mu"] = after["fields"]["mu"]
            fields |= {"mu_static": fields["mu"]} if "mu" in fields else {}
            if before["condim"] != after["condim"]:
                fields["friction_mode"] = int(
                    {4: modes.SLIDING_TORSIONAL, 6: modes.SLIDING_TORSIONAL_ROLLING}.get(
                        after["condim"], modes.SLIDING
                    )
                )
            for shape, (name, value) in itertools.product(
                self.matching.shapes[index], fields.items()
            ):
                self.set(SHAPE_ARRAYS.get(name, f"shape_material_{name}"), shape, value)
        if not self.saved or scene["gravity"] != self.alone["gravity"]:
            self.model.set_gravity(scene["gravity"])

    def check_dofs(self) -> None:
        """Warns of the first number of a joint that the loader reads differently."""
        arrays = {
            name: array.numpy() for name, array in self.arrays.items() if name.startswith("joint_")
        }
        for (body, number), (_, slot) in self.matching.dofs.items():
            description = self.scene["bodies"][body]
            for name, ours in dofs_of(description)[number]["fields"].items():
                theirs = arrays[f"joint_{name}"][slot]
                if name in CHECKED_FIELDS and not np.isclose(theirs, ours, rtol=0.01):
                    warnings.warn(
                        f"Newton's loader gives the joint of `{description['label']}` a `{name}` "
                        f"of {theirs:.4g}, where we read {ours:.4g}",
                        stacklevel=1,
                    )
                    return

    def check_against_scene(self) -> None:
        scene, state = self.scene, self.model.state()
        self.place(state, np.array([scene["joint_q"] + scene["joint_qd"]]))
        poses, masses = state.body_q.numpy(), self.model.body_mass.numpy()
        last = {own: body for body, own in enumerate(self.bodies)}
        check_poses(scene, {body: poses[own] for own, body in last.items()}, "Newton's loader")
        for own, body in last.items():
            ours = scene["bodies"][body]["mass"]
            if ours > 0 and abs(masses[own] - ours) > 0.01 * ours:
                label = scene["bodies"][body]["label"]
                warnings.warn(
                    f"Newton's loader gives `{label}` {masses[own]:.4g} kg, where we read "
                    f"{ours:.4g}",
                    stacklevel=1,
                )
                break

    def place(self, state: Any, starts: Any, rows: Any = slice(None)) -> None:
        """A script's model and state are as it left them, unless the scene starts otherwise."""
        scene, starts = self.scene, np.atleast_2d(starts)
        if self.saved and state is self.model:
            return
        overwrite(state, self.saved.get("start", {}))
        is_as_saved = (
            self.saved and starts[0].tolist() == self.alone["joint_q"] + self.alone["joint_qd"]
        )
        if is_as_saved and self.is_own_solver:
            return
        positions, speeds = np.hsplit(starts, [len(scene["joint_q"])])
        free = [
            body for body, description in enumerate(scene["bodies"]) if "joint" not in description
        ]
        for body in free:
            (q, qd), own = scene["body_slots"][body], self.bodies[body]
            assign(
                state.body_q,
                self.worlds,
                slice(7 * own, 7 * own + 7),
                positions[:, q : q + 7],
                rows,
            )
            assign(
                state.body_qd,
                self.worlds,
                slice(6 * own, 6 * own + 6),
                speeds[:, qd : qd + 6],
                rows,
            )
        if self.model.joint_count == 0:
            return
        newton.eval_ik(self.model, state, state.joint_q, state.joint_qd)
        for (body, number), (own_q, own_qd) in self.matching.dofs.items():
            q, qd = scene["body_slots"][body]
            is_ball = scene["bodies"][body]["joint"]["type"] == "ball"
            for extra in range(2 if is_ball and number == 2 else 1):
                assign(
                    state.joint_q,
                    self.worlds,
                    own_q + extra,
                    positions[:, q + number + extra] - self.references[own_qd],
                    rows,
                )
            assign(state.joint_qd, self.worlds, own_qd, speeds[:, qd + number], rows)
        newton.eval_fk(self.model, state.joint_q, state.joint_qd, state)

    def make_pipeline(self) -> Any:
        return (
            None if self.is_own_solver and not self.saved["collides"] else super().make_pipeline()
        )

    def make_solver(self) -> Any:
        return make_solver(
            self.scene, self.model, **(self.saved["arguments"] if self.is_own_solver else {})
        )

    def make_steering(self) -> Steering:
        return LoadedSteering(self)


class LoadedSteering(Steering):
    """Also repeats what a script wrote to its state and control, at the times that it did."""

    def __init__(self, built: LoadedModel) -> None:
        super().__init__(built)
        self.built, self.rows = built, None
        self.writes = [
            write
            for write in built.saved.get("writes", [])
            if built.is_own_solver or not write["moves_dynamic_bodies"]
        ][::-1]
        self.forces: Any = None

    def take(self, control: Any, rows: Any, step: int) -> None:
        self.rows = rows
        super().take(control, rows, step)
        if self.motions is not None:
            self.motions = self.motions[:, self.built.steered] if self.built.steered else None

    def take_actuators(self, control: Any, values: Any) -> None:
        direct = getattr(getattr(control, "mujoco", None), "ctrl", None)
        if direct is None or not values.size:
            return
        labels = self.built.model.mujoco.actuator_label[: len(direct) // self.worlds]
        names = {
            scene_name(label or f"actuator{index}", self.scene["file"]["prefix"]): index
            for index, label in enumerate(labels)
        }
        names = {
            scene_name(f"actuator{index}", self.scene["file"]["prefix"]): index
            for index in range(len(labels))
        } | names
        for column, actuator in enumerate(self.scene["actuators"]):
            if actuator["name"] in names:
                assign(direct, self.worlds, names[actuator["name"]], values[:, column])

    def before_step(self, state: Any, control: Any, step: int) -> None:
        super().before_step(state, control, step)
        is_overwritten = False
        while self.writes and self.writes[-1]["time"] <= (step + 0.5) * self.scene["dt"]:
            write = self.writes.pop()
            array = dict(arrays_of(control if write["of_control"] else state)).get(write["name"])
            if write["name"] == "body_f":
                self.forces = (
                    np.zeros_like(state.body_f.numpy()) if self.forces is None else self.forces
                )
                self.forces.reshape(-1)[write["indices"]] = write["values"]
            elif array is not None:
                assign(array, 1, write["indices"], write["values"])
                is_overwritten = is_overwritten or write["of_control"]
        if self.forces is not None:
            state.body_f.assign(self.forces)
            self.push(state)
        if is_overwritten and self.rows is not None:  # The scene's own controls hold.
            self.take(control, self.rows, self.since)
