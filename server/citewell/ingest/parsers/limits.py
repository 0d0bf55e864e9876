"""What one file may cost. Each limit is far above real use, and is listed in docs/documents.md."""

from citewell.errors import TooLargeError

MAX_SECONDS = 120
MAX_VISITORS_SECONDS = 20
MAX_DRAWING_SECONDS = 15
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_TEXT_CHARACTERS = 30_000_000
MAX_LINES = 2_000_000
MAX_TITLE_CHARACTERS = 500
MAX_PDF_PAGES = 5_000
MAX_ZIP_ENTRIES = 10_000
MAX_ZIP_BYTES = 200 * 1024**2
MAX_HTML_DEPTH = 1_000
MAX_TABLE_CELLS = 2_000_000
MAX_SHEET_ROWS = 100_000
MAX_SHEET_COLUMNS = 1_000


def check_line_count(text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise TooLargeError(f"The text has more than {MAX_LINES:,} lines. Split it into parts.")


def check_row_count(rows: int) -> None:
    if rows > MAX_SHEET_ROWS:
        raise TooLargeError(
            f"A sheet has more than {MAX_SHEET_ROWS:,} rows. Split it into smaller files."
        )


def check_cell_count(cells: int) -> None:
    if cells > MAX_TABLE_CELLS:
        raise TooLargeError(
            f"The file has more than {MAX_TABLE_CELLS:,} cells. Split it into smaller files."
        )


def check_text_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise TooLargeError(
            f"The file holds more than {MAX_TEXT_CHARACTERS:,} characters of text. "
            "Split it into smaller files."
        )
