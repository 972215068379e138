"""The README and the manual, followed to the letter; and the schemas against every example."""

import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "NOTICES.md", *sorted((ROOT / "docs").glob("*.md"))]
ENVIRONMENT = os.environ | {"PATH": f"{ROOT / 'build'}:{os.environ['PATH']}"}

# These commands compile the project, so the CI script runs them itself.
BUILDING = ("scripts/test", "scripts/package")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def shell(line, folder, code=0):
    done = subprocess.run(
        ["bash", "-c", line], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == code, f"{line}\n{done.stdout}{done.stderr}"


@pytest.fixture
def project(tmp_path):
    shell("steel-sweep init", tmp_path)
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/run").write_text(f'#!/bin/sh\nexec "{ROOT}/scripts/run" "$@"\n')
    (tmp_path / "scripts/run").chmod(0o755)
    return tmp_path


def schema_errors(file):
    link = re.match(r"# yaml-language-server: \$schema=(.*)", file.read_text())
    schema = json.loads((file.parent / link[1]).read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    return [
        error.message
        for error in jsonschema.Draft7Validator(schema).iter_errors(
            yaml.safe_load(file.read_text())
        )
    ]


def write_example(project, text):
    kind = "sweep" if "scene" in yaml.safe_load(text) else "scene"
    file = project / f"{kind}s/example.yaml"
    file.write_text(f"# yaml-language-server: $schema=../schemas/{kind}.json\n{text}")
    return file


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh")], ids=lambda page: page.name
)
def test_every_command_works(page, project):
    for line in "".join(blocks(page, "sh")).splitlines():
        if not line.startswith(BUILDING):
            shell(line, project, 1 if "# exits 1" in line else 0)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "yaml")], ids=lambda page: page.name
)
def test_every_example_runs_and_fits_its_schema(page, project):
    for text in blocks(page, "yaml"):
        file = write_example(project, text)
        assert schema_errors(file) == []
        shell(f"steel-sweep {'tune' if 'search:' in text else 'run'} {file} --no-cost", project)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_the_readme_shows_what_its_first_command_prints(project):
    shell("steel-sweep sweeps/stack.yaml --no-cost > printed", project)
    printed = [line.split() for line in (project / "printed").read_text().splitlines()]
    shown = [line.split() for line in blocks(ROOT / "README.md", "text")[0].splitlines()]
    rows = [row for row in shown[2:] if row != ["..."]]
    assert len(rows) >= 3
    assert [row for row in rows if row not in printed] == []


def test_what_init_writes_fits_its_schema(project):
    shell("steel-sweep init scenes/robot/arm.urdf --floating --out robot", project)
    files = list(project.rglob("*.yaml"))
    assert len(files) > 40
    assert {file: errors for file in files if (errors := schema_errors(file))} == {}


@pytest.mark.parametrize(
    "text",
    [
        "bodies: [{bx: [1, 1, 1]}]",
        "bodies: [{box: [1, 1]}]",
        "bodies: [{joint: {type: hinge}}]",
        "metrics: {a: {kind: sag, joint: b}}",
        "{scene: a, set: {iteratons: 1}}",
        "{scene: a, grid: {iterations: [-1]}}",
        "{scene: a, variants: [{set: {drive_mode: soft}}]}",
    ],
)
def test_the_schemas_catch_mistakes(text, project):
    assert schema_errors(write_example(project, text))
