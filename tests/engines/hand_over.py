"""Checks an answer's printed lines against its apply.py, on the real engine.

python hand_over.py FOLDER
"""

import inspect
import json
import re
import runpy
import sys
import types
from pathlib import Path

import numpy as np

ARRAYS = [
    *(
        "joint_target_ke",
        "joint_target_kd",
        "joint_armature",
        "joint_damping",
        "joint_effort_limit",
    ),
    *("shape_type", "shape_gap", "shape_material_mu", "body_mass", "gravity"),
]


def colliding(model, name):
    values = getattr(model, name).numpy()
    if not name.startswith("shape_"):
        return values
    import newton

    return np.sort(values[model.shape_flags.numpy() & newton.ShapeFlags.COLLIDE_SHAPES != 0])


def check_newton(answer, lines):
    import newton
    import warp

    pasted = {"newton": newton, "wp": warp}
    exec(lines, pasted)
    model, solver, _, dt = answer["build"]()
    for name in ARRAYS:
        np.testing.assert_allclose(colliding(pasted["model"], name), colliding(model, name), 1e-6)
    np.testing.assert_allclose(pasted["model"].body_q.numpy(), model.body_q.numpy(), atol=1e-6)
    assert pasted["sim_dt"] == dt
    for name in ("iterations", "relaxation", "drive_mode", "enable_joint_limits"):
        assert getattr(pasted["solver"], name) == getattr(solver, name), name
    assert model.shape_collision_filter_pairs == pasted["model"].shape_collision_filter_pairs


def isaac_lab_config(answer):
    """Isaac Lab is not installed. Its stand-in only keeps a config's fields."""

    class Config(types.SimpleNamespace):
        def __init__(self, **fields):
            super().__init__(default_shape_cfg=types.SimpleNamespace(), **fields)

    names = (
        "SimulationCfg",
        "NewtonCfg",
        "SteelSolverCfg",
        "MJWarpSolverCfg",
        "ImplicitActuatorCfg",
    )
    stand_in = types.SimpleNamespace(configclass=lambda kind: kind, **dict.fromkeys(names, Config))
    for module in ("sim", "utils", "actuators"):
        sys.modules[f"isaaclab.{module}"] = stand_in
    sys.modules["isaaclab_newton.physics"] = stand_in
    return answer["isaac_lab_config"]()


def check_isaac_lab(answer, _lines):
    """The config's fields, passed on to the real solver, must give the solver of build()."""
    sim, actuators = isaac_lab_config(answer)
    model, solver, _, dt = answer["build"]()
    config = sim.physics.solver_cfg
    stated = {name for name in dir(config) if not name.startswith(("_", "default_shape"))}
    assert stated <= inspect.signature(type(solver).__init__).parameters.keys()
    own = type(solver)(model, **{name: getattr(config, name) for name in stated})
    if hasattr(solver, "mjw_model"):
        assert solver.mjw_model.opt.iterations == config.iterations
        assert own.mjw_model.opt.integrator == solver.mjw_model.opt.integrator
        assert own.mjw_data.njmax == solver.mjw_data.njmax == config.njmax
    else:
        for name in ("iterations", "baumgarte", "drive_mode", "friction_anchor_beta"):
            assert getattr(own, name) == getattr(solver, name), name
    assert sim.dt / sim.physics.num_substeps == dt
    assert max(actuators.stiffness.values()) == model.joint_target_ke.numpy().max()


def check_mujoco(answer, lines):
    import mujoco

    model, _ = answer["build"]()
    # The lines give each joint's attributes, for the user to put on that joint.
    joint = re.compile(r'^<joint name="(\w+)"(.*)/>$', re.MULTILINE)
    attributes, lines = dict(joint.findall(lines)), joint.sub("", lines)
    bodies = "".join(
        f'<body><joint name="{name}"{attributes.get(name, "")}/><geom size="1"/></body>'
        for name in ("waist", "shoulder", "elbow", "grip", "grip_twin")
    )
    pasted = mujoco.MjModel.from_xml_string(
        f"<mujoco>{lines}<worldbody>{bodies}</worldbody></mujoco>"
    )
    for name in ("timestep", "integrator", "cone", "impratio"):
        assert getattr(pasted.opt, name) == getattr(model.opt, name), name
    assert pasted.actuator_biasprm.min() == model.actuator_biasprm.min() < 0
    assert pasted.actuator_gainprm.max() == model.actuator_gainprm.max()
    assert pasted.dof_armature.max() == model.dof_armature.max()
    assert pasted.geom_friction[0, 0] == model.geom_friction[0, 0]


def main():
    folder = Path(sys.argv[1])
    tuning = json.loads((folder / "tune.json").read_text())
    check = {"newton": check_newton, "isaaclab": check_isaac_lab, "mujoco": check_mujoco}
    check["isaaclab-mjwarp"] = check_isaac_lab
    answer = runpy.run_path(str(folder / "apply.py"))
    check[tuning["target"]](answer, "\n".join(tuning["winner"]["lines"]))


if __name__ == "__main__":
    main()
