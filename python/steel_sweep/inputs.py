"""Python values as the text that the program reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from .errors import InputError

Source = str | os.PathLike[str] | Mapping[str, Any]
Settings = Mapping[str, Any]


def plain(value: Any) -> Any:
    """Turns paths, ranges and numpy's arrays and numbers into what JSON has."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise InputError(
        f"a scene or setting cannot hold {value!r}; use numbers, text, lists and dicts"
    )


def document(source: Mapping[str, Any]) -> str:
    """JSON is YAML too. With a line for each value, an error can show the one at fault."""
    return json.dumps(source, indent=1, ensure_ascii=False, default=plain)


def setting_text(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return json.dumps(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{setting_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(setting_text, value)) + "]"
    return setting_text(plain(value))


def overrides(settings: Settings | None, grid: Settings | None = None) -> list[str]:
    """Returns the values of --set."""
    words = [f"{key}={setting_text(value)}" for key, value in (settings or {}).items()]
    for key, values in (grid or {}).items():
        text = setting_text(values)
        words.append(f"{key}={text[1:-1] if text.startswith('[') else text}")
    return words


def codes(allow: str | Iterable[str]) -> list[str]:
    return [allow] if isinstance(allow, str) else list(allow)
