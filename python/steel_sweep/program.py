"""The steel-sweep program that the package carries."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from importlib.resources import files

from .errors import InputError, RunError

PATIENCE = 10  # Seconds that an interrupted program has to write its partial results.


def path() -> str:
    return str(files("steel_sweep") / "bin" / "steel-sweep")


def environment() -> dict[str, str]:
    """Controllers run in this Python, unless another is named."""
    return os.environ | {"STEEL_SWEEP_PACKAGE_PYTHON": sys.executable}


def call(words: Sequence[str], text: str) -> subprocess.CompletedProcess[str]:
    """Runs the program with `text` as its input. It returns only if there is a verdict."""
    with subprocess.Popen(
        [path(), *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=environment(),
        start_new_session=True,  # Ctrl-C reaches it once, from us, in a notebook too.
    ) as process:
        try:
            out, err = process.communicate(text)
        except BaseException:
            process.send_signal(signal.SIGINT)
            try:
                process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
            raise
    if process.returncode == 2:
        raise InputError(err.strip())
    if process.returncode not in {0, 1}:
        raise RunError(err.strip() or f"steel-sweep ended with code {process.returncode}")
    return subprocess.CompletedProcess(words, process.returncode, out, err)


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that.
    os.execve(path(), ["steel-sweep", *sys.argv[1:]], environment())
