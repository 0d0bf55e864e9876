"""Finds tables among a page's spans, from how they line up."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from statistics import median, mode

from citewell.ingest.parsers.pdf.spans import Span

_Cell = list[Span]
_Row = list[_Cell]

# More lines than this beside one another are columns of prose, not a wrapped cell.
_MAX_CELL_LINES = 8
_MAX_HEADER_LINES = 3
_MAX_ROW_GAP_EMS = 3.5
_SHORT_CELL_CHARACTERS = 22


@dataclass
class Table:
    """Each cell holds its lines."""

    rows: list[list[list[str]]]


def lines_and_tables(spans: list[Span]) -> Iterator[Span | Table]:
    rows = _rows(_by_position_if_tabular(spans))
    start = 0
    while start < len(rows):
        end = _run_end(rows, start)
        if table := _table(rows[start:end]):
            yield table
        else:
            for row in rows[start:end]:
                yield from _lines(row)
        start = end


def _by_position_if_tabular(spans: list[Span]) -> list[Span]:
    """Reports often draw a table column by column, so a page that is one is read by position."""
    lines: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: -span.y):
        if lines and lines[-1][0].shares_line(span):
            lines[-1].append(span)
        else:
            lines.append([span])
    cells = [len(span.text) for line in lines if len(line) > 2 for span in line]
    if len(cells) < max(9, len(spans) * 0.7) or median(cells) > _SHORT_CELL_CHARACTERS:
        return spans
    return [span for line in lines for span in sorted(line, key=lambda span: span.left)]


def _rows(spans: list[Span]) -> list[_Row]:
    rows: list[_Row] = []
    for span in spans:
        index = _row_beside(rows, span)
        if index is None:
            rows.append([[span]])
        else:
            rows[index][-1] += [row[0][0] for row in rows[index + 1 :]]
            rows[index].append([span])
            del rows[index + 1 :]
    return rows


def _row_beside(rows: list[_Row], span: Span) -> int | None:
    """The row that the span continues, once its last cell has run over a few more lines."""
    for index in reversed(range(max(0, len(rows) - _MAX_CELL_LINES), len(rows))):
        last = rows[index][-1][0]
        if last.shares_line(span) and last.left < span.left:
            return index
        if len(rows[index]) > 1 or last.right > span.left or last.y > span.y:
            break
    return None


def _run_end(rows: list[_Row], start: int) -> int:
    if len(rows[start]) == 1:
        return start + 1
    for end in range(start + 1, len(rows)):
        first = rows[end][0][0]
        gap = min(cell[-1].y for cell in rows[end - 1]) - first.y
        wraps = first.left > rows[start][0][0].right and gap < first.size * 1.6
        if not 0 < gap < first.size * _MAX_ROW_GAP_EMS or (len(rows[end]) == 1 and not wraps):
            return end
        # Bold cells below plain ones, in other columns, head another table.
        is_header = _is_bold(rows[end]) and not _is_bold(rows[end - 1])
        if is_header and gap > first.size * 1.6 and len(rows[end]) > len(rows[end - 1]):
            return end
    return len(rows)


def _is_bold(row: _Row) -> bool:
    return all(cell[0].bold for cell in row)


def _table(rows: list[_Row]) -> Table | None:
    widths = [len(row) for row in rows if len(row) > 1]
    if len(widths) < 2:
        return None
    width = max(mode(widths), sorted(widths)[len(widths) * 3 // 4])
    full = [row for row in rows if len(row) == width]
    columns = [
        (median(row[n][0].left for row in full), median(row[n][0].right for row in full))
        for n in range(width)
    ]
    # Justified prose has wide gaps too, but they do not line up.
    crossings = sum(
        row[n][0].right > columns[n + 1][0] or row[n + 1][0].left < columns[n][1]
        for row in full
        for n in range(width - 1)
    )
    if crossings > len(full) * (width - 1) / 4:
        return None
    grid: list[list[list[str]]] = []
    header_lines = _header_lines(rows)
    edges = _left_edges(full)
    for index, row in enumerate(rows):
        if len(row) > 1 and not 0 < index < header_lines:
            grid.append([[] for _ in columns])
        if len(row) < width:
            row = [part for cell in row for part in _parted(cell, edges)]
        for position, cell in enumerate(row):
            column = position if len(row) == width else _column_of(cell[0], columns)
            grid[-1][column] += [span.text for span in cell]
    return Table(grid)


def _header_lines(rows: list[_Row]) -> int:
    """Headings that wrap are a few bold lines above rows that are not bold."""
    count = sum(1 for _ in takewhile(_is_bold, rows))
    return count if count <= _MAX_HEADER_LINES and count < len(rows) else 1


def _left_edges(rows: list[_Row]) -> list[float]:
    """Where the columns start in which most cells start at the same place."""
    edges = []
    for cells in zip(*rows, strict=True):
        edge = median(cell[0].left for cell in cells)
        if sum(abs(cell[0].left - edge) < 1 for cell in cells) > max(2, len(cells) / 2):
            edges.append(edge)
    return edges


def _parted(cell: _Cell, edges: list[float]) -> list[_Cell]:
    """Text that fills its cell comes as close to the next cell as one word to another."""
    parts = cell[:1]
    for edge in edges:
        parts[-1:] = parts[-1].split_at(edge)
    return [[parts[0], *cell[1:]], *([part] for part in parts[1:])]


def _column_of(span: Span, columns: list[tuple[float, float]]) -> int:
    distances = [
        min(
            abs(span.left - left),
            abs(span.right - right),
            abs(span.left + span.right - left - right) / 2,
        )
        for left, right in columns
    ]
    return distances.index(min(distances))


def _lines(row: _Row) -> list[Span]:
    spans = [span for cell in row for span in cell]
    if len(spans) > len(row):
        return spans
    return [
        dataclasses.replace(
            max(spans, key=lambda span: len(span.text)),
            text=" ".join(span.text for span in spans),
            left=spans[0].left,
            right=spans[-1].right,
            bold=all(span.bold for span in spans),
        )
    ]
