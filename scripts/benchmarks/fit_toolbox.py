"""Fits a robot to a log with MuJoCo's own toolbox, `mujoco.sysid`."""

import contextlib
import io
from typing import Any

import numpy as np
from mujoco import sysid

from fit_logs import NOISE, STEP, Robot, Values, assign, delayed, delays_in, spec_of

FIRST_GUESS = 0.3  # Of the way between the bounds, which is where `fit` starts.


def parameters_of(robot: Robot) -> Any:
    parameters = sysid.ParameterDict()
    for key, (low, high) in robot.bounds.items():
        parameters.add(
            sysid.Parameter(
                key,
                nominal=low + FIRST_GUESS * (high - low),
                min_value=low,
                max_value=high,
                modifier=lambda spec, own: assign(spec, own.name, own.value[0]),
            )
        )
    return parameters


def values_of(robot: Robot, parameters: Any) -> Values:
    return {key: float(parameters[key].value[0]) for key in robot.bounds}


def fit_with_toolbox(robot: Robot, log: Any) -> Values:
    """It starts from the log's first row, and weighs each sensor by its true noise."""
    spec, count = spec_of(robot), len(robot.gains)
    model = spec.compile()
    times, targets, measured = log[:, 0], log[:, 1 : 1 + count], log[:, 1 + count :]

    def delayed_rollout(control_signal: Any, param_dicts: Any, **others: Any) -> Any:
        controls = []
        for control, parameters in zip(control_signal, param_dicts, strict=True):
            delays = delays_in(robot, values_of(robot, parameters))
            controls.append(sysid.TimeSeries(control.times, delayed(control.times, log, delays)))
        return sysid.sysid_rollout(control_signal=controls, **others)

    def weighted(_: Any, predicted: Any, logged: Any, *__: Any, **___: Any) -> Any:
        # A step's sensors are read before it, and the toolbox gives them the time after it.
        rows = np.round(times[:-1] / STEP).astype(int).clip(max=len(predicted.data) - 1)
        errors = (predicted.data[rows] - measured[:-1]) / np.repeat(NOISE, count)
        return errors, predicted, logged

    start = sysid.create_initial_state(model, measured[0, :count], measured[0, count:])
    sequences = sysid.ModelSequences(
        "robot",
        spec,
        "log",
        start,
        sysid.TimeSeries(times, targets),
        sysid.TimeSeries.from_names(times, measured, model),
    )
    residual = sysid.build_residual_fn(
        models_sequences=[sequences], custom_rollout=delayed_rollout, modify_residual=weighted
    )
    with contextlib.redirect_stdout(io.StringIO()):
        found, _ = sysid.optimize(parameters_of(robot), residual, verbose=False)
    return values_of(robot, found)
