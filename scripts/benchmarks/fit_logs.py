"""Robots with known numbers, and noisy logs of them that MuJoCo makes.

Run with a folder, it writes the logs of sweeps/fit/leg.yaml there.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

STEP = 0.001  # s
ROW = 0.005  # s
NOISE = (0.001, 0.02)  # Of a position in rad, and of a speed in rad/s.
LEG = Path(__file__).parents[2] / "sweeps/fit/leg.urdf"
MUJOCO_FIELDS = {"damping": "damping", "armature": "armature", "friction": "frictionloss"}

Values = dict[str, float]
Targets = Callable[[Any], Any]  # From a column of times to a row of targets for each.


@dataclass
class Robot:
    urdf: str
    gains: dict[str, tuple[float, float]]  # Each joint's ke and kd.
    truth: Values
    bounds: dict[str, tuple[float, float]]
    seconds: float


def leg() -> Robot:
    truth = {"joints.*.delay": 0.012}
    bounds = {"joints.*.delay": (0.0, 0.03)}
    for joint, values in {"hip": (0.3, 0.04, 0.4), "knee": (0.2, 0.025, 0.25)}.items():
        for field, value, high in zip(MUJOCO_FIELDS, values, (1.0, 0.1, 1.0), strict=True):
            truth[f"joints.{joint}.{field}"] = value
            bounds[f"joints.{joint}.{field}"] = (0.0, high)
    return Robot(LEG.read_text(), {"hip": (25, 0.3), "knee": (25, 0.3)}, truth, bounds, 6)


def arm_urdf() -> str:
    """Seven joints about z and y in turn, and a payload that is fixed to the last link."""
    parts, parent = ["<link name='base'/>"], "base"
    links = [(f"link{n + 1}", 3 - 0.4 * n, 0.18 - 0.015 * n) for n in range(7)]
    for number, (link, mass, length) in enumerate([*links, ("payload", 0.2, 0.06)]):
        moment = mass * (length**2 / 12 + 0.0005)
        parts.append(
            f"<link name='{link}'><inertial><origin xyz='0.01 0 {length / 2}'/>"
            f"<mass value='{mass}'/><inertia ixx='{moment}' iyy='{moment}' izz='{mass / 1000}' "
            "ixy='0' ixz='0' iyz='0'/></inertial></link>"
            f"<joint name='j{number + 1}' type='{'continuous' if number < 7 else 'fixed'}'>"
            f"<parent link='{parent}'/><child link='{link}'/>"
            f"<origin xyz='0 0 {length + 0.015}'/><axis xyz='0 {number % 2} {1 - number % 2}'/>"
            "</joint>"
        )
        parent = link
    return "<robot name='arm'>\n" + "\n".join(parts) + "\n</robot>\n"


def arm(seed: int) -> Robot:
    """The numbers fall from shoulder to wrist, each within 30% of a usual one."""
    random = np.random.default_rng(seed)
    robot = Robot(
        arm_urdf(), {}, {"bodies.payload.mass": 0.8}, {"bodies.payload.mass": (0.1, 3)}, 10
    )
    for number, size in enumerate([1, 1, 0.6, 0.6, 0.25, 0.25, 0.15]):
        joint = f"j{number + 1}"
        robot.gains[joint] = (250 * size, 4 * size)
        for field, usual in {"damping": 2, "armature": 0.25, "friction": 1.5}.items():
            robot.truth[f"joints.{joint}.{field}"] = usual * size * random.uniform(0.7, 1.3)
            robot.bounds[f"joints.{joint}.{field}"] = (0, 4 * usual * size)
        robot.truth[f"joints.{joint}.delay"] = STEP * int(random.integers(8, 20))
        robot.bounds[f"joints.{joint}.delay"] = (0, 0.04)
    return robot


def chirp(robot: Robot) -> Targets:
    """Each joint's frequency rises from 0.3 Hz, as its amplitude falls."""
    count = len(robot.gains)
    top, phase = np.linspace(4, 5, count), 2.4 * np.arange(count)

    def targets(times: Any) -> Any:
        rise = (top - 0.3) * np.maximum(times, 0) / robot.seconds
        angle = 2 * np.pi * (0.3 + rise / 2) * np.maximum(times, 0)
        return 0.6 / (1 + rise) * np.sin(angle + phase)

    return targets


def waves(robot: Robot) -> Targets:
    slow = np.linspace(0.7, 1.1, len(robot.gains))
    return lambda times: sum(
        size * np.sin(2 * np.pi * rate * slow * np.maximum(times, 0))
        for size, rate in ((0.5, 1), (0.12, 3.3))
    )


def spec_of(robot: Robot) -> Any:
    """The robot with its motors and sensors, and with none of the numbers to be found."""
    keep_links = "<mujoco><compiler fusestatic='false'/></mujoco></robot>"
    spec = mujoco.MjSpec.from_string(robot.urdf.replace("</robot>", keep_links))
    spec.option.timestep, spec.option.integrator = STEP, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for joint, (ke, kd) in robot.gains.items():
        motor = spec.add_actuator(name=joint, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.set_to_position(kp=ke, kv=kd)
    for kind in (mujoco.mjtSensor.mjSENS_JOINTPOS, mujoco.mjtSensor.mjSENS_JOINTVEL):
        for joint in robot.gains:
            name = f"{joint}_{int(kind)}"
            spec.add_sensor(name=name, type=kind, objtype=mujoco.mjtObj.mjOBJ_JOINT, objname=joint)
    return spec


def assign(spec: Any, key: str, value: float) -> None:
    """A delay is not in the spec: it moves the targets."""
    _, name, field = key.split(".")
    if field == "mass":
        body = spec.body(name)
        body.fullinertia, body.mass = body.fullinertia * value / body.mass, value
    elif field == "damping":
        spec.joint(name).damping[0] = value
    elif field != "delay":
        setattr(spec.joint(name), MUJOCO_FIELDS[field], value)


def delays_in(robot: Robot, values: Values) -> Any:
    shared = values.get("joints.*.delay", 0)
    return np.array([values.get(f"joints.{joint}.delay", shared) for joint in robot.gains])


def delayed(times: Any, log: Any, delays: Any) -> Any:
    """The motors' targets at these times. They ramp from each row of the log to the next."""
    return np.column_stack(
        [np.interp(times - delay, log[:, 0], log[:, 1 + n]) for n, delay in enumerate(delays)]
    )


def clean_log(robot: Robot, targets: Targets, step: float = STEP) -> Any:
    """Returns rows of the time, the targets, the positions and the speeds. It starts in motion."""
    spec = spec_of(robot)
    spec.option.timestep = step
    for key, value in robot.truth.items():
        assign(spec, key, value)
    model = spec.compile()
    data, states = mujoco.MjData(model), []
    times = ROW * np.arange(round(robot.seconds / ROW) + 1)[:, np.newaxis]
    log, steps_a_row = np.hstack([times, targets(times).round(4)]), round(ROW / step)
    controls = delayed(step * np.arange(len(log) * steps_a_row), log, delays_in(robot, robot.truth))
    data.qpos[:], data.qvel[:] = targets(0) + 0.05, 0.5
    for number, control in enumerate(controls):
        if number % steps_a_row == 0:
            states.append([*data.qpos, *data.qvel])
        data.ctrl[:] = control
        mujoco.mj_step(model, data)
    return np.hstack([log, states])


def with_noise(log: Any, seed: int) -> Any:
    count = log.shape[1] // 3
    deviations = np.concatenate([np.zeros(1 + count), np.repeat(NOISE, count)])
    return log + deviations * np.random.default_rng(seed).normal(size=log.shape)


def write_log(path: Path, robot: Robot, log: Any) -> None:
    names = [f"{joint}.{key}" for key in ("target", "q", "qd") for joint in robot.gains]
    np.savetxt(path, log, fmt="%.4f", delimiter=",", header=",".join(["t", *names]), comments="")


def write_fit(folder: Path, robot: Robot, log: Any, step: float = 0) -> Path:
    (folder / "robot.urdf").write_text(robot.urdf)
    write_log(folder / "log.csv", robot, log)
    gains = {
        f"joints.{joint}.{name}": gain
        for joint, pair in robot.gains.items()
        for name, gain in zip(("ke", "kd"), pair, strict=True)
    }
    bounds = {key: {"min": low, "max": high} for key, (low, high) in robot.bounds.items()}
    logs = [{"file": "log.csv"} | ({"dt": step} if step else {})]
    task = {"scene": "robot.urdf", "set": gains, "logs": logs, "fit": bounds}
    (folder / "fit.yaml").write_text(json.dumps(task, indent=1))
    return folder / "fit.yaml"


def write_example_logs(folder: Path) -> None:
    robot = leg()
    write_log(folder / "chirp.csv", robot, with_noise(clean_log(robot, chirp(robot)), 1))
    robot.seconds = 2
    write_log(folder / "waves.csv", robot, with_noise(clean_log(robot, waves(robot)), 2))


if __name__ == "__main__":
    write_example_logs(Path(sys.argv[1]))
