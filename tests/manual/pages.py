"""Follows a page of the manual as its reader would. docs/development.md gives the conventions."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
WALKTHROUGHS = sorted((ROOT / "docs/walkthroughs").glob("*.md"))

# STEEL_SWEEP_BIN is the folder of the program under test. This Python's folder supplies pip.
PROGRAM_FOLDER = os.environ.get("STEEL_SWEEP_BIN", ROOT / "build")
ENVIRONMENT = os.environ | {
    "PATH": f"{PROGRAM_FOLDER}:{os.environ['PATH']}:{Path(sys.executable).parent}",
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")},
}

# These commands compile the project, so the CI script runs them itself.
BUILDING = ("scripts/test", "scripts/package")
DECIMAL = r"\d+\.\d+"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def shell(line, folder, code=0):
    done = subprocess.run(
        ["bash", "-c", f"exec 2>&1\n{line}"],
        cwd=folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert done.returncode == code, f"{line}\n{done.stdout}"
    return done.stdout


def is_shown_as(printed, shown):
    """The last digits of what numpy and the engines compute vary with the processor."""
    printed, shown = (re.sub("--+", "--", " ".join(line.split())) for line in (printed, shown))
    parts = re.split(rf"(\.\.\.|{DECIMAL})", shown)
    pattern = "".join(
        re.escape(part) if index % 2 == 0 else ".*" if part == "..." else f"({DECIMAL})"
        for index, part in enumerate(parts)
    )
    match = re.fullmatch(pattern, printed)
    return match is not None and all(
        abs(float(found) - float(number)) <= 0.02 * float(number)
        for found, number in zip(match.groups(), re.findall(DECIMAL, shown), strict=True)
    )


def expect_output(shown, printed):
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        if line.strip() not in ("", "..."):
            assert any(is_shown_as(one, line) for one in remaining), f"{line}\nis not in\n{printed}"


def apply_edit(diff, folder):
    heading, *lines = diff.splitlines(keepends=True)
    file = folder / heading.removeprefix("+++").strip()
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    assert file.read_text().count(old) == 1, old
    file.write_text(file.read_text().replace(old, new))


def follow(page, folder):
    """Returns how many blocks of output were checked."""
    checked, printed = 0, None
    block = r"^```(\w*)\n(.*?)^```\n(?=(\n```text)?)"
    for language, text, has_output in re.findall(block, page.read_text(), re.M | re.S):
        if language == "sh":
            printed = ""
            for line in text.splitlines():
                if line.startswith("cd "):
                    folder /= line.removeprefix("cd ")
                elif not line.startswith(BUILDING):
                    printed += shell(line, folder, 1 if "# exits 1" in line else 0)
        elif language == "text" and printed is not None:
            expect_output(text, printed)
            checked += 1
        elif language == "diff":
            apply_edit(text, folder)
        elif language == "yaml" and (name := re.match(r"# (\S+\.yaml)\n", text)):
            (folder / name[1]).write_text(text)
        if not (language == "sh" and has_output):
            printed = None
    return checked
