"""Tune and benchmark rigid-body solvers. docs/python.md is the manual."""

from importlib.metadata import version

from .commands import check, fit, run, tune
from .errors import Error, InputError, RunError
from .reports import Checks, Fit, Results, Tuning
from .worker.contract import Model, State
from .worlds import Worlds

__version__ = version("steel-sweep")
__all__ = [
    "Checks",
    "Error",
    "Fit",
    "InputError",
    "Model",
    "Results",
    "RunError",
    "State",
    "Tuning",
    "Worlds",
    "check",
    "fit",
    "run",
    "tune",
]
