"""A plain Newton script: a heavy crate on a light one. `steel-sweep capture` runs it as it is."""

import newton
import warp as wp

builder = newton.ModelBuilder()
builder.add_ground_plane()
for label, height, density in (("light", 0.05, 500), ("heavy", 0.15, 20_000)):
    body = builder.add_body(xform=wp.transform((0, 0, height), wp.quat_identity()), label=label)
    shape = newton.ModelBuilder.ShapeConfig(density=density)
    builder.add_shape_box(body, hx=0.05, hy=0.05, hz=0.05, cfg=shape)
model = builder.finalize()

solver = newton.solvers.SolverSteel(model, iterations=6)
pipeline = newton.CollisionPipeline(model)
contacts, control = pipeline.contacts(), model.control()
state, following = model.state(), model.state()
for _ in range(240):
    state.clear_forces()
    pipeline.collide(state, contacts)
    solver.step(state, following, control, contacts, 1 / 240)
    state, following = following, state
print("The heavy crate ends at a height of", state.body_q.numpy()[1, 2], "m")
