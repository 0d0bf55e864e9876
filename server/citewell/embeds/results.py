"""What a skill returns: plain data, in the shapes that docs/embeds.md gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol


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


@dataclass(frozen=True)
class Result:
    type: EmbedType
    preview: Mapping[str, Any]
    content: str | Mapping[str, Any]  # Text for code and documents. Anything else becomes TOON.
    file: bytes = b""
    is_card: bool = False  # Whether it helps enough to be shown beside the answer.
    children: Sequence["Result"] = ()
    id: str = ""  # Only where other content must name it: `owned.new_embed_id()`.


class SkillCall(Protocol):
    """A skill with its arguments."""

    @property
    def skill(self) -> str: ...

    @property
    def query(self) -> str: ...

    async def run(self) -> Sequence[Result]: ...
