"""A slider that pushes a crate, as a user would write it: a graph, a moving target and arguments."""

import sys

import newton
import warp as wp

builder = newton.ModelBuilder()
slider = builder.add_link(label="slider")
builder.add_shape_box(slider, hx=0.05, hy=0.1, hz=0.04)
rail = builder.add_joint_prismatic(
    -1,
    slider,
    parent_xform=wp.transform((0, 0, 0.05), wp.quat_identity()),
    axis=(1, 0, 0),
    target_ke=2000,
    target_kd=100,
    label="rail",
)
builder.add_articulation([rail])
crate = builder.add_body(xform=wp.transform((0.12, 0, 0.05), wp.quat_identity()), label="crate")
builder.add_shape_box(crate, hx=0.05, hy=0.05, hz=0.05)
builder.add_ground_plane()
model = builder.finalize()
model.shape_material_mu.fill_(0.3)

solver = newton.solvers.SolverSteel(model, iterations=int(sys.argv[1]))
pipeline = newton.CollisionPipeline(model)
contacts, control = pipeline.contacts(), model.control()
states = [model.state(), model.state()]
newton.eval_fk(model, model.joint_q, model.joint_qd, states[0])
with wp.ScopedCapture() as capture:
    for step in range(4):
        states[step % 2].clear_forces()
        pipeline.collide(states[step % 2], contacts)
        solver.step(states[step % 2], states[1 - step % 2], control, contacts, 0.005)

for frame in range(25):
    control.joint_target_q.fill_(0.004 * frame)
    wp.capture_launch(capture.graph)
with open("end.txt", "w") as end:  # noqa: PTH123
    print(states[0].body_q.numpy()[crate, 0], file=end)
