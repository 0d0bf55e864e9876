"""Reads plain text and Markdown."""

import re

from citewell.ingest.markdown.writing import escape
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.characters import clean
from citewell.ingest.parsers.document import Page, ParsedDocument

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?=(?>(?:[ \t]*+(?:#.*+)?\n)*)[\w\"'.-]++ *+[:=])"
    r"(?P<fields>(?:.*+\n){1,2000}?)(?:\1|\.\.\.)[ \t]*+(?:\n|$)"
)
_TITLE_FIELD = re.compile(r"^title *+[:=] *+(?:[>|][-+]?$)?(.*+(?>(?:\n +.*+)*))", re.I | re.M)
_QUOTED = re.compile(r"""(["'])(.*)\1(?: +#.*)?""")
_EMBEDDED_IMAGE = re.compile(r"!\[([^\[\]]*+)\]\(data:[^()]*+\)")
_TEXT_ITEM = re.compile(r"(?:[-*+•]|([0-9]{1,3}[.)])) +(?![-*+] )(?=\S)")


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
