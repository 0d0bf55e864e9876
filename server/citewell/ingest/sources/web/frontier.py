"""The addresses that a sync has met, on disk, so that its memory does not grow with the site."""

import sqlite3
from collections.abc import Iterable, Iterator
from enum import IntEnum

MAX_ADDRESSES = 1_000_000


class Visit(IntEnum):
    WAITING = 0
    BEGUN = 1
    INDEXED = 2
    LEFT_OUT = 3
    FAILED = 4


class Frontier:
    def __init__(self) -> None:
        self.overflowed = False
        self._size = 0
        self._database = sqlite3.connect("")  # A temporary file, gone once it is closed.
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            CREATE TABLE address (url TEXT UNIQUE, lastmod TEXT, visit INT DEFAULT 0, digest TEXT);
            CREATE INDEX by_digest ON address (digest) WHERE digest IS NOT NULL;
            """
        )

    def close(self) -> None:
        self._database.close()

    def add(self, urls: Iterable[str], lastmod: str = "") -> None:
        if self._size >= MAX_ADDRESSES:
            self.overflowed = True
            return
        insert = "INSERT OR IGNORE INTO address (url, lastmod) VALUES (?, ?)"
        self._size += self._database.executemany(insert, ((url, lastmod) for url in urls)).rowcount

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Each waiting address and its `lastmod`, oldest first, also those added meanwhile."""
        following = "SELECT rowid, url, lastmod FROM address WHERE rowid > ? AND visit = 0 LIMIT 1"
        position = 0
        while row := self._database.execute(following, (position,)).fetchone():
            position, url, lastmod = row
            yield url, lastmod

    def visit_of(self, url: str) -> Visit:
        row = self._database.execute("SELECT visit FROM address WHERE url = ?", (url,)).fetchone()
        return Visit(row[0]) if row else Visit.WAITING

    def mark(self, url: str, visit: Visit, digest: str | None = None) -> None:
        self._database.execute(
            "INSERT INTO address VALUES (:url, '', :visit, :digest) "
            "ON CONFLICT DO UPDATE SET visit = :visit, digest = :digest",
            {"url": url, "visit": visit.value, "digest": digest},
        )

    def url_with(self, digest: str) -> str:
        """The indexed page that has this content, if there is one."""
        row = self._database.execute("SELECT url FROM address WHERE digest = ?", (digest,))
        return str((row.fetchone() or [""])[0])
