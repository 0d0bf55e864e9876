"""Reads Word documents, by way of HTML."""

import io
import re
import zipfile
import zlib
from typing import Any
from xml.parsers.expat import ExpatError

import mammoth

from citewell.errors import UnreadableFileError
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.html import parse_tree
from citewell.ingest.parsers.html.rendering import render

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Citewell Code'] => pre:separator('\\n')
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name^='toc '] => !
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
"""
_CODE_STYLE = re.compile(r"\bcode\b|sourcecode|codeblock|preformatted|verbatim", re.IGNORECASE)
_CODE_FONT = re.compile(r"consolas|courier|menlo|monaco|\bmono\b|\bcode\b", re.IGNORECASE)


def read(data: bytes) -> ParsedDocument:
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(_image_attributes),
            transform_document=mammoth.transforms.paragraph(_mark_code),
        ).value
    except (zipfile.BadZipFile, zlib.error, ExpatError, KeyError, OSError) as error:
        raise UnreadableFileError(
            "The DOCX is corrupt. Open it in a word processor and save it again."
        ) from error
    root = parse_tree(html)
    # Word's own links lead back from each footnote, and a heading in a cell is only large type.
    for link in root.xpath("//a[starts-with(@href, '#') and contains(@href, 'note-ref-')]"):
        link.clear(keep_tail=True)
    for cell in root.iter("td"):
        for heading in cell.iter("h1", "h2"):
            heading.tag = "p"
    return ParsedDocument("", [Page(render(root))])


def _image_attributes(image: Any) -> dict[str, str]:
    """Keeps a description that the author wrote, but not one that Word guessed."""
    guessed = re.search("automatically generated|AI-generated content", image.alt_text or "")
    return {"alt": ""} if guessed else {}


def _mark_code(paragraph: Any) -> Any:
    runs = mammoth.transforms.get_descendants_of_type(paragraph, mammoth.documents.Run)
    fonts = [run.font or "" for run in runs if run.children]
    in_code_font = fonts and not paragraph.numbering and all(map(_CODE_FONT.search, fonts))
    if _CODE_STYLE.search(paragraph.style_name or "") or in_code_font:
        return paragraph.copy(style_name="Citewell Code")
    return paragraph
