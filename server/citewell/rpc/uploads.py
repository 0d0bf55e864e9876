"""Collects an upload, which is either the file itself or a multipart form that holds it."""

import io
from collections.abc import AsyncIterator
from dataclasses import dataclass

from python_multipart import create_form_parser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File

from citewell.errors import InvalidArgumentError
from citewell.ingest.documents import MAX_DOCUMENT_BYTES, Submission, check_size
from citewell.v1.document_pb2 import UploadDocumentRequest

# Room for a form's boundaries, headers and small fields.
_FORM_OVERHEAD = 64 * 1024


@dataclass(frozen=True)
class Upload:
    first: UploadDocumentRequest
    body: bytes

    def submission(self) -> Submission:
        first, content_type = self.first, self.first.file.content_type
        if not content_type.lower().startswith("multipart/form-data"):
            return Submission.of_file(
                self.body, first.file_name, content_type, first.title, first.url
            )
        file, form = _parse_form(content_type, self.body)
        file.file_object.seek(0)
        return Submission.of_file(
            file.file_object.read(),
            first.file_name or (file.file_name or b"").decode(errors="replace"),
            file.content_type or "",
            first.title or form.get(b"title", ""),
            first.url or form.get(b"url", ""),
        )


async def collect(
    first: UploadDocumentRequest, rest: AsyncIterator[UploadDocumentRequest]
) -> Upload:
    """Envoy does not cap a streamed body, so the bytes are counted as they come."""
    body = io.BytesIO()
    body.write(first.file.data)
    async for part in rest:
        body.write(part.file.data)
        check_size(body.tell() - _FORM_OVERHEAD, "The file")
    return Upload(first, body.getvalue())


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
    except FormParserError as error:
        raise InvalidArgumentError(f"The multipart body is malformed: {error}") from None
    if len(files) != 1:
        raise InvalidArgumentError(
            f"The multipart body holds {len(files)} whole files. Send exactly one in each request."
        )
    return files[0], {
        field.field_name: (field.value or b"").decode(errors="replace") for field in fields
    }
