"""Reads a Jupyter notebook as it is published: its prose, its code and what the code printed."""

import re
from collections.abc import Iterator
from typing import Any

import nbformat

from citewell.errors import UnreadableFileError
from citewell.parsing.characters import clean, decode
from citewell.parsing.dialects.front_matter import field, text_of, why_unpublished
from citewell.parsing.document import ParsedDocument, ParsedPage
from citewell.parsing.drafts import notebook_fields, refuse_draft
from citewell.parsing.markup import to_markdown
from citewell.parsing.omissions import Omissions
from citewell.parsing.rst import reader as rst
from citewell.parsing.text import embedded_markdown
from citewell.text.markdown.writing import write_code

MAX_OUTPUT_CHARACTERS = 4_000

# Jupyter Book's `hide-cell`, `hide-input` and `hide-output` only collapse, so those stay.
_REMOVING_TAGS = {
    "cell": {"remove-cell", "remove_cell", "hide_cell", "hidden", "hide", "remove", "private"},
    "input": {"remove-input", "remove_input", "hide_input", "remove_code", "hide_code"},
    "output": {"remove-output", "remove_output", "hide_output"},
}
# Quarto and nbdev give a cell's options in its first lines.
_OPTION_LINES = re.compile(r"(?>(?:(?:#|//|--) ?\|.*+(?:\n|$))*)")
_REMOVING_OPTIONS = {
    "cell": re.compile(r"\| *+(?:include: *+false|hide *+$)", re.I | re.M),
    "input": re.compile(r"\| *+(?:echo: *+false|hide_input)", re.I),
    "output": re.compile(r"\| *+(?:output: *+false|hide_output)", re.I),
}
_OBJECT_NAME = re.compile(r"\[?<[A-Za-z][^\n]*>\]?")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{200,}+=*+")
_SHORTENED = (
    f"Only the first {MAX_OUTPUT_CHARACTERS:,} characters of output were kept in cells {{}}."
)


def read(data: bytes) -> ParsedDocument:
    try:
        # `nbformat.reads` would also check the whole schema, which many real notebooks fail.
        notebook = nbformat.convert(nbformat.reader.reads(decode(data)), 4)  # type: ignore[no-untyped-call]
        return _read_notebook(notebook)
    except nbformat.reader.NotJSONError:
        raise _unreadable("it is not valid JSON") from None
    except (nbformat.ValidationError, AttributeError, LookupError, TypeError, ValueError):
        raise _unreadable("its version or its cells are not as Jupyter writes them") from None


def _unreadable(cause: str) -> UnreadableFileError:
    return UnreadableFileError(f"The notebook cannot be read: {cause}. Save it again in Jupyter.")


def _read_notebook(notebook: Any) -> ParsedDocument:
    fields = notebook_fields(notebook)
    refuse_draft(why_unpublished(fields))
    metadata, omissions = notebook.metadata, Omissions()
    language = str(metadata.get("language_info", {}).get("name", ""))
    language = language if re.fullmatch(r"[\w+#-]+", language) else ""
    parts: list[str] = []
    for number, cell in enumerate(notebook.cells, 1):
        source = clean(cell.get("source", ""))
        if _is_removed("cell", cell):
            continue
        if cell.cell_type != "code":
            parts.append("" if _is_removed("input", cell) else _prose(cell, source, omissions))
            continue
        code = source.removeprefix(_options(cell)).strip("\n")
        if code.strip() and not _is_removed("input", cell):
            parts.append(write_code(language, _BASE64.sub("…", code)))
        if not _is_removed("output", cell):
            parts += _outputs(cell, number, omissions)
    markdown = clean("\n\n".join(filter(None, parts)))
    title = clean(text_of(field(fields, "title")))
    return ParsedDocument(title, [ParsedPage(markdown)], omissions.warnings())


def _options(cell: Any) -> str:
    options = _OPTION_LINES.match(clean(cell.get("source", "")))
    return options[0] if options and cell.cell_type == "code" else ""


def _is_removed(part: str, cell: Any) -> bool:
    metadata = cell.get("metadata", {})
    return bool(
        _REMOVING_TAGS[part].intersection(metadata.get("tags", ()))
        or _REMOVING_OPTIONS[part].search(_options(cell))
        or (part == "cell" and metadata.get("nbsphinx") == "hidden")
    )


def _prose(cell: Any, source: str, omissions: Omissions) -> str:
    """Returns a text cell as Markdown. A raw cell counts only if its format is published."""
    metadata = cell.get("metadata", {})
    format = metadata.get("raw_mimetype", metadata.get("format"))
    if cell.cell_type == "markdown" or format == "text/markdown":
        return embedded_markdown(source, omissions)
    if format in ("text/restructuredtext", "text/x-rst"):
        document = rst.read_source(source)
        omissions.extend(document.warnings)
        return document.pages[0].markdown
    return to_markdown(source) if format == "text/html" else ""


def _outputs(cell: Any, number: int, omissions: Omissions) -> Iterator[str]:
    room = MAX_OUTPUT_CHARACTERS
    for output in cell.get("outputs", ()):
        text, is_markdown = _output_text(output, omissions)
        text = _BASE64.sub("…", clean(text)).strip("\n").rstrip()
        if is_cut := len(text) > room:
            omissions.add(_SHORTENED, str(number))
            text = text[:room].rpartition("\n")[0] or text[:room].rpartition(" ")[0]
        if text:
            yield embedded_markdown(text, omissions) if is_markdown else write_code("text", text)
        if is_cut:
            return
        room -= len(text)


def _output_text(output: Any, omissions: Omissions) -> tuple[str, bool]:
    """Returns the richest text form, and whether it is Markdown. Logs and pictures give none."""
    if output.output_type == "stream":
        return (output.text if output.get("name") != "stderr" else ""), False
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}", False
    forms = output.get("data", {})
    if "text/markdown" in forms:
        return embedded_markdown(forms["text/markdown"], omissions), True
    if "text/html" in forms:
        return to_markdown(forms["text/html"]), True
    plain = forms.get("text/latex") or forms.get("text/plain", "")
    is_drawn = any(form.startswith(("image/", "application/vnd")) for form in forms)
    is_placeholder = _OBJECT_NAME.fullmatch(plain) and re.search(
        " at 0x|Figure|IPython|Axes", plain
    )
    return ("" if is_drawn or is_placeholder else plain), False
