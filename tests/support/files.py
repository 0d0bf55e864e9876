"""Builders of small files for tests."""

import io

import docx
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas


def pdf_bytes(pages: list[str], *, user_password: str = "", owner_password: str = "") -> bytes:
    """One page for each string, wrapped at the margin. An empty string is a picture-only page."""
    output = io.BytesIO()
    locked = user_password or owner_password
    encryption = StandardEncryption(user_password, owner_password or None) if locked else None
    canvas = Canvas(output, encrypt=encryption, invariant=True)
    for page in pages:
        if not page:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), 128)), 36, 36, 520, 760)
        text = canvas.beginText(72, 770)
        text.setFont("Helvetica", 11, leading=14)
        for paragraph in page.split("\n"):
            for line in simpleSplit(paragraph, "Helvetica", 11, 450) or [""]:
                text.textLine(line)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def docx_bytes(*blocks: str | list[list[str]]) -> bytes:
    """A string is a paragraph, or a heading if it starts with "# ". A list of rows is a table."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(rows=0, cols=len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif block.lstrip("#").startswith(" ") and block.startswith("#"):
            marks, _, text = block.partition(" ")
            document.add_heading(text, level=len(marks))
        else:
            document.add_paragraph(block)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()
