"""Sends a document's file, with headers that stop it from running scripts on Citewell's origin."""

import asyncio
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from urllib.parse import quote

from google.api.httpbody_pb2 import HttpBody
from sqlmodel import Session

from citewell.ingest.documents import Documents
from citewell.parsing.document import FileFormat
from citewell.rpc.calls import Context
from citewell.store.database import Database
from citewell.store.tables import Document


async def send_file(
    database: Database, documents: Documents, context: Context, find: Callable[[Session], Document]
) -> HttpBody:
    def read() -> tuple[Document, bytes]:
        with database.read() as session:
            document = find(session)
        return document, documents.file_of(document)

    document, data = await asyncio.to_thread(read)
    name = quote(PurePosixPath(document.file_name).name or f"{document.title[:100]}.md", safe="")
    # A PDF opens in the browser, at the cited page. Its viewer does not work in a sandbox.
    is_shown = document.content_type == FileFormat.PDF
    disposition = f"{'inline' if is_shown else 'attachment'}; filename*=UTF-8''{name}"
    headers = [("content-disposition", disposition), ("x-robots-tag", "noindex")]
    if not is_shown:
        headers.append(("content-security-policy", "sandbox; default-src 'none'"))
    await context.send_initial_metadata(tuple(headers))
    return HttpBody(content_type=document.content_type, data=data)


async def csv_download(context: Context, file_name: str, rows: Iterable[str]) -> list[HttpBody]:
    """Sends the headers of a CSV download, and returns its parts."""
    disposition = f"attachment; filename={file_name}"
    await context.send_initial_metadata((("content-disposition", disposition),))
    return [HttpBody(content_type="text/csv; charset=utf-8", data=row.encode()) for row in rows]
