"""Rewrites a DOCX so that mammoth, which passes over some of what Word shows, sees all of it."""

import io
import re
import zipfile
from typing import Any

from lxml import etree

from citewell.ingest.parsers.docx.numbering import Numbering
from citewell.ingest.parsers.docx.styles import Styles, add_child, attribute, integer, value

# A bookmark is the one mark that mammoth carries into HTML. A depth and a label follow this name.
ITEM_MARK = "citewell-item "

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_UNREAD_PARTS = {
    "word/diagrams/data": "SmartArt diagrams",
    "word/charts/chart": "charts",
    "word/embeddings/oleObject": "embedded files",
    "word/afchunk": "inserted documents",
}
_GONE = ("del", "moveFrom", "vanish")
_OFF = ("0", "false", "off")
_MAX_HEADING_CHARACTERS = 160
_MAX_SKIPPED_COLUMNS = 63  # The widest table that Word makes.


def prepared(data: bytes) -> tuple[io.BytesIO, list[str]]:
    """Also names the kinds of content in the file whose text is not read."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as target:
        names = source.namelist()
        styles = Styles(_tree(source, "word/styles.xml"))
        lists = _tree(source, "word/numbering.xml")
        for name in dict.fromkeys(names):
            if _TEXT_PART.fullmatch(name):
                root = _tree(source, name)
                _rewrite(root, styles, Numbering(lists, styles))
                target.writestr(name, etree.tostring(root))
            elif name.endswith((".xml", ".rels")):
                target.writestr(name, source.read(name))
    parts = _UNREAD_PARTS.items()
    return output, [kind for start, kind in parts if any(n.startswith(start) for n in names)]


def _tree(archive: zipfile.ZipFile, name: str) -> Any:
    xml = archive.read(name) if name in archive.namelist() else b"<none/>"
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def _rewrite(root: Any, styles: Styles, numbering: Numbering) -> None:
    _remove_unseen(root)
    _lift_text_boxes(root)
    etree.strip_tags(root, "{*}fldSimple", "{*}dir", "{*}bdo")
    for formula in list(root.iter("{*}oMathPara", "{*}oMath")):
        _flatten_formula(formula)
    for control in list(root.iterfind(".//{*}sdtPr/{*}checkbox")):
        control.getparent().remove(control)  # Its content is the ☐ or ☒ that Word shows.
    for row in root.iter("{*}tr"):
        for _ in range(min(integer(value(row, "trPr/gridBefore")), _MAX_SKIPPED_COLUMNS)):
            add_child(row, "tc", 0)
    for paragraph in root.iter("{*}p"):
        if all(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") is None for mark in _GONE):
            _mark_paragraph(paragraph, styles, numbering)


def _remove_unseen(root: Any) -> None:
    """Tracked deletions and hidden text. mammoth itself joins a deleted paragraph to the next."""
    unseen = [change for change in root.iter("{*}del", "{*}moveFrom") if len(change)]
    for mark in root.iterfind(".//{*}r/{*}rPr/{*}vanish"):
        if attribute(mark, "val") not in _OFF:
            unseen.append(mark.getparent().getparent())
    for element in unseen:
        element.clear()


def _lift_text_boxes(root: Any) -> None:
    """Puts the content of each after its paragraph, whatever kind of shape holds it."""
    for choices in list(root.iter("{*}AlternateContent")):
        copies = [choice for choice in choices if choice.find(".//{*}txbxContent") is not None]
        for copy in copies[1:]:
            copy.clear()
    for box in reversed(list(root.iter("{*}txbxContent"))):
        if (anchor := next(box.iterancestors("{*}p"), None)) is not None:
            for block in reversed(list(box)):
                anchor.addnext(block)


def _flatten_formula(formula: Any) -> None:
    if (paragraph := next(formula.iterancestors("{*}p"), None)) is None:
        return
    text = _formula_text(formula)
    run = add_child(paragraph, "r")
    add_child(run, "t").text = text
    formula.getparent().replace(formula, run)


def _formula_text(element: Any) -> str:
    name = etree.QName(element).localname
    text = (element.text or "") if name == "t" else "".join(map(_formula_text, element))
    if text and name in ("num", "den", "sup", "sub", "d", "rad"):
        sign = {"den": "/", "sup": "^", "sub": "_", "rad": "√"}.get(name, "")
        return sign + (text if text.isalnum() and name != "d" else f"({text})")
    return text


def _mark_paragraph(paragraph: Any, styles: Styles, numbering: Numbering) -> None:
    if item := numbering.next_item(paragraph):
        add_child(paragraph, "bookmarkStart", 0, name=f"{ITEM_MARK}{item.depth} {item.label}")
    # An outline level makes a heading, whatever the style is called.
    level = integer(styles.setting(paragraph, "pPr/outlineLvl"), 9)
    is_short = sum(map(len, paragraph.itertext())) <= _MAX_HEADING_CHARACTERS
    if level < 9 and is_short and styles.name(paragraph) != "Title":
        properties = paragraph.find("{*}pPr")
        add_child(properties, "pStyle", 0, val=f"Heading{min(level + 1, 6)}")
