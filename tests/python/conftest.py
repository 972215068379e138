"""These tests use the installed package. scripts/test-python installs it."""

import pytest


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def scene():
    """A 2 kg cart on a rail, and a 4 kg ball that floats."""
    cart = {"name": "cart", "box": [0.1, 0.1, 0.1], "mass": 2}
    cart["joint"] = {"name": "rail", "type": "prismatic", "axis": "x"}
    return {
        "gravity": [0, 0, 0],
        "duration": 1,
        "bodies": [cart, {"name": "ball", "sphere": 0.1, "mass": 4, "position": [0, 5, 0]}],
        "metrics": {
            "q": {"kind": "joint_position"},
            "rise": {"kind": "height", "body": "ball", "reduce": "final"},
        },
    }
