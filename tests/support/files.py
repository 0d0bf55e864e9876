"""Builders of small files for tests."""

import csv
import io
import zipfile

import docx
import openpyxl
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


def xlsx_bytes(sheets: dict[str, list[list]], edit=lambda workbook: None) -> bytes:
    """Each sheet's rows by its name. `edit` may change the workbook before it is saved."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(workbook)
    workbook.save(output := io.BytesIO())
    return output.getvalue()


def csv_bytes(rows: list[list], **dialect) -> bytes:
    csv.writer(output := io.StringIO(), **dialect).writerows(rows)
    return output.getvalue().encode()


def with_part_changed(data: bytes, part: str, change) -> bytes:
    """An Office file whose XML `part` went through `change`, for what its library cannot write."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        for name in dict.fromkeys([*old.namelist(), part]):
            content = old.read(name) if name in old.namelist() else b""
            new.writestr(name, change(content.decode()) if name == part else content)
    return output.getvalue()
