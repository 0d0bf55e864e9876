"""Documents' original bytes."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from obstore.store import LocalStore

from citewell.errors import NotFoundError


class Blobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store = LocalStore(folder, mkdir=True)

    def put(self, name: str, data: bytes) -> None:
        """Returns once the bytes would survive a power cut."""
        self._store.put(name, data, use_multipart=False)
        for path in self._folder / name, self._folder:
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def get(self, name: str) -> bytes:
        try:
            return bytes(self._store.get(name).bytes())
        except FileNotFoundError:
            raise NotFoundError("The document's file is missing. Upload it again.") from None

    def delete(self, *names: str) -> None:
        for name in names:
            self._store.delete(name)

    def names(self, written_before: datetime) -> Iterator[str]:
        for batch in self._store.list():
            yield from (blob["path"] for blob in batch if blob["last_modified"] < written_before)
