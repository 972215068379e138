"""Adds to a repaired wheel the terms of each library that auditwheel has copied into it."""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

from auditwheel.wheeltools import InWheel


def main(wheel: Path) -> None:
    with InWheel(wheel, wheel) as unpacked:
        folder = Path(unpacked)
        bill = json.loads(next(folder.glob("*.dist-info/sboms/auditwheel.cdx.json")).read_text())
        for component in bill["components"]:
            if component["purl"].startswith("pkg:deb/"):
                name = component["name"].partition(":")[0]
                shutil.copy(
                    f"/usr/share/doc/{name}/copyright", folder / "steel_sweep/licenses" / name
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
