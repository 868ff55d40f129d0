"""Puts Python for the browser into the wheel, so that an installed explorer needs no network."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        runtime = runpy.run_path(str(root / "app" / "descent_explorer" / "runtime.py"))
        try:
            folder = runtime["provide"](root)
        except runtime["FetchError"] as failure:
            # All else works without it, and the page says how to fetch it later.
            self.app.display_warning(f"Built without Python for the browser: {failure}")
            return
        if version != "editable":
            build_data["force_include"][str(folder)] = f"descent_explorer/{folder.name}"
