"""Collects an upload, which is either the file itself or a multipart form that holds it."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from tempfile import SpooledTemporaryFile

from python_multipart import create_form_parser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File

from citewell.errors import InvalidArgumentError, UnavailableError
from citewell.ingest.submissions import MAX_DOCUMENT_BYTES, Submission, check_size
from citewell.v1.document_pb2 import ReplaceDocumentFileRequest, UploadDocumentRequest

_Part = UploadDocumentRequest | ReplaceDocumentFileRequest

# Room for a form's boundaries, headers and small fields.
_FORM_OVERHEAD = 64 * 1024
_MAX_IN_MEMORY = 64 * 1024


@dataclass(frozen=True)
class ReceivedUpload:
    content_type: str
    body: bytes

    def submission(
        self, file_name: str, title: str = "", url: str = "", *, name_otherwise: str = ""
    ) -> Submission:
        if self._form is None:
            name = file_name or name_otherwise
            return Submission.of_file(self.body, name, self.content_type, title, url)
        file, form = self._form
        return Submission.of_file(
            self.data(),
            file_name or (file.file_name or b"").decode(errors="replace") or name_otherwise,
            file.content_type or "",
            title or form.get(b"title", ""),
            url or form.get(b"url", ""),
        )

    def field(self, name: str) -> str:
        return self._form[1].get(name.encode(), "") if self._form else ""

    def data(self) -> bytes:
        if self._form is None:
            return self.body
        file = self._form[0].file_object
        file.seek(0)
        return file.read()

    @cached_property
    def _form(self) -> tuple[File, dict[bytes | None, str]] | None:
        is_form = self.content_type.lower().startswith("multipart/form-data")
        return _parse_form(self.content_type, self.body) if is_form else None


async def collect(first: _Part, rest: AsyncIterator[_Part]) -> ReceivedUpload:
    """Receives an upload. It is spooled to disk, so that a slow one holds little memory."""
    try:
        with SpooledTemporaryFile(_MAX_IN_MEMORY) as body:
            body.write(first.file.data)
            async for part in rest:
                body.write(part.file.data)
                check_size(body.tell() - _FORM_OVERHEAD, "The file")
            body.seek(0)
            return ReceivedUpload(first.file.content_type, await asyncio.to_thread(body.read))
    except OSError as error:
        raise UnavailableError(f"The server cannot keep the upload: {error.strerror}.") from None


def _parse_form(content_type: str, body: bytes) -> tuple[File, dict[bytes | None, str]]:
    files: list[File] = []
    fields: list[Field] = []
    try:
        parser = create_form_parser(
            {"Content-Type": content_type.encode()},
            fields.append,
            files.append,
            config={"MAX_MEMORY_FILE_SIZE": MAX_DOCUMENT_BYTES + _FORM_OVERHEAD},
        )
        parser.write(body)
        parser.finalize()
    except FormParserError:
        raise InvalidArgumentError(
            "The multipart body is malformed. Check its boundary, and each part's headers."
        ) from None
    if len(files) != 1:
        raise InvalidArgumentError(
            f"The multipart body holds {len(files)} whole files. Send exactly one in each request."
        )
    return files[0], {
        field.field_name: (field.value or b"").decode(errors="replace") for field in fields
    }
