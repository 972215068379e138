"""Runs the program, and opens its pages in headless Chromium."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )


@pytest.fixture
def program(tmp_path):
    """Returns a function that runs steel-sweep in a folder of its own, beside the scenes."""
    for name in ("scenes", "sweeps"):
        (tmp_path / name).symlink_to(ROOT / name)

    def run(*words, codes=(0, 1)):
        command = [ROOT / "build/steel-sweep", *words]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode in codes, done.stderr
        return done

    return run


@pytest.fixture
def visit(browser, tmp_path):
    """Returns a function that opens a page. Any error, request or dialog there fails the test."""
    faults = []
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("weberror", lambda failure: faults.append(failure.error.stack))
    context.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())

    def open_page(folder, before=""):
        address = (tmp_path / folder / "report.html").as_uri()
        page = context.new_page()
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.add_init_script(before)
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    context.close()
    assert faults == []
