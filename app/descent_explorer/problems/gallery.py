"""The gallery of functions, from data/gallery.json."""

import json
from functools import cache
from typing import Any

from descent_explorer._root import ROOT
from descent_explorer.errors import InputError


@cache
def entries() -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = json.loads((ROOT / "data" / "gallery.json").read_bytes())
    return found


def entry_named(name: str) -> dict[str, Any]:
    if name not in entries():
        raise InputError("request.choice", ("id",), expected=list(entries()))
    return entries()[name]


def entry_for(expression: str) -> dict[str, Any] | None:
    """A gallery function keeps its window and its start, however it was reached."""
    bare = "".join(expression.split())
    return next((entry for entry in entries().values() if "".join(entry["expression"].split()) == bare), None)
