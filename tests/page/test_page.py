"""report.html, as a browser shows it."""

import base64
import json
import shlex
import struct

import pytest
from pixels import PIXELS, pixels
from playwright.sync_api import expect


def chosen(page, where="#selection strong"):
    return [text.rstrip(" ▸") for text in page.locator(where).all_inner_texts()]


def floats(*values):
    return base64.b64encode(struct.pack(f"<{len(values)}f", *values)).decode()


def replay_of(**variant):
    pose = [0, 0, 0, 0, 0, 0, 1]
    shape = {"b": 0, "t": 3, "s": [1, 0, 0], "x": pose} | variant.pop("shape", {})
    whole = {"label": "one", "bodies": 1, "frames": 2, "poses": floats(*pose, *pose)}
    return {"fps": 30, "variants": [whole | {"shapes": [shape]} | variant]}


def test_the_scene_is_drawn_and_scrubbing_moves_it(program, visit):
    program("scenes/ball.yaml", "--set=material.restitution=0,1", "--out=o")
    page = visit("o")
    start = pixels(page)
    assert start["count"] > 200
    assert pixels(page, "orange")["x"] > start["x"] + 100 or pixels(page, "orange")["y"] > 200
    page.fill("#scrub", "12")
    assert pixels(page)["y"] > start["y"] + 30
    page.get_by_label("Forward a frame").click()
    expect(page.locator("#clock")).to_contain_text("0.43")
    page.locator("#history canvas").click(position={"x": 400, "y": 100})
    assert int(page.input_value("#scrub")) > 30
    page.fill("#scrub", "0")
    page.click("#play")
    expect(page.locator("#clock")).not_to_contain_text("0.00 /")


def test_magnifying_orbiting_ghosts_and_contacts(program, visit):
    program("scenes/stack.yaml", "--set=iterations=6,24", "--set=params.count=4", "--out=o")
    page = visit("o")
    page.fill("#scrub", "100")
    plain = pixels(page)
    assert pixels(page, "pink")["count"] == 0
    page.get_by_label("Contacts").check()
    assert pixels(page, "pink")["count"] > 200
    page.get_by_label("Magnify motion").select_option("100×")
    assert pixels(page)["y"] > plain["y"] + 10
    page.get_by_label("Magnify motion").select_option("1×")
    page.locator("#stage canvas").press("-")
    assert pixels(page)["count"] < 0.85 * plain["count"]
    page.get_by_label("Layout").select_option("ghost overlay")
    assert abs(pixels(page)["x"] - pixels(page, "orange")["x"]) < 30


@pytest.mark.parametrize("kind", [3, 4, 5, 6, 7, 8, 9, 10, "cloth"])
def test_every_shape_is_drawn(program, visit, tmp_path, kind):
    points = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
    faces = [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2]
    replay = replay_of(shape={"t": kind, "s": [1, 1, 1], "v": points, "i": faces})
    if kind == "cloth":
        sheet = {"count": 4, "frames": floats(*points, *points), "radius": 0.01, "tris": faces}
        replay = replay_of(bodies=0, poses="", shapes=[], particles=sheet)
    (tmp_path / "r.json").write_text(json.dumps(replay))
    assert program("view", "r.json").stdout == "results/r/report.html\n"
    assert pixels(visit("results/r"))["count"] > 3000


def test_selection_is_linked(program, visit):
    program("sweeps/gains.yaml", "--out=o")
    page = visit("o")
    page.locator("#runs tbody tr").nth(2).click()
    first = "joints.*.ke=100 joints.*.kd=30 dt=1/60"
    assert chosen(page) == chosen(page, ".captions p") == [first]

    page.locator("#map canvas").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+Enter"):
        page.keyboard.press(key)
    both = [first, "joints.*.ke=1000 joints.*.kd=3 dt=1/60"]
    assert chosen(page) == chosen(page, "#runs .chosen td:nth-child(2)") == both
    lines = "Chart.getChart(document.querySelector('#history canvas')).data.datasets"
    assert page.evaluate(lines + ".map((line) => line.label)") == both

    point = page.evaluate("""() => {
      const chart = Chart.getChart(document.querySelector("#front canvas"));
      const dots = chart.getDatasetMeta(1).data;
      const top = dots.reduce((best, dot) => (dot.x < best.x - 1 || (dot.x < best.x + 1 && dot.y < best.y) ? dot : best));
      return { x: top.x, y: top.y };
    }""")
    page.locator("#front canvas").click(position=point)
    expect(page.locator("#selection strong")).to_have_text(
        ["joints.*.ke=100 joints.*.kd=3 dt=1/60"]
    )


def test_the_table_sorts_and_filters_and_its_command_reruns(program, visit, tmp_path):
    program("scenes/stack.yaml", "--set=iterations=12,1,24", "--set=material.mu=1 / 2", "--out=o")
    page = visit("o")
    labels = "#runs td:nth-child(2)"
    page.get_by_role("button", name="sag_mm").click()
    assert chosen(page, labels) == ["iterations=24", "iterations=12", "iterations=1"]
    page.get_by_label("Filter runs").fill("sag_mm<1.5")
    assert chosen(page, labels) == ["iterations=24"]
    page.get_by_label("Filter runs").fill("iterations=1")
    assert chosen(page, labels) == ["iterations=1"]
    page.locator(labels).click()
    words = shlex.split(page.locator("#selection > div > code").inner_text())
    again = json.loads(program(*words[1:], "--format=json").stdout)["runs"]
    assert again == json.loads((tmp_path / "o/results.json").read_text())["runs"][1:2]
    assert (tmp_path / "results/stack-only/replay.json").exists()


def test_a_gain_map_draws_the_stability_boundary(program, visit):
    gains = ["--set=joints.*.ke=100,1000,30000", "--set=joints.*.kd=1,3,30"]
    program("scenes/arm.yaml", "--set=solver=featherstone", *gains, "--out=o")
    page = visit("o")
    expect(page.locator("#map")).to_contain_text("Past the pink line")
    expect(page.locator("#answer")).to_contain_text("unstable-joint")
    assert page.evaluate(PIXELS.replace("#stage", "#map"), "pink")["count"] > 200


def test_labels_stay_text(program, visit, tmp_path):
    labels = ["</script><img src=x onerror=alert(1)><!--<script>", "=1+1 | `a` /*{{data}}*/"]
    metric = "<b>x</b>"
    sweep = {
        "scene": "scenes/ball.yaml",
        "metrics": {metric: {"kind": "height"}},
        "variants": [{"label": label} for label in labels],
        "cost": {"worlds": [1], "rounds": 1},
    }
    (tmp_path / "<i>.yaml").write_text(json.dumps(sweep))
    program("<i>.yaml", "--out=o")
    page = visit("o")
    assert sorted(chosen(page)) == chosen(page, "#runs td:nth-child(2)") == labels
    assert page.locator("img, b, i").count() == 0
    assert r"| =1+1 \| \`a\`" in (tmp_path / "o/table.md").read_text()
    assert ",'=1+1" in (tmp_path / "o/results.csv").read_text()


def test_ten_thousand_runs_make_a_small_page(program, visit, tmp_path):
    axes = [f"--set=joints.*.{key}={{from: 1, to: 999, count: 100}}" for key in ("ke", "kd")]
    program("scenes/arm.yaml", *axes, "--out=o")
    assert (tmp_path / "o/report.html").stat().st_size < 10e6
    page = visit("o")
    print(f"Ready after {page.evaluate('performance.now()'):.0f} ms")
    page.get_by_label("Filter runs").fill("joints.*.ke=999 joints.*.kd=999")
    assert len(chosen(page, "#runs td:nth-child(2)")) == 1


def test_without_webgl_in_a_narrow_dark_window(program, visit):
    program("sweeps/gains.yaml", "--out=o")
    page = visit(
        "o",
        """const get = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
          return kind === "2d" ? get.call(this, kind, ...rest) : null; };""",
    )
    expect(page.locator("#stage")).to_contain_text("no WebGL")
    page.set_viewport_size({"width": 380, "height": 700})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.locator("#runs tbody input").nth(5).press("Space")
    assert len(chosen(page)) == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert page.evaluate(PIXELS.replace("#stage", "#history"), "blue")["count"] > 50


def test_tunings_and_comparisons_have_pages(program, visit, tmp_path):
    program("tune", "sweeps/tune/four-bar.yaml", "--no-cost", "--no-confirm", "--out=tuned")
    winner = json.loads((tmp_path / "tuned/tune.json").read_text())["winner"]["label"]
    assert chosen(visit("tuned"))[0] == winner

    scene = (tmp_path / "scenes/stack.yaml").read_text()
    for folder, text in (("old", scene), ("new", scene.replace("mu: 0.6", "mu: 0.1"))):
        (tmp_path / "s.yaml").write_text(text)
        program("s.yaml", f"--out={folder}")
    program("compare", "old", "new", "--out=c", codes=[1])
    page = visit("c")
    expect(page.locator("#comparison")).to_contain_text("The comparison fails")
    assert chosen(page, ".captions p") == ["default", "old (ghost)"]
    (tmp_path / "new/report.html").unlink()
    program("view", "new")
    assert pixels(visit("new"))["count"] > 1000


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (json.dumps(replay_of())[:-20], "cut short"),
        (json.dumps(replay_of(frames=3)), "56 bytes, but 3 frames of 1 bodies need 84"),
        (json.dumps(replay_of(poses="!" * 76)), "not base64"),
        (json.dumps(replay_of(metric=[{"a": 1}])), "`metric` has 1 entries, for 2 frames"),
        (json.dumps(replay_of(shape={"b": 1})), "body `b` is 1"),
        (json.dumps(replay_of(shape={"t": 8, "v": [0] * 9, "i": [0, 1, 3]})), "index is 3"),
        (json.dumps(replay_of(fps=0)), "`fps`"),
        (json.dumps(replay_of() | {"format": 99}), "newer steel-sweep"),
        ('{"variants": [], "variants": []}', "given twice"),
        ("[" * 100_000, "nested too deep"),
        ("[]", "no `variants`"),
    ],
    ids=range(11),
)
def test_a_bad_replay_exits_two(program, tmp_path, text, fault):
    (tmp_path / "r.json").write_text(text)
    assert fault in program("view", "r.json", codes=[2]).stderr
    assert not (tmp_path / "results").exists()
