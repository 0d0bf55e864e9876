"""The folder that holds all of an instance's state, and the lock that gives it to one server."""

import base64
import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cryptography.fernet import Fernet
from filelock import FileLock, Timeout

from citewell.errors import StartupError


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / "citewell.sqlite"

    @property
    def files(self) -> Path:
        return self.root / "files"

    @property
    def vectors(self) -> Path:
        return self.root / "vectors"

    def cipher(self) -> Fernet:
        """Seals the keys to other services that the database holds."""
        key = hashlib.sha256(self.secret("sealing").encode()).digest()
        return Fernet(base64.urlsafe_b64encode(key))

    def secret(self, name: str) -> str:
        """Made on first use and kept outside the database, so a copy of that reveals none."""
        path = self.root / "secrets" / name
        if not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                draft.write(secrets.token_urlsafe(32))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        return path.read_text().strip()


@contextmanager
def claim_data_folder(root: Path) -> Iterator[DataFolder]:
    """The kernel drops the lock however the process ends, so a crash leaves none behind."""
    root = root.expanduser().absolute()
    lock = FileLock(root / "lock", thread_local=False)
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
        lock.acquire(blocking=False)
    except Timeout:
        raise StartupError(
            f"Another Citewell server is using {root}. Stop it, or pick another folder with "
            "--data-dir."
        ) from None
    except OSError as error:
        raise StartupError(
            f"Cannot write to the data folder {root}: {error.strerror}. Fix its permissions, or "
            "pick another folder with --data-dir."
        ) from None
    try:
        yield DataFolder(root)
    finally:
        lock.release()
