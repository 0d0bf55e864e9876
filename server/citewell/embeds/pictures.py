"""The pictures of a conversation that a tool may use, such as uploads and generated ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from citewell.embeds.editing import ledger
from citewell.embeds.results import EmbedType
from citewell.embeds.vault import PlainEmbed

# By media type, the usual extension first. SVG is left out, because an uploaded one is no picture.
EXTENSIONS = {
    "image/png": (".png",),
    "image/jpeg": (".jpg", ".jpeg"),
    "image/gif": (".gif",),
    "image/webp": (".webp",),
    "image/avif": (".avif",),
}

_TITLE_CHARACTERS = 100


@dataclass(frozen=True)
class ConversationPicture:
    embed_id: str
    title: str
    media_type: str
    dimensions: dict[str, int]  # `width` and `height`, if they are known.
    is_upload: bool
    # Decrypts the file, only when it is needed. It is empty if the file has been deleted.
    read: Callable[[], bytes] = field(repr=False)

    @property
    def reference(self) -> str:
        return ledger.reference(self.embed_id)

    @property
    def extensions(self) -> tuple[str, ...]:
        return EXTENSIONS[self.media_type]


def picture_details(opened: PlainEmbed) -> dict[str, Any]:
    """Returns the `ConversationPicture` fields that a preview holds, or `{}` for no picture."""
    preview = opened.preview()
    media_type = str(preview.get("media_type"))
    if opened.type != EmbedType.IMAGE or media_type not in EXTENSIONS:
        return {}
    sides = {name: preview.get(name) for name in ("width", "height")}
    return {
        "title": str(preview.get("file_name") or preview.get("title", ""))[:_TITLE_CHARACTERS],
        "media_type": media_type,
        "dimensions": {name: side for name, side in sides.items() if isinstance(side, int)},
    }
