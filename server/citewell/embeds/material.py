"""An embed as something to answer from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import toon_format

from citewell.embeds import texts
from citewell.embeds.results import EmbedType
from citewell.embeds.vault import Opened
from citewell.errors import (
    EmptyDocumentError,
    TooLargeError,
    UnreadableFileError,
    UnsupportedFormatError,
)
from citewell.ingest.chunking import Chunk, chunk_document
from citewell.ingest.markdown.writing import escape, write_code, write_table
from citewell.ingest.parsers import Page, ParsedDocument, identify, parse

MAX_CHARACTERS = 300_000

# Counted roughly, so that a working copy suits whichever model reads it.
_CHARACTERS_PER_TOKEN = 4
_CHUNK_TOKENS = 250
_MAX_TOON_CHARACTERS = 8_000
_TITLE_LENGTH = 200


@dataclass(frozen=True)
class Material:
    embed_id: str
    title: str
    chunks: Sequence[Chunk]  # None for a picture, or a file of a format that is not read.
    toon: str = ""  # Small structured content, which a chat model reads whole.

    @classmethod
    def restored(cls, copy: Mapping[str, Any]) -> Self:
        return cls(**{**copy, "chunks": [Chunk(**chunk) for chunk in copy["chunks"]]})


def material_of(embed_id: str, opened: Opened, file: bytes) -> Material:
    preview = opened.preview()
    title = str(preview.get("file_name") or preview.get("title") or opened.type)[:_TITLE_LENGTH]
    if file:
        document = _parsed(file, title, str(preview.get("media_type", "")))
    else:
        document = ParsedDocument(title, [Page(_as_markdown(opened))])
    if sum(len(page.markdown) for page in document.pages) > MAX_CHARACTERS:
        raise TooLargeError(f"{title} has more than {MAX_CHARACTERS:,} characters. Attach a part.")
    chunks = chunk_document(
        document, title, lambda text: len(text) // _CHARACTERS_PER_TOKEN + 1, _CHUNK_TOKENS
    )
    is_toon = not file and opened.type not in (EmbedType.CODE, EmbedType.DOCUMENT)
    fits = len(opened.content) <= _MAX_TOON_CHARACTERS
    return Material(embed_id, title, chunks, opened.content if is_toon and fits else "")


def _parsed(file: bytes, name: str, media_type: str) -> ParsedDocument:
    try:
        return parse(file, identify(file, name, media_type))
    except UnsupportedFormatError:
        return ParsedDocument(name, [])
    except (EmptyDocumentError, TooLargeError, UnreadableFileError) as error:
        raise type(error)(f"{name}: {error}") from None


def _as_markdown(opened: Opened) -> str:
    if opened.type == EmbedType.DOCUMENT:
        return opened.content
    if opened.type == EmbedType.CODE:
        language = str(opened.preview().get("language", ""))
        return write_code(language if language.isalnum() else "", opened.content)
    if opened.type == EmbedType.SHEET:
        columns, rows = texts.read_sheet(opened.content)
        return write_table([list(map(escape, row)) for row in (columns, *rows)])
    with suppress(ValueError, RecursionError):
        if isinstance(fields := toon_format.decode(opened.content), dict):
            return str(fields.get("quote") or _as_list(fields))
    return escape(opened.content)


def _as_list(fields: Mapping[str, Any]) -> str:
    def words(value: object) -> str:
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    return "\n".join(f"- {escape(f'{name}: {words(it)}')}" for name, it in fields.items() if it)
