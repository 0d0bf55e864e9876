"""Caches each model's ONNX export. A child process makes it, so the server never loads torch."""

import hashlib
import json
import re
import shutil
import signal
import threading
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from filelock import FileLock, Timeout

from citewell.errors import ModelUnavailableError
from citewell.models.base import Reporter
from citewell.models.failures import unavailable
from citewell.models.local.child import POLL_SECONDS, run_module
from citewell.models.workers import SHUTTING_DOWN

ModelKind = Literal["embedder", "reranker", "classifier"]
Form = Literal["int8", "int8-reduced", "int8-words", "float32", "torch"]

# Raise this when exports made by earlier code must not be used.
_FORMAT = 3
_EXPORTER = "citewell.models.local.export"
_KILLED = 128 + signal.SIGKILL
_GPU_DEVICES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")
_MAX_ATTEMPTS = 2
_RETRY_SECONDS = 3_600

_CUT_SHORT = "Preparing the model was cut short. Check that 4 GB of memory is free."
_RETRY_ADVICE = "To try again, run `citewell doctor`, or test this server under Model providers."


@dataclass(frozen=True)
class ExportResult:
    """The form in which a model runs on this machine. `problem` explains a slower fallback."""

    form: Form
    problem: str = ""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "verdict.json").read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / "verdict.json").write_text(json.dumps(asdict(self)))


class ExportCache:
    def __init__(
        self, root: Path, report: Reporter, closed: threading.Event, *, prefer_gpu: bool
    ) -> None:
        self._root = root
        self._report = report
        self._closed = closed
        # Only torch can tell whether the device is usable, so the child process decides.
        self._try_gpu = prefer_gpu and any(Path(device).exists() for device in _GPU_DEVICES)

    def holds(self, kind: ModelKind, name: str) -> bool:
        return (self._root / self._folder_name(kind, name)).exists()

    def forget_attempts(self, kind: ModelKind, name: str) -> None:
        _Attempts(self._root / self._folder_name(kind, name)).forget()

    def prepared(self, kind: ModelKind, name: str) -> tuple[Path, ExportResult]:
        folder = self._root / self._folder_name(kind, name)
        try:
            if not folder.exists():
                self._export_once(kind, name, folder)
            return folder, ExportResult.load(folder)
        except (OSError, json.JSONDecodeError) as error:
            raise unavailable(
                f"Cannot keep {name} in {folder}. "
                "Delete that folder if it exists, and check the permissions and free space.",
                error,
            ) from error

    def _folder_name(self, kind: ModelKind, name: str) -> str:
        # int8 arithmetic differs between CPUs, so a check holds only for the one it ran on.
        cpu = np.show_config(mode="dicts")["SIMD Extensions"]
        files = sorted(Path(name).resolve().glob("*"))
        edits = [(str(file), file.stat().st_mtime_ns) for file in files if file.is_file()]
        identity = json.dumps([_FORMAT, kind, name, edits, cpu, self._try_gpu])
        label = re.sub(r"[^\w.-]", "-", Path(name).name)[:80]
        return f"{label}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    def _export_once(self, kind: ModelKind, name: str, folder: Path) -> None:
        from citewell.models.local.download import model_folder

        self._root.mkdir(parents=True, exist_ok=True)
        source = model_folder(name, self._report, self._closed)
        attempts = _Attempts(folder)
        with self._lock(folder):
            if folder.exists():
                return
            attempts.begin()
            try:
                with self._report(f"Preparing {name} for this CPU"):
                    self._export(kind, source, folder)
            except ModelUnavailableError as error:
                if self._closed.is_set():
                    attempts.forget()
                else:
                    attempts.fail(str(error))
                raise
            except KeyboardInterrupt:
                attempts.forget()
                raise
            attempts.forget()

    def _export(self, kind: ModelKind, source: Path, folder: Path) -> None:
        draft = folder.with_name(f"{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            self._run_export(kind, source, draft)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _lock(self, folder: Path) -> AbstractContextManager[object]:
        lock = FileLock(f"{folder}.lock")
        while not self._closed.is_set():
            try:
                return lock.acquire(timeout=POLL_SECONDS)
            except Timeout:
                continue
        raise ModelUnavailableError(SHUTTING_DOWN)

    def _run_export(self, kind: ModelKind, source: Path, draft: Path) -> None:
        # The main thread prepares models only before the server listens, while its owner waits.
        place = (
            "foreground" if threading.current_thread() is threading.main_thread() else "background"
        )
        arguments = kind, source, draft, "gpu" if self._try_gpu else "cpu", place
        log = draft / "export.log"
        with log.open("wb") as output:
            status = run_module(
                _EXPORTER, *arguments, closed=self._closed, stdout=output, stderr=output
            )
        if status == 0:
            return
        last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
        if (refusal := draft / "error.txt").exists():
            raise unavailable(refusal.read_text(), last_words or "not given")
        ending = "was killed" if status == _KILLED else "failed"
        raise unavailable(
            f"Preparing the model in {source} {ending}. "
            "Check that 4 GB of memory is free, or use the torch runtime.",
            last_words or f"status {status}",
        )


@dataclass(frozen=True)
class _AttemptRecord:
    count: int = 0
    began: float = 0
    error: str = _CUT_SHORT


class _Attempts:
    """Counts a model's unfinished exports, so that they are not retried without end.

    An attempt is recorded before it begins, since running out of memory can end the server too.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder.with_name(f"{folder.name}.attempts")

    def begin(self) -> None:
        """Records a new attempt, or raises the last one's error if no retry is due."""
        last = self._read()
        is_too_soon = last.count and time.time() < last.began + _RETRY_SECONDS
        if last.count >= _MAX_ATTEMPTS or is_too_soon:
            raise ModelUnavailableError(f"{last.error} {_RETRY_ADVICE}")
        self._write(_AttemptRecord(last.count + 1, time.time()))

    def fail(self, error: str) -> None:
        last = self._read()
        self._write(_AttemptRecord(last.count, last.began, error))

    def forget(self) -> None:
        with suppress(OSError):  # A cache that cannot be written fails the export, which says so.
            self._file.unlink()

    def _read(self) -> _AttemptRecord:
        try:
            return _AttemptRecord(**json.loads(self._file.read_bytes()))
        except (FileNotFoundError, ValueError):
            return _AttemptRecord()

    def _write(self, record: _AttemptRecord) -> None:
        self._file.write_text(json.dumps(asdict(record)))
