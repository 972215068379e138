"""What `run`, `check` and `tune` return. Each is the dict that its JSON file holds."""

from __future__ import annotations

import html
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


def frame_of(rows: list[Record], columns_if_empty: str = "") -> pd.DataFrame:
    import pandas as pd  # Here, since it takes longer to import than most sweeps take to run.

    return pd.DataFrame(rows, columns=None if rows else columns_if_empty.split())


class Report(Record):
    def __init__(
        self, record: Mapping[str, Any], passed: bool, folder: Path | None, owner: object
    ) -> None:
        super().__init__(record)
        self.passed = passed  # Whether the command would exit with 0.
        self.folder = folder  # Where the files are. A temporary one lasts as long as this object.
        self._owner = owner

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self), self.passed, None if self._owner else self.folder, None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {'passed' if self.passed else 'FAILED'}>"

    def to_pandas(self) -> pd.DataFrame:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        """A notebook shows the report, in a frame of its own."""
        if self.folder is None:
            return f"<p>{html.escape(repr(self))}</p>{self.to_pandas().to_html()}"
        page = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        return (
            '<iframe title="steel-sweep report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:900px;border:0" srcdoc="{page}"></iframe>'
        )


class Results(Report):
    """results.json. `passed` is the sweep's gate."""

    @property
    def runs(self) -> list[Record]:
        return list(self["runs"])

    def to_pandas(self) -> pd.DataFrame:
        """A row for each run: its verdict, its metrics over the worlds, and its settings."""
        rows = []
        for run in self.runs:
            row = {key: run[key] for key in ("id", "label", "status", "passed")}
            row["reason"] = run.get("message") or "; ".join(run["broken_limits"])
            for group in "metrics", "settings":
                row |= {f"{group}.{k}" if k in row else k: v for k, v in run[group].items()}
            for end in "min", "max":
                row |= {f"{k}.{end}": v for k, v in run.get(f"metrics_{end}", {}).items()}
            if "worlds" in run:
                row["worlds_passed"] = run["worlds"]["passed"]
            rows.append(row)
        return frame_of(rows)


class Checks(Report):
    """What `check --format json` prints. `passed` is true if no finding is an error."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each finding."""
        return frame_of(self["findings"], "level code where message place runs")


class Tuning(Report):
    """tune.json. `passed` is true if there is a winner, and then `folder` has tuned.yaml."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each finalist, the cheapest first."""
        return frame_of(
            [
                one["settings"] | {k: v for k, v in one.items() if not isinstance(v, dict | list)}
                for one in self["finalists"]
            ],
            "label modelled_cost measured_cost passed worlds margin",
        )


class Fit(Report):
    """fit.json. `passed` is true if the search ended soundly. `folder` has fitted.yaml."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each fitted value."""
        return frame_of(
            [{"key": key} | one for key, one in self["parameters"].items()],
            "key value low high identifiable on_bound",
        )
