"""The reader's process: a file on standard input, a document or a refusal on standard output."""

import contextlib
import dataclasses
import importlib
import json
import resource
import sys

from citewell.errors import CitewellError, TooLargeError
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.document import Format, ParsedDocument


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Refused on macOS, and wherever a lower limit is already in force.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_MEMORY_BYTES, limits.MAX_MEMORY_BYTES))
    sys.setrecursionlimit(limits.MAX_HTML_DEPTH * 10)


def _read(format: Format) -> ParsedDocument:
    reader = importlib.import_module(f"citewell.ingest.parsers.{format.name.lower()}")
    try:
        document: ParsedDocument = reader.read(sys.stdin.buffer.read())
    except (MemoryError, RecursionError):
        raise TooLargeError(
            f"Reading the file needs more than {limits.MAX_MEMORY_BYTES // 1024**3} GiB of memory, "
            "or it is nested too deeply. Split it into smaller files."
        ) from None
    limits.check_text_length(sum(len(page.markdown) for page in document.pages))
    return document


def main() -> None:
    _limit_resources()
    try:
        reply = dataclasses.asdict(_read(Format[sys.argv[1]]))
    except CitewellError as error:
        reply = {"reason": error.reason, "message": str(error)}
    sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
