import io

import docx
import pytest

from citewell.errors import EmptyDocumentError
from citewell.ingest.chunking import chunk_document
from citewell.ingest.parsers import Format, parse
from tests.support.files import docx_bytes

HEADER = "| Plan | Price |\n| --- | --- |\n"


def test_order_is_kept():
    data = docx_bytes("# Plans", "Before.", [["Plan", "Price"], ["Pro", "$49"]], "After.")
    document = parse(data, Format.DOCX)
    assert document.title == "Plans"
    assert document.pages[0].markdown == f"# Plans\n\nBefore.\n\n{HEADER}| Pro | $49 |\n\nAfter."


def test_every_chunk_of_a_long_table_has_its_header():
    rows = [[f"Plan{number}", f"${number}"] for number in range(100)]
    document = parse(docx_bytes([["Plan", "Price"], *rows]), Format.DOCX)
    chunks = chunk_document(document, "Plans", lambda text: len(text.split()), 50)
    assert len(chunks) > 3
    assert all(chunk.content.startswith(HEADER) for chunk in chunks)
    lines = [line for chunk in chunks for line in chunk.content.split("\n")[2:]]
    assert lines == [f"| {plan} | {price} |" for plan, price in rows]


def test_lists_and_code_are_kept():
    source = docx.Document()
    for step in ("Open", "Close"):
        source.add_paragraph(step, style="List Number")
    for line in ("if ready:", "    go()"):
        source.add_paragraph().add_run(line).font.name = "Consolas"
    source.save(output := io.BytesIO())
    markdown = parse(output.getvalue(), Format.DOCX).pages[0].markdown
    assert markdown == "1. Open\n2. Close\n\n```\nif ready:\n    go()\n```"


def test_document_without_text_fails():
    with pytest.raises(EmptyDocumentError, match="no text"):
        parse(docx_bytes(" "), Format.DOCX)
