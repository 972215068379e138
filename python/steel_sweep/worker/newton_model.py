"""Builds a steel-sweep scene in Newton.

The worker imports this file, and `export` and `tune` copy it into the scripts that they write.
"""

from __future__ import annotations

import functools
from typing import Any

import newton
import numpy as np
import warp as wp

Scene = dict[str, Any]

KINEMATIC_WIDTH = 13  # Position, xyzw rotation, velocity, angular velocity.


def transform(pose: list[float]) -> Any:
    return wp.transform(pose[:3], pose[3:])


def solver_class(scene: Scene) -> Any:
    return getattr(newton.solvers, scene["solver"]["class"])


def new_builder(scene: Scene) -> Any:
    builder = newton.ModelBuilder(gravity=tuple(scene["gravity"]))
    solver_class(scene).register_custom_attributes(builder)
    return builder


def add_body(builder: Any, body: Scene) -> None:
    arguments = {"label": body["label"], "xform": transform(body["pose"])}
    if body["role"] == "kinematic":
        arguments |= {"is_kinematic": True, "mass": 1.0, "inertia": wp.diag(wp.vec3(1.0))}
    if body["mass"] > 0:
        arguments |= {"mass": body["mass"], "inertia": wp.mat33(*body["inertia"])}
    builder.add_link(com=wp.vec3(*body["com"]), custom_attributes=body["fields"], **arguments)


def shape_config(builder: Any, shape: Scene) -> Any:
    modes = newton.ShapeFrictionMode
    spins = {4: modes.SLIDING_TORSIONAL, 6: modes.SLIDING_TORSIONAL_ROLLING}
    arguments = dict(shape["fields"], collision_group=shape["group"])
    if shape["condim"] in spins:
        arguments["friction_mode"] = spins[shape["condim"]]
    if not shape["collide"]:
        arguments |= {"has_shape_collision": False, "has_particle_collision": False}
    return builder.ShapeConfig(density=0.0, **arguments)  # The bodies carry the mass.


def add_shape(builder: Any, shape: Scene, mesh: Any) -> None:
    kind, config = shape["kind"], shape_config(builder, shape)
    if kind == "plane":
        builder.add_ground_plane(cfg=config)
        return
    if "mesh" in shape:
        size = {"mesh": mesh}
    else:
        names = {"box": "hx hy hz", "ellipsoid": "rx ry rz", "sphere": "radius"}
        size = dict(zip(names.get(kind, "radius half_height").split(), shape["size"], strict=False))
    add = getattr(builder, "add_shape_" + ("convex_hull" if kind == "hull" else kind))
    add(shape["body"], xform=transform(shape["pose"]), cfg=config, **size)


def dof_arguments(dof: Scene) -> Scene:
    arguments: Scene = dict(dof["fields"], axis=tuple(dof["axis"]))
    if "limits" in dof:
        arguments["limit_lower"], arguments["limit_upper"] = dof["limits"]
    # With a stiffness, Newton's MuJoCo would otherwise pass over the target velocity.
    if dof["has_target_velocity"] and arguments.get("target_ke", 0) > 0:
        arguments["actuator_mode"] = newton.JointTargetMode.POSITION_VELOCITY
    return arguments


def add_joint(builder: Any, joint: Scene) -> Any:
    kind, dofs = joint["type"], joint.get("dofs", [])
    arguments = {key: transform(joint[key]) for key in ("parent_xform", "child_xform")}
    if kind == "d6":
        for key, is_angular in (("linear_axes", False), ("angular_axes", True)):
            group = [dof for dof in dofs if dof["is_angular"] == is_angular]
            arguments[key] = [builder.JointDofConfig(**dof_arguments(dof)) for dof in group]
    elif dofs:
        arguments |= dofs[0]["fields"] if kind == "ball" else dof_arguments(dofs[0])
    elif kind == "revolute":
        arguments["axis"] = tuple(joint["axis"])
    if joint["collide_parent"]:
        arguments["collision_filter_parent"] = False
    return getattr(builder, f"add_joint_{kind}")(joint["parent"], joint["child"], **arguments)


def add_joints(builder: Any, scene: Scene) -> None:
    """A joint finds the shapes that it keeps apart when it is added, so the shapes come first."""
    joints = {}
    for links in scene["articulations"]:
        for link in links:
            joint = scene["bodies"][link].get("joint")
            joints[link] = add_joint(builder, joint) if joint else builder.add_joint_free(link)
        builder.add_articulation([joints[link] for link in links])
    for mimic in scene["mimics"]:
        coefficients = (mimic["offset"], mimic["ratio"])
        follower, leader = joints[mimic["follower"]], joints[mimic["leader"]]
        builder.set_joint_mimic(follower, leader, coeffs=coefficients)
    for loop in scene["loops"]:
        add_joint(builder, loop)
    for first, second in scene["filter_pairs"]:
        builder.add_shape_collision_filter_pair(first, second)


def add_cloth(builder: Any, cloth: Scene, solver: str) -> None:
    """Each solver has its own model of cloth: springs, triangles, or triangles with a grain."""
    stiffness, bending, damping = cloth["stiffness"], cloth["bending"], cloth["damping"]
    corner = transform(cloth["corner"])
    grid = {"pos": corner.p, "rot": corner.q, "vel": wp.vec3(), "tri_kd": damping}
    grid |= cloth["grid"] | {f"fix_{edge}": True for edge in cloth["pinned"]}
    if solver == "SolverStyle3D":
        grain = {"tri_aniso_ke": wp.vec3(stiffness), "edge_aniso_ke": wp.vec3(bending)}
        newton.solvers.style3d.add_cloth_grid(builder, **grid, **grain)
        return
    if solver == "SolverXPBD":
        grid |= {"add_springs": True, "spring_ke": stiffness, "spring_kd": damping}
    builder.add_cloth_grid(tri_ke=stiffness, tri_ka=stiffness, edge_ke=bending, **grid)


def make_mesh(mesh: Scene) -> Any:
    return newton.Mesh(
        np.reshape(mesh["points"], (-1, 3)), mesh["triangles"], compute_inertia=False
    )


def add_parts(builder: Any, own: int, shape: Scene, mesh: Scene) -> None:
    """Puts a hull for each convex part in the place of one of the builder's shapes."""
    pairs = [pair for pair in builder.shape_collision_filter_pairs if own in pair]
    points, triangles = (np.reshape(mesh[key], (-1, 3)) for key in ("points", "triangles"))
    for part in np.split(triangles, mesh["part_ends"][:-1]):
        used, corners = np.unique(part, return_inverse=True)
        hull = make_mesh({"points": points[used], "triangles": corners.ravel()})
        add_shape(builder, shape | {"kind": "hull", "body": builder.shape_body[own]}, hull)
        for first, second in pairs:
            builder.add_shape_collision_filter_pair(first + second - own, builder.shape_count - 1)
    builder.shape_flags[own] &= ~newton.ShapeFlags.COLLIDE_SHAPES


def set_collision_shape(builder: Any, own: int, shape: Scene, meshes: list[Scene]) -> range:
    """Makes one of the builder's shapes collide as the scene's does. Returns the shapes added."""
    first, form = builder.shape_count, shape.get("form")
    kind, flags = builder.shape_type[own], builder.shape_flags[own]
    if not flags & newton.ShapeFlags.COLLIDE_SHAPES:
        return range(0)
    is_terrain = kind in {newton.GeoType.PLANE, newton.GeoType.HFIELD} or form == "triangles"
    is_hydroelastic = shape.get("collide_as") == "hydroelastic" and not is_terrain
    if kind == newton.GeoType.MESH and form in {"hull", "decompose"}:
        method = "convex_hull" if form == "hull" else "coacd"
        builder.approximate_meshes(method, [own], raise_on_failure=True)
    if form == "parts":
        add_parts(builder, own, shape, meshes[shape["mesh"]])
    if form == "sdf" or is_hydroelastic:
        builder.shape_sdf_max_resolution[own] = shape["sdf_resolution"]
    if is_hydroelastic:
        builder.shape_flags[own] |= newton.ShapeFlags.HYDROELASTIC
    return range(first, builder.shape_count)


def build_world(scene: Scene, origins: list[int]) -> Any:
    """`origins` gets the scene's shape for each of the builder's."""
    builder = new_builder(scene)
    meshes = [make_mesh(mesh) for mesh in scene["meshes"]]
    for body in scene["bodies"]:
        add_body(builder, body)
    for shape in scene["shapes"]:
        add_shape(builder, shape, meshes[shape["mesh"]] if "mesh" in shape else None)
    add_joints(builder, scene)
    origins += range(len(scene["shapes"]))
    for index, shape in enumerate(scene["shapes"]):
        origins += [index for _ in set_collision_shape(builder, index, shape, scene["meshes"])]
    builder.joint_q[: len(scene["joint_q"])] = scene["joint_q"]
    builder.joint_qd[: len(scene["joint_qd"])] = scene["joint_qd"]
    if "cloth" in scene:
        add_cloth(builder, scene["cloth"], scene["solver"]["class"])
    return builder


def build_model(scene: Scene, worlds: int, origins: list[int]) -> Any:
    solver, builder, placement = scene["solver"]["class"], new_builder(scene), {}
    # Cloth meets cloth across worlds: by its particles, and in Style3D by its triangles.
    if "cloth" in scene and solver == "SolverStyle3D":
        spacing = 2 * sum(scene["cloth"]["size"])
        placement["xforms"] = [transform([spacing * n, 0, 0, 0, 0, 0, 1]) for n in range(worlds)]
    builder.replicate(build_world(scene, origins), worlds, **placement)
    if solver == "SolverVBD":
        builder.color(include_bending=True)
    model = builder.finalize()
    if "cloth" in scene:
        model.particle_grid, model.particle_max_radius = None, 0.0
    newton.eval_fk(model, model.joint_q, model.joint_qd, model)
    return model


class BuiltModel:
    """Worlds of a scene as a Newton model.

    newton_file.py has the same for a model that Newton loads.
    """

    def __init__(self, scene: Scene, worlds: int) -> None:
        # The scene's slots are places in one world of the model.
        self.scene, self.worlds = scene, worlds
        origins: list[int] = []
        self.model = build_model(scene, worlds, origins)
        self.bodies: Any = slice(None)  # For each of the scene's bodies, its place in one world.
        # For each shape of one world, the scene's or -1.
        self.shapes = np.array(origins, dtype=int)
        self.offsets: Any = 0.0  # For each scalar dof, the scene's coordinate minus Newton's.
        self.acts_between_steps = bool(scene["kinematic_slots"] or scene["takes_wrenches"])

    def place(self, state: Any, starts: Any, rows: Any = slice(None)) -> None:
        """Loops come last in a world's joint arrays, and have no start of their own."""
        if self.model.joint_count == 0:
            return
        parts = np.hsplit(starts, [len(self.scene["joint_q"])])
        for array, values in zip((state.joint_q, state.joint_qd), parts, strict=True):
            assign(array, self.worlds, slice(values.shape[-1]), values, rows)
        newton.eval_fk(self.model, state.joint_q, state.joint_qd, state)

    def make_pipeline(self) -> Any:
        return make_pipeline(self.scene, self.model)

    def make_solver(self) -> Any:
        return make_solver(self.scene, self.model)

    def make_steering(self) -> Steering:
        return Steering(self)

    def with_parameters(self, scene: Scene) -> BuiltModel:
        return type(self)(scene, 1)


def option_values(options: Scene) -> Scene:
    """Restores tuples and enumerations, which JSON lacks. An enumeration comes as its Warp name."""

    def restored(value: Any) -> Any:
        if isinstance(value, dict):
            return functools.reduce(getattr, value["member"].split(".")[1:], wp)
        return tuple(value) if isinstance(value, list) else value

    return {name: restored(value) for name, value in options.items()}


def make_pipeline(scene: Scene, model: Any) -> Any:
    """Returns None if the solver finds its own contacts."""
    options = scene["solver"]["pipeline"]
    return None if options is None else newton.CollisionPipeline(model, **option_values(options))


def make_solver(scene: Scene, model: Any, **others: Any) -> Any:
    arguments = others | option_values(scene["solver"]["arguments"])
    if fields := arguments.pop("config_tables", {}) | option_values(scene["solver"]["config"]):
        # A config makes its nested groups itself, so their fields are set afterwards.
        config = solver_class(scene).Config(**{k: v for k, v in fields.items() if "." not in k})
        for name, value in fields.items():
            *groups, last = name.split(".")
            if groups:
                setattr(functools.reduce(getattr, groups, config), last, value)
        arguments["config"] = config
    return solver_class(scene)(model, **arguments)


def assign(array: Any, worlds: int, columns: Any, values: Any, rows: Any = slice(None)) -> None:
    """Sets some numbers of an array, seen as a table with a row for each world."""
    numbers = array.numpy()
    numbers.reshape(worlds, -1)[rows, columns] = values
    array.assign(numbers)


class Steering:
    """Applies rows of controls. See append_controls in lib/remote/coordinates.h."""

    def __init__(self, built: BuiltModel) -> None:
        scene, model = built.scene, built.model
        self.scene, self.worlds, self.offsets = scene, built.worlds, built.offsets
        self.q, self.qd = np.array(scene["dof_slots"], dtype=int).reshape(-1, 2).T
        self.motions: Any = None  # [row][kinematic body][KINEMATIC_WIDTH]
        self.since = 0  # The step at which the motions were given.
        self.bodies, self.body_count = built.bodies, model.body_count // built.worlds
        self.wrenches: Any = None  # [world][body of the model][force, torque]
        if len(self.q) and len(model.joint_target_q) != model.joint_coord_count:
            raise RuntimeError("this Newton is too old to take targets; install 1.9 or later")

    def take(self, control: Any, rows: Any, step: int) -> None:
        """`rows` has a row for each world, or one for them all."""
        pushed = len(self.scene["bodies"]) * self.scene["takes_wrenches"]
        ends = np.cumsum([3 * len(self.q), len(self.scene["actuators"]), 6 * pushed])
        dofs, actuators, wrenches, motions = np.hsplit(np.atleast_2d(rows), ends)
        if pushed:
            self.wrenches = np.zeros((self.worlds, self.body_count, 6))
            places: Any = slice(None), self.bodies
            np.add.at(self.wrenches, places, wrenches.reshape(-1, pushed, 6))
        self.take_actuators(control, actuators)
        if len(self.q):
            assign(control.joint_target_q, self.worlds, self.q, dofs[:, 0::3] - self.offsets)
            assign(control.joint_target_qd, self.worlds, self.qd, dofs[:, 1::3])
            assign(control.joint_f, self.worlds, self.qd, dofs[:, 2::3])
        if motions.size:
            self.motions, self.since = motions.reshape(len(motions), -1, KINEMATIC_WIDTH), step

    def take_actuators(self, control: Any, values: Any) -> None:
        """Newton has actuators only in a model that it has loaded."""

    def before_step(self, state: Any, control: Any, step: int) -> None:
        state.clear_forces()
        self.push(state)
        self.place_kinematic_bodies(state, step)

    def push(self, state: Any) -> None:
        if self.wrenches is not None:
            state.body_f.assign(state.body_f.numpy() + self.wrenches.reshape(-1, 6))

    def place_kinematic_bodies(self, state: Any, step: int) -> None:
        """Not every solver moves a kinematic body by itself."""
        if self.motions is None:
            return
        elapsed = (step - self.since) * self.scene["dt"]
        for index, (body, q, qd) in enumerate(self.scene["kinematic_slots"]):
            poses = [moved(motion, elapsed) for motion in self.motions[:, index]]
            twists = self.motions[:, index, 7:]
            assign(state.body_q, self.worlds, slice(7 * body, 7 * body + 7), poses)
            assign(state.joint_q, self.worlds, slice(q, q + 7), poses)
            assign(state.body_qd, self.worlds, slice(6 * body, 6 * body + 6), twists)
            assign(state.joint_qd, self.worlds, slice(qd, qd + 6), twists)


def moved(motion: Any, seconds: float) -> list[float]:
    """The pose after moving at a steady velocity."""
    delta = wp.vec3(*motion[10:] * seconds)
    axis, angle = wp.normalize(delta), wp.length(delta)
    rotation = wp.quat_from_axis_angle(axis, angle) * wp.quat(*motion[3:7])
    return [*(motion[:3] + motion[7:10] * seconds), *rotation]


def assemble(built: BuiltModel) -> tuple[Any, Any, Any, float]:
    """Returns one world's model, solver, pipeline and step.

    The model's state() is the start, and its control() has the first controls.
    """
    scene, model = built.scene, built.model
    start = np.array([scene["joint_q"] + scene["joint_qd"]])
    built.place(model, start)
    pipeline, solver, state = built.make_pipeline(), built.make_solver(), model.state()
    built.place(state, start)
    for name in ("joint_q", "joint_qd", "body_q", "body_qd"):
        if getattr(state, name) is not None:
            getattr(model, name).assign(getattr(state, name))
    built.make_steering().take(model, scene["controls"][0]["row"], 0)
    return model, solver, pipeline, scene["dt"]


def run(built: BuiltModel) -> None:
    """Steps one world to the end, and prints where everything is."""
    scene, (model, solver, pipeline, dt) = built.scene, assemble(built)
    contacts = pipeline.contacts() if pipeline else None
    state, following, control = model.state(), model.state(), model.control()
    built.place(state, np.array([scene["joint_q"] + scene["joint_qd"]]))
    steering = built.make_steering()
    controls = {change["step"]: change["row"] for change in scene["controls"]}
    for step in range(scene["steps"]):
        if step in controls:
            steering.take(control, controls[step], step)
        steering.before_step(state, control, step)
        if pipeline and step % scene["collide_every"] == 0:
            pipeline.collide(state, contacts)
        solver.step(state, following, control, contacts, dt)
        state, following = following, state
    for body in range(model.body_count):
        print(model.body_label[body], *state.body_q.numpy()[body, :3])
    if model.particle_count:
        print("lowest particle", state.particle_q.numpy()[:, 2].min())
