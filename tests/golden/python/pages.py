"""Runs the Python that the formats' pages are written in."""

import re
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[3]


def run_page(name: str, **given: object) -> ModuleType:
    """A fresh module of a page's code, with the names that the page takes as given."""
    path, page = ROOT / "docs" / "formats" / name, ModuleType(name)
    vars(page).update(given)
    for block in re.findall(r"^```python\n(.*?)^```", path.read_text("utf-8"), re.M | re.S):
        exec(compile(block, path, "exec"), vars(page))
    return page
