"""Writes a tree of HTML elements as Markdown."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias
from urllib.parse import quote

from citewell.ingest.markdown.blocks import MAX_NESTING
from citewell.ingest.markdown.writing import (
    code_span_marks,
    escape_inline,
    escape_line_starts,
    write_code,
    write_heading,
    write_item,
    write_quote,
    write_table,
)
from citewell.ingest.parsers.characters import clean, superscript
from citewell.ingest.parsers.html.tables import cell_grid, is_layout, number, one_line

Element: TypeAlias = Any  # lxml ships no types.

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = frozenset(
    {"html", "head", "body", "main", "article", "section", "aside", "header", "footer", "nav"}
    | {"div", "p", "pre", "blockquote", "address", "center", "hr", "hgroup", *_HEADINGS}
    | {"details", "summary", "dialog", "figure", "figcaption", "form", "fieldset", "legend"}
    | {"ul", "ol", "li", "dl", "dt", "dd"}
    | {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
)
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*", "s": "~~", "del": "~~"}
_SPACE = re.compile(r"[ \t\n\xa0]+")
_LANGUAGE = re.compile(r"\b(?:language|lang)-([\w+#-]{1,30})")
_TOGGLES = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle")
_OVERLAYS = ("tooltip", "popover", "modal")


def render(root: Element) -> str:
    return clean("\n\n".join(_Renderer(root).blocks(root, 0)))


class _Renderer:
    def __init__(self, root: Element) -> None:
        # Links and custom elements may wrap whole blocks, and are then blocks themselves.
        self._containers: set[Element] = set()
        for element in root.iter(*_BLOCK_TAGS):
            while element is not None and element not in self._containers:
                self._containers.add(element)
                element = element.getparent()
        self._tab_names = _tab_names(root)

    def blocks(self, parent: Element, depth: int) -> list[str]:
        blocks: list[str] = []
        if name := self._tab_names.get(parent.get("id")):
            blocks.append(_label(name))
        run = [_text(parent.text)]
        for child in parent:
            if child in self._containers or _is_toggle(child):
                blocks += _paragraphs(run)
                blocks += self._block(child, depth)
                run = []
            else:
                run.append(self._inline(child))
            run.append(_text(child.tail))
        return blocks + _paragraphs(run)

    def _block(self, element: Element, depth: int) -> list[str]:
        tag = element.tag
        if tag == "pre":
            return _code(element)
        if tag in ("summary", "dt") or _is_toggle(element):
            return [_label(text)] if (text := self._line(element, styled=False)) else []
        if tag in _HEADINGS:
            text = self._line(element, styled=False)
            if any(map(_is_toggle, element)):
                return [_label(text)] if text else []
            return [write_heading(_HEADINGS[tag], text)] if text else []
        if tag == "table" and not is_layout(element):
            return self._table(element, depth)
        if tag in ("ul", "ol") and depth < MAX_NESTING:
            return self._list(element, depth)
        if tag == "blockquote" and depth < MAX_NESTING:
            quoted = "\n\n".join(self.blocks(element, depth + 1))
            return [write_quote(quoted)] if quoted else []
        return self.blocks(element, depth)

    def _list(self, element: Element, depth: int) -> list[str]:
        # Cards and accordions are often marked up as lists, and their headings start sections.
        if next(element.iter(*_HEADINGS, "details"), None) is not None:
            return self.blocks(element, depth)
        items: list[tuple[str, list[str]]] = []
        count = number(element.get("start"), 1)
        for child in element:
            if child.tag == "li":
                count = number(child.get("value"), count)
                marker = f"{count}." if element.tag == "ol" else "-"
                items.append((marker, self.blocks(child, depth + 1)))
                count += 1
            else:
                items = items or [("-", [])]
                items[-1][1].extend(self._block(child, depth + 1))
            items[-1][1].extend(_paragraphs([_text(child.tail)]))
        lines = [write_item(marker, _item_body(blocks)) for marker, blocks in items if blocks]
        return _paragraphs([_text(element.text)]) + (["\n".join(lines)] if lines else [])

    def _table(self, table: Element, depth: int) -> list[str]:
        captions = [
            text for caption in table.findall("caption") for text in self.blocks(caption, depth)
        ]
        rows = cell_grid(table, self._line)
        return [*captions, write_table(rows)] if rows else captions

    def _line(self, element: Element, styled: bool = True) -> str:
        return " ".join(self._contents(element, styled).split())

    def _contents(self, element: Element, styled: bool) -> str:
        parts = [_text(element.text)]
        for child in element:
            parts += [self._inline(child, styled), _text(child.tail)]
        return "".join(parts)

    def _inline(self, element: Element, styled: bool = True) -> str:
        tag = element.tag
        if tag == "br":
            return "\n"
        if tag == "img":
            return f" {_text(element.get('alt'))} " if element.get("alt") else ""
        if tag in ("code", "kbd", "samp", "tt", "pre"):
            return _code_span("".join(_code_text(element)))
        if tag == "table" and not is_layout(element):
            return f" {one_line(element, lambda cell: self._line(cell, styled))} "
        text = self._contents(element, styled and tag not in _EMPHASIS)
        if tag == "sup" and text.isdigit():
            return superscript(text)
        if tag == "li" and element.getnext() is not None:
            return f" {text.strip()}; "  # A list inside a cell has only this to part its items.
        if tag in _BLOCK_TAGS or tag in ("button", "label"):
            return f" {text} "
        if tag in _EMPHASIS and (styled or tag in ("s", "del")):
            return _wrap(text, _EMPHASIS[tag], _EMPHASIS[tag])
        target = element.get("href", "").strip() if tag == "a" and styled else ""
        if target.lower().startswith(("http://", "https://", "mailto:")):
            return _wrap(text, "[", f"]({quote(target, safe='%/:?#@!$&+,;=~')})")
        return text


def _text(text: str | None) -> str:
    return escape_inline(_SPACE.sub(" ", text)) if text else ""


def _paragraphs(run: list[str]) -> list[str]:
    text = "".join(run)
    if not text.strip():
        return []
    lines = "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()
    return [escape_line_starts(part).replace("\n", "  \n") for part in re.split(r"\n\n+", lines)]


def _wrap(text: str, before: str, after: str) -> str:
    inner = " ".join(text.split())
    if not inner:
        return text
    return text[: -len(text.lstrip())] + before + inner + after + text[len(text.rstrip()) :]


def _label(text: str) -> str:
    return f"**{text}**"


def _item_body(blocks: list[str]) -> str:
    """A nested list follows its item directly, which keeps the outer list tight."""
    gaps = ("\n" if block.startswith(("- ", "1. ")) else "\n\n" for block in blocks[1:])
    return blocks[0] + "".join(gap + block for gap, block in zip(gaps, blocks[1:], strict=True))


def _is_toggle(element: Element) -> bool:
    """Whether the element opens a panel, and so holds the question that the panel answers."""
    if element.tag not in ("button", "a") or element.get("role") == "tab":
        return False
    if (element.get("data-toggle") or element.get("data-bs-toggle")) in _OVERLAYS:
        return False
    return any(map(element.get, _TOGGLES)) or "accordion" in element.get("class", "")


def _tab_names(root: Element) -> dict[str, str]:
    """Moves the name of each tab from the strip of tabs to its panel, by the panel's id."""
    panels = root.xpath("//*[@role='tabpanel'][@id]")
    ids = {panel.get("id") for panel in panels}
    labelled = {panel.get("aria-labelledby", "?"): panel.get("id") for panel in panels}
    names: dict[str, str] = {}
    for tab in root.xpath("//*[@role='tab']"):
        panel = tab.get("aria-controls") or labelled.get(tab.get("id"))
        if panel and panel in ids and panel not in names:
            names[panel] = _text("".join(tab.itertext())).strip()
            tab.clear(keep_tail=True)
    return names


def _code(pre: Element) -> list[str]:
    code = "".join(_code_text(pre)).replace("\xa0", " ").strip("\n").rstrip()
    holders = (pre, *pre.findall("code"), pre.getparent())
    language = _LANGUAGE.search(" ".join(holder.get("class", "") for holder in holders))
    return [write_code(language[1] if language else "", code)] if code else []


def _code_text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        text = "" if child.tag == "button" else "".join(_code_text(child))
        ends_line = child.tag in ("br", "div", "p") and not text.endswith("\n")
        yield text + "\n" * ends_line + (child.tail or "")


def _code_span(code: str) -> str:
    return _wrap(code.replace("\n", " "), *code_span_marks(code))
