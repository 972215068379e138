"""`Worlds`, against closed forms and against `run`."""

from pathlib import Path

import numpy as np
import pytest
import steel_sweep as ss

RATES = {"dt": 0.005, "fps": 50}


@pytest.mark.parametrize("solver", ["steel", "soft_step", "xpbd", "mujoco", "newton.steel"])
def test_each_world_takes_its_own_commands_and_reset(scene, solver):
    worlds = ss.Worlds(scene, worlds=3, set=RATES | {"solver": solver, "angular_damping": 0})
    assert (worlds.model.joint_names, worlds.model.body_names) == (["rail"], ["cart", "ball"])
    push = np.zeros((3, 2, 6))
    push[:, 1, 2], push[:, 1, 3] = [0, 4, 8], 0.016
    worlds.step(force=[[2], [4], [6]], body_force=push)
    first = worlds.state
    for _ in range(9):
        worlds.step()
    state = worlds.state
    assert (first.time, state.time) == pytest.approx((0.02, 0.2))
    assert first.qd[:, 0] == pytest.approx([0.02, 0.04, 0.06], rel=1e-3)
    assert state.qd[:, 0] == pytest.approx([0.2, 0.4, 0.6], rel=1e-3)
    assert state.velocity[:, 1, 2] == pytest.approx([0, 0.2, 0.4], abs=1e-3)
    assert state.angular_velocity[:, 1, 0] == pytest.approx([0.2] * 3, rel=1e-2)
    assert state.position[:, 0, 0] == pytest.approx(state.q[:, 0], abs=1e-6)
    assert state.quat[0, 1] == pytest.approx([0.01, 0, 0, 1], abs=1e-3)
    worlds.reset(np.array([False, True, False]))
    assert worlds.state.q[:, 0].tolist() == [state.q[0, 0], 0, state.q[2, 0]]
    worlds.step()
    assert worlds.state.qd[:, 0] == pytest.approx([0.22, 0, 0.66], abs=1e-3)
    worlds.reset()
    assert (worlds.state.time, worlds.state.q.any()) == (0, False)


def test_worlds_have_the_bits_and_draws_of_a_run(scene):
    scene["bodies"][0]["joint"] |= {"ke": 90, "kd": 3, "target": "sin(5 * t)", "delay": 0.013}
    sweep = {"scene": scene, "randomize": {"bodies.cart.mass": {"scale": [0.5, 2]}}, "set": RATES}
    worlds = ss.Worlds(sweep, worlds=300, threads=2)
    for _ in range(50):
        worlds.step()
    assert len(set(worlds.state.q[:, 0])) > 290
    assert worlds.state.q[200, 0] == ss.run(sweep, world=200).runs[0]["metrics"]["q"]


def test_a_bad_command_is_refused_and_changes_nothing(scene):
    worlds = ss.Worlds(scene, worlds=2)
    with pytest.raises(ValueError, match=r"needs \(2, 1\)"):
        worlds.step(target=[1, 2])
    with pytest.raises(ValueError, match="`force` for `rail` is nan in row 1"):
        worlds.step(force=[[1], [np.nan]])
    with pytest.raises(ValueError, match="bools"):
        worlds.reset([0, 1])
    worlds.step()
    assert (worlds.state.time, worlds.state.qd.any()) == (pytest.approx(1 / 30), False)


def test_a_world_that_blows_up_is_marked_until_it_is_reset(scene):
    worlds = ss.Worlds(scene, worlds=2)
    push = np.zeros((2, 2, 3))
    push[1, 1, 2] = 1e30
    worlds.step(body_force=push)
    assert worlds.failed.tolist() == [False, True]
    worlds.reset(worlds.failed)
    worlds.step()
    assert not worlds.failed.any()


@pytest.mark.parametrize("solver", ["steel", "newton.steel"])
def test_a_urdf_keeps_its_own_order_and_can_be_reset(solver):
    inertia = '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
    links = [
        f'<link name="{name}"><inertial><mass value="1"/>{inertia}</inertial></link>'
        for name in ("hand", "base", "arm")
    ]
    joints = [
        f'<joint name="{name}" type="prismatic"><parent link="{parent}"/><child link="{child}"/>'
        f'<axis xyz="{axis}"/><limit lower="-9" upper="9" effort="99" velocity="99"/></joint>'
        for name, parent, child, axis in [
            ("y", "arm", "hand", "0 1 0"),
            ("x", "base", "arm", "1 0 0"),
        ]
    ]
    Path("robot.urdf").write_text(f'<robot name="robot">{"".join(links + joints)}</robot>')
    worlds = ss.Worlds({"import": "robot.urdf"}, 2, {"solver": solver})
    assert (worlds.model.joint_names, worlds.model.body_names) == (
        ["y", "x"],
        ["hand", "base", "arm"],
    )
    worlds.step(force=[3, 0], body_force=[[0, 3, 0], [0, 0, 0], [0, 0, 0]])
    assert worlds.state.velocity[0, 0] == pytest.approx([0, 6 * worlds.state.time, 0], abs=1e-4)
    worlds.reset(np.array([True, False]))
    assert worlds.state.qd[:, 0] == pytest.approx([0, 6 * worlds.state.time], abs=1e-4)

    own = ss.Worlds({"import": "robot.urdf", "joint_order": ["x", "y"]})
    assert own.model.joint_names == ["x", "y"]


def test_a_command_is_kept_through_a_frame_without_a_step(scene):
    worlds = ss.Worlds(scene, 1, {"dt": 0.1, "fps": 50})
    worlds.step(force=4)
    for _ in range(4):
        worlds.step()
    assert worlds.state.qd[0, 0] == pytest.approx(4 / 2 * 0.1)
