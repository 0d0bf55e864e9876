"""An application's manifest, which lists its files, and the child embeds that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

import toon_format

from citewell.embeds.editing import texts
from citewell.embeds.results import EmbedType, Result
from citewell.embeds.vault import PlainEmbed

RUNTIME = "browser"
SOURCE_LANGUAGES = {".html": "html", ".css": "css", ".js": "javascript", ".mjs": "javascript"}
ASSET_LANGUAGES = {
    ".svg": "svg",
    ".json": "json",
    ".csv": "csv",
    ".xml": "xml",
    ".md": "markdown",
    ".txt": "text",
}
LANGUAGES = SOURCE_LANGUAGES | ASSET_LANGUAGES


def extension(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


@dataclass(frozen=True)
class Manifest:
    name: str
    summary: str
    entrypoint: str  # The page that opens first.
    embed_ids: Mapping[str, str]  # By path.

    @classmethod
    def read(cls, opened: PlainEmbed) -> Self:
        """Parses a manifest. Raises `ValueError` if it is invalid, as a visitor's may be."""
        try:
            content = toon_format.decode(opened.content)
            references = [*content["file_refs"], *content["asset_refs"]]
            embed_ids = {str(one["path"]): str(one["embed_id"]) for one in references}
            summary = str(opened.preview().get("text", ""))
            return cls(str(content["name"]), summary, str(content["entrypoints"][0]), embed_ids)
        except (LookupError, TypeError, RecursionError):
            raise ValueError("It is no manifest.") from None

    def result(self, *children: Result) -> Result:
        references = [{"path": path, "embed_id": one} for path, one in self.embed_ids.items()]
        pages = [path for path in self.embed_ids if extension(path) == ".html"]
        sources = [one for one in references if extension(one["path"]) in SOURCE_LANGUAGES]
        content = {
            "name": self.name,
            "runtime": RUNTIME,
            "entrypoints": list(dict.fromkeys([self.entrypoint, *pages])),
            "file_refs": sources,
            "asset_refs": [one for one in references if one not in sources],
        }
        preview = {"title": self.name, "text": self.summary, "file_count": len(references)}
        return Result(EmbedType.APPLICATION, preview, content, is_card=True, children=children)


def file_result(path: str, text: str, embed_id: str) -> Result:
    preview = {"title": path, "path": path, "language": LANGUAGES[extension(path)]}
    return Result(EmbedType.CODE, preview | texts.code_preview(text), text, id=embed_id)
