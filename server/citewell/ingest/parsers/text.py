"""Reads plain text and Markdown."""

import re
import string
import unicodedata

from citewell.errors import UnsupportedFormatError
from citewell.ingest.markdown.writing import escape
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.document import Page, ParsedDocument

# Ordinary UTF-8 can pass for each of these: one NUL is enough for UTF-16 without a byte order mark.
_LOOKALIKE_ENCODINGS = ("utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le", "utf-7", "hz")

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_INVISIBLE = re.compile("[\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[mK]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?=(?:[ \t]*+(?:#.*+)?\n)*+[\w\"'.-]++ *+[:=])"
    r"(?P<fields>(?:.*+\n){1,2000}?)(?:\1|\.\.\.)[ \t]*+(?:\n|$)"
)
_TITLE_FIELD = re.compile(r"^title *+[:=] *+(?:[>|][-+]?$)?(.*+(?:\n +.*+)*+)", re.I | re.M)
_QUOTED = re.compile(r"""(["'])(.*)\1(?: +#.*)?""")
_EMBEDDED_IMAGE = re.compile(r"!\[([^\[\]]*+)\]\(data:[^()]*+\)")
_TEXT_ITEM = re.compile(r"(?:[-*+•]|([0-9]{1,3}[.)])) +(?![-*+] )(?=\S)")


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    import chardet  # Slow to import, and readers of PDF and DOCX never need it.

    # chardet takes an opening "BMW" for a picture's signature, and colour codes for binary data.
    sample = data.lstrip(string.ascii_letters.encode()).replace(b"\x1b[", b"  ")
    encoding = chardet.detect(
        sample,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=_LOOKALIKE_ENCODINGS,
    )["encoding"]
    if encoding is None:
        raise UnsupportedFormatError(
            "The file holds binary data, not text. If it is text, save it as UTF-8."
        )
    return encoding


def clean(text: str) -> str:
    """Removes what databases refuse, and what keeps a word from being found as it is typed."""
    text = _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))
    text = _CONTROL.sub(" ", _LINE_END.sub("\n", text))
    return _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)


def read_markdown(text: str) -> ParsedDocument:
    markdown, title = clean(text), ""
    limits.check_line_count(markdown)
    if front_matter := _FRONT_MATTER.match(markdown):
        markdown, title = markdown[front_matter.end() :], _title(front_matter["fields"])
    return ParsedDocument(title, [Page(_EMBEDDED_IMAGE.sub(r"\1", markdown))])


def read_text(text: str) -> ParsedDocument:
    text = clean(text)
    limits.check_line_count(text)
    lines = [_text_line(line.strip()) for line in text.split("\n")]
    return ParsedDocument("", [Page("\n".join(lines))])


def _text_line(line: str) -> str:
    """Bullets and numbers mean in Markdown what they meant in the text. Nothing else does."""
    if item := _TEXT_ITEM.match(line):
        return f"{item[1] or '-'} {escape(line[item.end() :])}"
    return line and escape(line)


def _title(fields: str) -> str:
    field = _TITLE_FIELD.search(fields)
    value = " ".join(field[1].split()) if field else ""
    if quoted := _QUOTED.fullmatch(value):
        return quoted[2].replace("''", "'") if quoted[1] == "'" else quoted[2].replace('\\"', '"')
    return value.partition(" #")[0]
