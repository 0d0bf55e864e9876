"""The pages and static files that the server hands out, read once at start."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2

from citewell.errors import NotFoundError, StartupError

_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


@dataclass(frozen=True)
class Asset:
    content_type: str
    data: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:24]


class Site:
    def __init__(
        self, folder: Path, public_url: str, demo: Mapping[str, Any] | None = None
    ) -> None:
        """With `demo`, the values of that page's template, the front page holds the live widget."""
        if not (folder / "widget.js").exists():
            raise StartupError("The widget has not been built. Run `make setup`.")
        self._files = {
            path.name: Asset(_CONTENT_TYPES[path.suffix], path.read_bytes())
            for path in folder.iterdir()
            if path.suffix in _CONTENT_TYPES
        }
        templates = jinja2.Environment(loader=jinja2.FileSystemLoader(folder), autoescape=True)

        def page(name: str) -> Asset:
            html = templates.get_template(name).render(demo or {}, public_url=public_url)
            return Asset("text/html; charset=utf-8", html.encode())

        self.home_page = page("demo.html" if demo else "home.html")
        self.setup_page = page("setup.html")

    def file(self, name: str) -> Asset:
        if name not in self._files:
            raise NotFoundError("There is no such file.")
        return self._files[name]
