"""The results that a skill returns, as plain data in the shapes that docs/embeds.md gives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class EmbedType(StrEnum):
    APP_SKILL_USE = "app_skill_use"
    WEBSITE = "website"
    PLACE = "place"
    EVENT = "event"
    CODE = "code"
    APPLICATION = "application"
    FILE = "file"
    SHEET = "sheet"
    DOCUMENT = "document"
    IMAGE = "image"
    VIDEO = "video"
    AUDIO = "audio"
    PDF = "pdf"
    BLANK = "blank"


@dataclass(frozen=True)
class Result:
    type: EmbedType
    preview: Mapping[str, Any]
    content: str | Mapping[str, Any]  # Text for code and documents. Anything else becomes TOON.
    file: bytes = b""
    is_card: bool = False  # Whether it helps enough to be shown beside the answer.
    children: Sequence["Result"] = ()
    id: str = ""  # Set it, with `owned.new_embed_id()`, only if other content refers to it.
    is_by_visitor: bool = False  # Whether it is a copy of an upload, which a share must mark.


def with_descendants(results: Iterable[Result]) -> Iterator[Result]:
    for result in results:
        yield result
        yield from with_descendants(result.children)
