"""Puts the widget and the dashboard into the wheel, so that the wheel needs Python alone."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED_FOLDERS = ("envoy", "docs", "widget/dist", "dashboard/dist")


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # Reads these folders in place.
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Citewell from source needs Node.js 20 or later, with npm.")
        if not Path(self.root, "node_modules").exists():
            subprocess.run([npm, "ci"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        for folder in BUNDLED_FOLDERS:
            build_data["force_include"][folder] = f"citewell/bundled/{folder}"
