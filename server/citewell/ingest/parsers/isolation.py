"""Runs a reader in a child process, where a crash, a hang or a leak costs one document."""

import json
import logging
import subprocess
import sys

from citewell.errors import (
    EmptyDocumentError,
    TooLargeError,
    UnreadableFileError,
    UnsupportedFormatError,
)
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.document import Format, Page, ParsedDocument
from citewell.tether import tethered

logger = logging.getLogger(__name__)

# -P keeps files in the working directory from being imported.
_COMMAND = (sys.executable, "-P", "-m", "citewell.ingest.parsers.child")
_REFUSALS = {
    error.reason: error
    for error in (EmptyDocumentError, TooLargeError, UnreadableFileError, UnsupportedFormatError)
}


def read_in_child(data: bytes, format: Format) -> ParsedDocument:
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with tethered([*_COMMAND, format.name], **pipes) as child:
        try:
            output, complaints = child.communicate(data, timeout=limits.MAX_SECONDS)
        except subprocess.TimeoutExpired:
            raise TooLargeError(
                f"Reading the file took more than {limits.MAX_SECONDS} seconds. "
                "Split it into smaller files."
            ) from None
    if child.returncode != 0:
        detail = complaints[-2000:].decode(errors="replace")
        logger.warning("The %s reader ended with %d: %s", format.name, child.returncode, detail)
        raise UnreadableFileError(
            f"The {format.name} file could not be read and may be corrupt. Export it again."
        )
    reply = json.loads(output)
    if "reason" in reply:
        raise _REFUSALS[reply["reason"]](reply["message"])
    pages = [Page(**page) for page in reply["pages"]]
    return ParsedDocument(reply["title"], pages, tuple(reply["warnings"]))
