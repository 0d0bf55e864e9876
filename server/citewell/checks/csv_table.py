"""Reads a CSV file of questions, as spreadsheets and people save one."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from citewell.conversations import spreadsheet
from citewell.errors import AlreadyExistsError, InvalidArgumentError, NotFoundError, TooLargeError
from citewell.parsing import csv
from citewell.parsing.characters import clean

MAX_FILE_BYTES = 10 * 1024 * 1024

_MAX_TITLE_ROWS = 10
_QUESTION = {"question", "questions"}
_NOTE_COLUMNS = {"note", "notes", "comment", "comments", "remark", "remarks"}
_YES_OR_NO = {
    **dict.fromkeys(["yes", "y", "true", "1", "x"], True),
    **dict.fromkeys(["no", "n", "false", "0", ""], False),
}


def header_of(names: Sequence[str]) -> str:
    return f"{spreadsheet.BYTE_ORDER_MARK}{','.join(names)}\r\n"


def rows_of(data: bytes, names: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's number, and its cell in each of the named columns."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"The file is too large. It may have {MAX_FILE_BYTES >> 20} MB.")
    rows = _filled_rows(data)
    columns = _columns(_header(rows), names)
    for number, cells in rows:
        if not cells.keys() <= columns.keys():
            raise InvalidArgumentError(
                f"Row {number:,}: It has a cell in a column with no name. Put quotation marks "
                "around a text that holds the separator."
            )
        given = {name: cells.get(index, "") for index, name in columns.items()}
        yield number, {name: given.get(name, "") for name in names}


@contextmanager
def in_row(number: int) -> Iterator[None]:
    """Adds the row's number to what is wrong with it."""
    try:
        yield
    except (InvalidArgumentError, NotFoundError, AlreadyExistsError) as error:
        raise InvalidArgumentError(f"Row {number:,}: {error}") from None


def is_yes(cells: Mapping[str, str], name: str) -> bool:
    if (value := _YES_OR_NO.get(cells[name].lower())) is None:
        raise InvalidArgumentError(f"The column “{name}” must be yes, no or empty.")
    return value


def yes_or_no(value: bool) -> str:
    # Not "true", which a spreadsheet saves again in its own language.
    return "yes" if value else "no"


def _filled_rows(data: bytes) -> Iterator[tuple[int, dict[int, str]]]:
    for number, cells in enumerate(csv.rows(data, _separator), 1):
        texts = {
            column: spreadsheet.as_typed(clean(cell).strip()) for column, cell in cells.items()
        }
        filled = {column: text for column, text in texts.items() if text}
        if filled and filled != {0: "```"}:  # The fence around CSV that was copied from a chat.
            yield number, filled


def _separator(text: str) -> str:
    """Detects the separator from the header, since questions may hold any. NUL means none."""
    for line in re.split(r"[\r\n]+", f"{text.lstrip()}\n", maxsplit=_MAX_TITLE_ROWS + 1)[:-1]:
        for sign in "\0", *csv.SEPARATORS:
            if _QUESTION & {cell.strip().strip('"').strip().lower() for cell in line.split(sign)}:
                return sign
    return "\0"


def _header(rows: Iterator[tuple[int, dict[int, str]]]) -> dict[int, str]:
    """Finds the header row. It skips a title, but not questions that were sorted above it."""
    for _, cells in islice(rows, _MAX_TITLE_ROWS + 1):
        if any(cell.lower() in _QUESTION for cell in cells.values()):
            return cells
        if any(cell.endswith(("?", "？", "؟")) for cell in cells.values()):
            break
    return {}


def _columns(header: Mapping[int, str], names: Sequence[str]) -> dict[int, str]:
    columns = {index: re.sub(r"[\s-]+", "_", name.lower()) for index, name in header.items()}
    columns = {index: "question" if name in _QUESTION else name for index, name in columns.items()}
    expected = f"The first row names the columns: “{', '.join(names)}, notes”."
    if "question" not in columns.values():
        raise InvalidArgumentError(f"The file has no column named question. {expected}")
    for name, count in Counter(columns.values()).items():
        # Passing over a misspelt column would lose what it holds without a word.
        if name not in (*names, *_NOTE_COLUMNS):
            raise InvalidArgumentError(f"There is no column {name[:100]!r}. {expected}")
        if count > 1:
            raise InvalidArgumentError(f"The file has {count} columns named {name}.")
    return columns
