"""A user's controller in the loop."""

from pathlib import Path

import pytest
import steel_sweep as ss

FEEDBACK = """
import numpy as np
from engine import GAIN  # The user's own module, though a worker has one of that name.

class Task:
    def __init__(self, model, goal):
        self.goal, self.push = goal, np.zeros((len(model.body_names), 3))
        self.push[model.body_names.index("ball"), 2] = 8
        print("worlds", model.worlds)

    def __call__(self, state):
        return {"force": GAIN * (self.goal - state.q) - 5 * state.qd, "body_force": self.push}
"""


def with_controller(scene, source, **arguments):
    Path("task").mkdir(exist_ok=True)
    Path("task/task.py").write_text(source)
    Path("task/engine.py").write_text("GAIN = 40")
    return scene | {"controller": {"python": "task/task.py", "class": "Task", "args": arguments}}


def cart_position(mass, goal):
    """By semi-implicit Euler at 2 ms, with a new force every 20 ms."""
    q = speed = force = 0
    for step in range(500):
        force = 40 * (goal - q) - 5 * speed if step % 10 == 0 else force
        speed += force / mass * 0.002
        q += speed * 0.002
    return q


@pytest.mark.parametrize("solver", ["steel", "mujoco", "newton.steel"])
def test_a_controller_closes_the_loop_on_drawn_worlds(scene, solver):
    sweep = {
        "scene": with_controller(scene, FEEDBACK, goal=1),
        "randomize": {"bodies.cart.mass": {"uniform": [3, 4]}},
        "set": {"fps": 50, "substeps": 10, "solver": solver, "controller.args.goal": 0.5},
        "limits": {"q": {"min": 9}},
    }
    run = ss.run(sweep, set={"worlds": 2}).runs[0]
    assert run["status"] == "ok", run["message"]
    mass = run["worlds"]["listed"][1]["draws"]["bodies.cart.mass"]
    figures = run["metrics_min"]["q"], run["metrics_max"]["q"]
    assert figures == pytest.approx(sorted(cart_position(m, 0.5) for m in (2, mass)), abs=1e-4)
    assert run["metrics"]["rise"] == pytest.approx(1, abs=5e-3)
    assert "the controller prints: worlds 2" in run["warnings"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "return {'force': 1 // (0.5 > state.time)}",
            ["at 0.5 s", "ZeroDivisionError", "task.py:5"],
        ),
        ("return {'force': state.q + float('nan')}", ["`force` for `rail` is nan"]),
        ("return {'forces': 1}", ["no command 'forces'"]),
        ("return state.q", ["must return a dict"]),
        ("raise SystemExit(0)", ["SystemExit"]),
        ("__import__('os')._exit(0)", ["the controller failed"]),
    ],
)
def test_a_failure_fails_that_run_alone(scene, body, words):
    source = f"""class Task:
    def __init__(self, model, bad): self.bad = bad
    def __call__(self, state):
        if not self.bad: return {{}}
        {body}
"""
    grid = {"controller.args.bad": [True, False]}
    settings = {"worlds": 2, "pass_rate": 0.1}
    bad, good = ss.run(with_controller(scene, source), settings, grid, threads=1).runs
    assert (bad["status"], bad["passed"], good["passed"]) == ("error", False, True)
    assert [word for word in words if word not in bad["message"]] == []


def test_tune_hands_over_the_controller_and_the_draws(scene):
    sweep = {
        "scene": with_controller(scene, FEEDBACK, goal=0.5),
        "randomize": {"bodies.cart.mass": {"uniform": [1, 2]}},
        "set": {"fps": 50, "worlds": 16},
        # A step of h lifts the ball to 1 + h.
        "limits": {"rise": {"max": 1.007}},
        "search": {"substeps": [1, 2, 4, 8]},
    }
    tuning = ss.tune(sweep, out="answer", no_cost=True, no_confirm=True)
    assert tuning["winner"]["settings"]["substeps"] == 4
    assert tuning["controller_s"] > 0
    again = ss.run("answer/tuned.yaml")
    assert again.passed
    assert again.runs[0]["worlds"]["passed"] == 16


CONSTANT = """
class Task:
    def __init__(self, model, **commands):
        self.commands = commands

    def __call__(self, state):
        return self.commands
"""


@pytest.mark.parametrize("solver", ["steel", "featherstone", "mujoco"])
def test_the_first_target_may_be_far_from_the_start(scene, solver):
    scene["bodies"][0]["joint"] |= {"ke": 800, "kd": 80}
    results = ss.run(with_controller(scene, CONSTANT, target=1), set={"solver": solver})
    assert results.passed, results.runs[0]["message"]
    assert results.runs[0]["metrics"]["q"] == pytest.approx(1, abs=1e-4)


def test_a_draw_of_a_command_reaches_the_controllers(scene):
    scene["bodies"][0]["joint"] |= {"ke": 800, "kd": 80}
    sweep = {
        "scene": with_controller(scene, CONSTANT, target=1),
        "randomize": {"joints.rail.target": {"scale": [0.5, 0.5]}},
        "set": {"worlds": 2},
    }
    row = ss.run(sweep).to_pandas().iloc[0]
    assert (row["q.min"], row["q.max"]) == pytest.approx((0.5, 1), abs=1e-4)


def test_a_target_that_no_drive_takes_is_an_error(scene):
    run = ss.run(with_controller(scene, CONSTANT, target=1)).runs[0]
    assert run["status"] == "error"
    assert "no joint has a `ke`" in run["message"]
