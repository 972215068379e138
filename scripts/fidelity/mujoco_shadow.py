"""A controller that steps the real MuJoCo beside the world that it is given, and logs the gap.

It must be called at every step, on a scene that is one MJCF file.
"""

from pathlib import Path
from typing import Any

import mujoco
import numpy as np

FREE, BALL = int(mujoco.mjtJoint.mjJNT_FREE), int(mujoco.mjtJoint.mjJNT_BALL)


def inverse_rotated(quat: Any, vector: Any) -> Any:
    turned = np.zeros(3)
    mujoco.mju_rotVecQuat(turned, np.array(vector), quat * [1, -1, -1, -1])
    return turned


class Shadow:
    """With `push`, it shoves the bodies at random, starts MuJoCo from our state at every step, and
    logs the relative error of the step's accelerations. Without, it lets MuJoCo run freely, and
    logs the greatest distance between a body here and there, in m.
    """

    def __init__(self, model: Any, file: str, log: str, push: float = 0) -> None:
        self.model = mujoco.MjModel.from_xml_path(file)
        option = self.model.opt
        if option.integrator == mujoco.mjtIntegrator.mjINT_RK4:
            option.integrator = mujoco.mjtIntegrator.mjINT_EULER
        if option.solver == mujoco.mjtSolver.mjSOL_PGS:
            option.solver = mujoco.mjtSolver.mjSOL_NEWTON
        self.data = mujoco.MjData(self.model)
        if self.model.nkey and self.model.key(0).name == "home":
            mujoco.mj_resetDataKeyframe(self.model, self.data, 0)
        # Bodies keep the file's order. A link that only carries a joint has a slash in its name.
        real = [index for index, name in enumerate(model.body_names) if "/" not in name]
        moving = [body for body in range(self.model.nbody) if self.model.body_rootid[body] > 0]
        moving = [b for b in moving if self.model.body_weldid[b] > 0]
        self.bodies = dict(zip(moving, real, strict=True))
        self.body_count, self.log, self.push = len(model.body_names), Path(log), push
        self.random = np.random.default_rng(1)
        self.steps = 0
        self.start_speeds: Any = None

    def coordinates(self, state: Any) -> tuple[Any, Any]:
        model, positions, speeds = self.model, [], []
        scalars = iter(zip(state.q[0], state.qd[0], strict=True))
        for kind, body in zip(model.jnt_type, model.jnt_bodyid, strict=True):
            if kind not in (FREE, BALL):
                q, qd = next(scalars)
                positions.append([q])
                speeds.append([qd])
                continue
            own = self.bodies[body]
            quat, spin = np.roll(state.quat[0, own], 1), state.angular_velocity[0, own]
            if kind == BALL:
                raise ValueError("ball joints are not compared")
            arm = inverse_rotated(quat * [1, -1, -1, -1], model.body_ipos[body])
            positions += [state.position[0, own], quat]
            speeds += [state.velocity[0, own] - np.cross(spin, arm), inverse_rotated(quat, spin)]
        return np.concatenate(positions), np.concatenate(speeds)

    def gap(self, state: Any, speeds: Any) -> float:
        if self.push:
            change = self.data.qvel - self.start_speeds
            return float(np.linalg.norm(speeds - self.data.qvel) / np.linalg.norm(change))
        mujoco.mj_kinematics(self.model, self.data)
        gaps = self.data.xpos[list(self.bodies)] - state.position[0, list(self.bodies.values())]
        return float(np.linalg.norm(gaps, axis=1).max())

    def __call__(self, state: Any) -> dict[str, Any]:
        model, data = self.model, self.data
        positions, speeds = self.coordinates(state)
        if self.steps:
            kinds = {
                "-".join(map(str, sorted(model.geom_type[pair]))) for pair in data.contact.geom
            }
            with self.log.open("a") as log:
                print(self.gap(state, speeds), data.nefc, *sorted(kinds), file=log)
        if self.push or not self.steps:
            data.qpos, data.qvel, self.start_speeds = positions, speeds, speeds
        if self.steps % 25 == 0:
            weights = 9.81 * self.push * model.body_mass[:, None]
            data.xfrc_applied[:, :3] = weights * self.random.normal(size=(model.nbody, 3))
        forces = np.zeros((self.body_count, 3))
        forces[list(self.bodies.values())] = data.xfrc_applied[list(self.bodies), :3]
        mujoco.mj_step(model, data)
        self.steps += 1
        return {"body_force": forces}
