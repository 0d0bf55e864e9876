"""Brings a project up to date with files: uploads what is new or changed, and waits for it."""

import asyncio
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from rich.progress import Progress

from citewell.cli import terminal
from citewell.cli.api import Api, ApiError, Json
from citewell.cli.files import Selection
from citewell.errors import TooLargeError
from citewell.ingest.documents import check_size

_FAILED = "DOCUMENT_STATUS_FAILED"
_FAULTS_OF_THE_FILE = (400, 413, 415)


@dataclass
class Report:
    indexed: int = 0
    unchanged: int = 0
    problems: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


async def ingest(
    api: Api, selection: Selection, *, base_url: str = "", prune_under: str = ""
) -> Report:
    """Deletes the documents whose files have left the folder named `prune_under`."""
    project = await api.project_path()
    earlier = [
        document async for document in api.items(f"{project}/documents") if document["file_name"]
    ]
    intact = {
        _identity(document): document["id"] for document in earlier if document["status"] != _FAILED
    }
    report = Report()
    current: dict[str, str] = {}  # The id of each file's document.
    with terminal.progress_bars() as bars:
        for name, path in bars.track(selection.files.items(), description="Uploading"):
            url = (
                f"{base_url.rstrip('/')}/{quote(name.partition('/')[2] or name)}"
                if base_url
                else ""
            )
            try:
                data = await asyncio.to_thread(_read, path)
                current[name] = (
                    intact.get((name, url, hashlib.sha256(data).hexdigest()))
                    or (
                        await api.call(
                            "POST",
                            f"{project}/documents/upload",
                            params={"file_name": name, "url": url},
                            content=data,
                        )
                    )["id"]
                )
            except (OSError, TooLargeError, ApiError) as error:
                if isinstance(error, ApiError) and error.status not in _FAULTS_OF_THE_FILE:
                    raise
                report.problems[name] = getattr(error, "strerror", None) or str(error)
        await _wait_until_indexed(api, project, bars, len(current))

    async for document in api.items(f"{project}/documents"):
        if current.get(document["file_name"]) == document["id"]:
            _count(report, document, is_new=_identity(document) not in intact)
    # An old version goes only once its replacement answers, so a broken file loses nothing.
    for document in earlier:
        name = document["file_name"]
        replaced = name not in report.problems or document["status"] == _FAILED
        superseded = replaced and current.get(name) != document["id"]
        in_pruned_folder = prune_under and name.startswith(f"{prune_under}/")
        if superseded and (name in selection.files or in_pruned_folder):
            await api.call("DELETE", f"/v1/documents/{document['id']}")
    return report


def print_report(report: Report, selection: Selection) -> None:
    for warning in report.warnings:
        terminal.warn(warning)
    for name, problem in report.problems.items():
        terminal.warn(f"{name} was not indexed. {problem}")
    summary = f"Indexed {terminal.count_of(report.indexed, 'file')}"
    if report.unchanged:
        summary += f"; {report.unchanged:,} unchanged"
    if report.problems:
        summary += f"; {len(report.problems):,} failed"
    if others := selection.passed_over:
        endings = ", ".join(ending for ending, _ in others.most_common(5))
        summary += f"; passed over {others.total():,} in other formats ({endings})"
    terminal.say(f"{summary}.")


def _identity(document: Json) -> tuple[str, str, str]:
    return document["file_name"], document["url"], document["content_digest"]


def _read(path: Path) -> bytes:
    check_size(path.stat().st_size, "The file")
    return path.read_bytes()


def _count(report: Report, document: Json, *, is_new: bool) -> None:
    name = document["file_name"]
    if document["status"] == _FAILED:
        report.problems[name] = document["error"]
    elif is_new:
        report.indexed += 1
        report.warnings += [f"{name}: {warning}" for warning in document["warnings"]]
    else:
        report.unchanged += 1


async def _wait_until_indexed(api: Api, project: str, bars: Progress, total: int) -> None:
    bar = bars.add_task("Indexing", total=total)
    async for name, totals in api.events(
        "GET", f"{project}/ingestion:watch", params={"until_idle": True}
    ):
        if name == "progress":
            bars.update(bar, completed=max(0, total - totals["pending"] - totals["processing"]))
