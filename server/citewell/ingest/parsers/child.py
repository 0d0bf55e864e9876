"""The reader's process. For each file on standard input it sends a result or a refusal, as JSON."""

import base64
import contextlib
import dataclasses
import importlib
import json
import os
import resource
import sys
from multiprocessing.connection import Connection
from typing import Any

from citewell.errors import CitewellError, TooLargeError
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.document import Format, ParsedDocument


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Refused on macOS, and wherever a lower limit is already in force.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_MEMORY_BYTES, limits.MAX_MEMORY_BYTES))
    sys.setrecursionlimit(limits.MAX_HTML_DEPTH * 10)


def _read_file(data: bytes, format: Format) -> ParsedDocument:
    reader = importlib.import_module(f"citewell.ingest.parsers.{format.name.lower()}")
    document: ParsedDocument = reader.read(data)
    limits.check_text_length(sum(len(page.markdown) for page in document.pages))
    return document


def _draw_page(data: bytes, number: int) -> dict[str, Any]:
    from citewell.ingest.parsers.pdf.picture import draw_page

    picture = draw_page(data, number)
    return dataclasses.asdict(picture) | {"data": base64.b64encode(picture.data).decode()}


def _read(data: bytes, format: str, **page: Any) -> dict[str, Any]:
    try:
        if not page:
            return dataclasses.asdict(_read_file(data, Format(format)))
        if format == Format.PDF:
            return _draw_page(data, **page)
        from citewell.ingest.parsers.html.web_page import read_web_page

        return dataclasses.asdict(read_web_page(data, **page))
    except (MemoryError, RecursionError):
        raise TooLargeError(
            f"Reading the file needs more than {limits.MAX_MEMORY_BYTES // 1024**3} GiB of memory, "
            "or it is nested too deeply. Split it into smaller files."
        ) from None


def main() -> None:
    _limit_resources()
    requests, replies = Connection(0, writable=False), Connection(os.dup(1), readable=False)
    os.dup2(2, 1)  # What a library prints must not pass for a reply.
    while True:
        request = json.loads(requests.recv_bytes())
        try:
            reply = _read(requests.recv_bytes(), **request)
        except CitewellError as error:
            reply = {"reason": error.reason, "message": str(error)}
        replies.send_bytes(json.dumps(reply, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
