"""The README and the manual, followed to the letter; and the schemas against every example."""

import json
import re

import jsonschema
import pytest
import yaml
from pages import ROOT, WALKTHROUGHS, blocks, follow, shell

PAGES = [ROOT / "README.md", ROOT / "NOTICES.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    follow(page, project)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "yaml")], ids=lambda page: page.name
)
def test_every_example_runs_and_fits_its_schema(page, project):
    for text in blocks(page, "yaml"):
        file = write_example(project, text)
        assert schema_errors(file) == []
        shell(f"steel-sweep {'tune' if 'search:' in text else 'run'} {file} --no-cost", project)


@pytest.mark.parametrize("page", PAGES + WALKTHROUGHS, ids=lambda page: page.name)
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


def test_the_walkthroughs_quote_the_examples_as_they_are():
    sources = [
        "scenes/trot.yaml",
        "sweeps/trot.yaml",
        "sweeps/fit/leg.yaml",
        "sweeps/fit/chirp.csv",
    ]
    texts = "".join(re.sub(" *#.*", "", (ROOT / name).read_text()) for name in sources)
    quotes = [
        text
        for page in WALKTHROUGHS
        for text in blocks(page, "text")
        if text.startswith(("scene:", "controller: {python: trot", "t,"))
    ]
    assert len(quotes) == len(sources)
    assert [text for text in quotes if text not in texts] == []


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
