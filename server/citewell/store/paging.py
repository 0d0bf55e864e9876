"""Keyset paging: rows added or deleted between pages make no other row repeat or go missing."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, Protocol, TypeVar

from sqlalchemy import DateTime, Integer, tuple_
from sqlmodel import Session
from sqlmodel.sql.expression import SelectOfScalar

from citewell.errors import InvalidArgumentError

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1_000

Row = TypeVar("Row")


class PageRequest(Protocol):
    page_size: int
    page_token: str


@dataclass(frozen=True)
class ListPage(Generic[Row]):
    items: Sequence[Row]
    next_page_token: str


def paginate(
    session: Session,
    rows: SelectOfScalar[Row],
    request: PageRequest,
    *order: Any,
    descending: bool = False,
) -> ListPage[Row]:
    """Returns one page of rows. The columns in `order` must be unique together."""
    size = _page_size(request)
    if request.page_token:
        values = _decode(request.page_token, [_kind_of(column) for column in order])
        position, last = tuple_(*order), tuple_(*values, types=[one.type for one in order])
        rows = rows.where(position < last if descending else position > last)
    ordering = [column.desc() if descending else column for column in order]
    items = session.exec(rows.order_by(*ordering).limit(size + 1)).all()
    if len(items) <= size:
        return ListPage(items, "")
    token = _encode([getattr(items[size - 1], column.key) for column in order])
    return ListPage(items[:size], token)


def paginate_names(names: Sequence[str], request: PageRequest) -> ListPage[str]:
    """Returns one page of a short list that is not in the database."""
    size = _page_size(request)
    last = str(_decode(request.page_token, [str])[0]) if request.page_token else ""
    rest = sorted(name for name in names if name > last)
    return ListPage(rest[:size], _encode([rest[size - 1]]) if len(rest) > size else "")


def _page_size(request: PageRequest) -> int:
    if request.page_size < 0:
        raise InvalidArgumentError("page_size must not be negative.")
    return min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def _kind_of(column: Any) -> type:
    stored = getattr(column.type, "impl", column.type)
    return int if isinstance(stored, Integer) else datetime if isinstance(stored, DateTime) else str


def _encode(values: list[Any]) -> str:
    text = json.dumps(values, ensure_ascii=False, default=datetime.isoformat)
    return base64.b32encode(text.encode()).decode().replace("=", "_")


def _decode(token: str, kinds: list[type]) -> list[Any]:
    try:
        values = json.loads(base64.b32decode(token.replace("_", "=")))
        if isinstance(values, list):
            return [_position(value, kind) for value, kind in zip(values, kinds, strict=True)]
    except (ValueError, OverflowError, RecursionError):
        pass
    raise InvalidArgumentError("page_token is not one that this list returned.")


def _position(value: object, kind: type) -> object:
    """Returns a token's value as its column takes it. Raises `ValueError` if it cannot be one."""
    if kind is int and type(value) is int and abs(value) < 2**63:
        return value
    if kind is not int and isinstance(value, str) and b"\0" not in value.encode():
        return datetime.fromisoformat(value).astimezone(UTC) if kind is datetime else value
    raise ValueError
