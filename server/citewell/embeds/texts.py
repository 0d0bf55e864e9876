"""Code, documents and sheets: the embeds that are text, and whose previews follow from it."""

from collections.abc import Sequence
from typing import Any

from citewell.ingest.markdown import plain_text

_PREVIEW_CHARACTERS = 300
_PREVIEW_LINES = 6
_PREVIEW_ROWS = 3
_PREVIEW_COLUMNS = 8
_CELL_CHARACTERS = 60


def code_preview(code: str) -> dict[str, Any]:
    lines = code.splitlines()
    return {"text": "\n".join(lines[:_PREVIEW_LINES])[:_PREVIEW_CHARACTERS], "lines": len(lines)}


def document_preview(markdown: str) -> dict[str, Any]:
    words = plain_text(markdown[: 4 * _PREVIEW_CHARACTERS]).split()
    return {"text": " ".join(words)[:_PREVIEW_CHARACTERS]}


def sheet_preview(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, Any]:
    head, *first = (
        [cell[:_CELL_CHARACTERS] for cell in row[:_PREVIEW_COLUMNS]]
        for row in (columns, *rows[:_PREVIEW_ROWS])
    )
    return {"columns": head, "rows": first, "row_count": len(rows)}


def sheet_content(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, Any]:
    """Cells go by position, since headings may be empty, alike, or numbers that JavaScript sorts."""
    return {
        "columns": list(columns),
        "rows": [{f"c{place}": cell for place, cell in enumerate(row, 1)} for row in rows],
    }
