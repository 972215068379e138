"""`run`, `check` and `tune` from Python, and what the wheel carries."""

import math
import os
import pickle
import re
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import steel_sweep as ss
from steel_sweep import program


def test_run_takes_a_dict_and_gives_records_a_frame_and_a_report(scene):
    sweep = {"scene": scene, "limits": {"q": {"max": 1.5}}, "gate": "any"}
    results = ss.run(sweep, set={"dt": 1e-3}, grid={"joints.rail.force": np.array([4, 8])})
    assert results.passed
    assert [run["passed"] for run in results.runs] == [True, False]
    frame = results.to_pandas()
    assert frame["q"].tolist() == pytest.approx(frame["joints.rail.force"] / 4, rel=2e-3)
    assert "&lt;html" in results._repr_html_()
    assert pickle.loads(pickle.dumps(results)).runs == results.runs
    assert list(Path().iterdir()) == []
    folder = results.folder
    del results
    assert not folder.exists()


def test_check_and_tune_return_their_json(scene):
    scene["bodies"][0]["joint"] |= {"ke": 1e6, "target": 0.001}
    checks = ss.check(scene, set={"solver": "featherstone"})
    assert not checks.passed
    assert "unstable-joint" in checks.to_pandas()["code"].tolist()
    # An explicit spring needs a step under 2/ω_n, which is 2.8 ms.
    sweep = {"scene": scene, "limits": {"q": {"max": 1}}, "search": {"substeps": [8, 16, 32]}}
    tuning = ss.tune(
        sweep, set={"solver": "featherstone"}, out="answer", no_cost=True, no_confirm=True
    )
    assert tuning["winner"]["settings"]["substeps"] == 16
    assert tuning.to_pandas()["substeps"].tolist() == [16]
    assert ss.run(tuning.folder / "tuned.yaml").passed


def test_our_messages_are_raised(scene):
    with pytest.raises(ss.InputError, match="did you mean `iterations`"):
        ss.run(scene, set={"iteratons": 3})
    with pytest.raises(ss.InputError, match="cannot read"):
        ss.Worlds("missing.yaml")
    with pytest.raises(ss.RunError, match="mujoco"):
        ss.run(scene, set={"solver": "mujoco"}, python="/no/such/python")


def test_ctrl_c_ends_the_program(scene):
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ss.run(scene, set={"duration": 1e4, "fps": 1, "substeps": 5000, "worlds": 1024})
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_the_wheel_carries_all_but_the_base_systems_libraries():
    package = Path(ss.__file__).parent
    base = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libz.", "libdl.", "libpthread.", "librt.")
    for binary in program.path(), *package.glob("_core*.so"):
        listing = subprocess.run(["ldd", binary], capture_output=True, text=True, check=True).stdout
        found = [line.split() for line in listing.splitlines() if "=>" in line]
        assert len(found) > 10
        assert [
            x for x in found if "steel_sweep.libs" not in x[2] and not x[0].startswith(base)
        ] == []
    assert (package / "py.typed").exists()
    assert {"libcsv3", "nanobind"} <= {file.name for file in (package / "licenses").iterdir()}


def test_the_manuals_examples_run():
    subprocess.run([program.path(), "init"], check=True, capture_output=True)
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})


def test_fit_finds_a_damper_from_its_decay(tmp_path):
    # m·v̇ = -d·v, with d/m = 2.
    rows = [f"{n / 100},{(1 - math.exp(-2 * n / 100)) / 2}" for n in range(101)]
    (tmp_path / "log.csv").write_text("t,cart.q\n" + "\n".join(rows))
    cart = {"name": "cart", "sphere": 0.1, "mass": 3, "joint": {"type": "prismatic", "axis": "x"}}
    found = ss.fit(
        {
            "scene": {"bodies": [cart]},
            "logs": [{"file": str(tmp_path / "log.csv")}],
            "fit": {"joints.cart.damping": {"min": 0, "max": 20}},
        }
    )
    assert found.passed
    assert found.to_pandas()["value"].tolist() == [pytest.approx(6, rel=0.002)]
    assert (found.folder / "fitted.yaml").exists()
