"""The parts of report.html that are for robots."""

import json
import shlex

from pixels import pixels
from playwright.sync_api import expect

# The last point of each line of a section's charts.
LAST_POINTS = """(section) => [...document.querySelectorAll(`${section} canvas`)].map(
  (canvas) => Chart.getChart(canvas).data.datasets.map(({ data }) => data.at(-1).y))"""

LIFT = """
scene:
  gravity: [0, 0, -10]
  bodies:
    - {name: light, sphere: 0.1, mass: 1, joint: {type: prismatic, axis: z, ke: 1000, kd: 60}}
    - name: heavy
      sphere: 0.1
      mass: 2
      joint: {type: prismatic, axis: z, parent_anchor: [1, 0, 0], ke: 1000, kd: 90, target: 0.1,
              limits: [-0.3, 0.4], effort_limit: 150}
  metrics: {error_mm: {kind: tracking_error, from: 1, unit: mm}}
"""


def last_points(page, section):
    return [[round(y, 2) for y in chart] for chart in page.evaluate(LAST_POINTS, section)]


def test_a_joint_shows_its_target_position_effort_and_limits(program, visit, tmp_path):
    (tmp_path / "lift.yaml").write_text(LIFT)
    program("lift.yaml", "--out=o")
    page = visit("o")
    assert last_points(page, "#joints") == [[0.08, 0.1], [20]]
    expect(page.locator("#joints")).to_contain_text("limits are -0.3 and 0.4 m")
    expect(page.locator("#joints")).to_contain_text("effort limit is 150 N")
    page.get_by_label("Joint", exact=True).select_option("light")
    assert last_points(page, "#joints") == [[-0.01, 0], [10]]
    expect(page.locator("#body-contacts")).to_be_hidden()


def test_a_sliding_box_shows_its_force_and_slip(program, visit, tmp_path):
    (tmp_path / "box.yaml").write_text(
        "{set: {duration: 1}, scene: {gravity: [0, 0, -10], ground: true, material: {mu: 0.1},"
        " bodies: [{box: [0.3, 0.3, 0.05], mass: 2, position: [0, 0, 0.05], velocity: [1.5, 0, 0]},"
        " {sphere: 0.05, joint: {type: revolute, axis: z, parent_anchor: [0, 0, 0.5]}}]}}"
    )
    program("box.yaml", "--out=o")
    page = visit("o")
    [force], [slip] = last_points(page, "#body-contacts")
    assert abs(force - (20**2 + 2**2) ** 0.5) < 0.1
    assert abs(slip - 500) < 10
    page.fill("#scrub", "25")
    page.get_by_label("Forces and slip", exact=True).uncheck()
    assert pixels(page, "green")["count"] == pixels(page, "violet")["count"] == 0
    page.get_by_label("Forces and slip", exact=True).check()
    assert pixels(page, "green")["count"] > 50
    assert pixels(page, "violet")["count"] > 50


def test_failing_worlds_have_their_draws_and_a_command(program, visit, tmp_path):
    draws = "set: {worlds: 16}\nrandomize: {bodies.heavy.mass: {uniform: [1, 4]}}\n"
    (tmp_path / "lift.yaml").write_text(LIFT + draws + "limits: {error_mm: {max: 30}}")
    program("lift.yaml", "--out=o", codes=(1,))
    failed = json.loads((tmp_path / "o/results.json").read_text())["runs"][0]["worlds"]["failed"]
    page = visit("o")
    expect(page.locator("#worlds h2")).to_contain_text(f"{failed} of 16")
    masses = [float(text) for text in page.locator("#worlds td:last-child").all_inner_texts()]
    assert len(masses) == failed > 0
    assert min(masses) >= 3  # 30 mm of 1000 N/m carry 3 kg.
    command = page.locator("#worlds tbody button").first.get_attribute("title")
    alone = program(*shlex.split(command)[1:], "--format=json", codes=(1,))
    assert abs(json.loads(alone.stdout)["runs"][0]["metrics"]["error_mm"] - 10 * masses[0]) < 0.2


def test_a_candidate_that_failed_on_fresh_starts_is_not_shown_as_passing(program, visit):
    printed = program(
        "tune", "sweeps/tune/mass-ratio.yaml", "--no-confirm", "--no-cost", "--out=o"
    ).stdout
    failed = [line.split("  ")[0] for line in printed.splitlines() if line.endswith("  FAIL")]
    assert failed
    rows = visit("o").locator("#runs tbody tr").all_inner_texts()
    assert [row for row in rows if any(label in row for label in failed) and "✗" not in row] == []
    assert any("failed on fresh starts" in row for row in rows)


def test_a_tuning_says_that_it_is_unconfirmed_and_has_its_lines(program, visit, tmp_path):
    (tmp_path / "lift.yaml").write_text(LIFT + "limits: {error_mm: {max: 30}}")
    printed = program("tune", "lift.yaml", "--no-confirm", "--no-cost", "--out=o").stdout
    page = visit("o")
    expect(page.locator("#answer")).to_contain_text("Not confirmed")
    lines = page.locator("#lines code").first.inner_text().splitlines()
    assert any("SolverSteel(" in line for line in lines)
    assert [line for line in lines if line not in printed] == []
