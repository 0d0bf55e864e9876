"""Handles the `[1]` citation markers in a reply, which may arrive split across tokens."""

import re

_NUMBERS = r"\d{1,3}(?: ?, ?\d{1,3}){0,9}"
_NUMBERS_OR_RANGES = r"\d{1,3}(?: ?[,–-] ?\d{1,3}){0,9}"
_MARKER = re.compile(rf" ?\[(?P<numbers>{_NUMBERS_OR_RANGES})\](?!\()")
# Brackets right after a name are an index, as in `items[1]`, or markers without their space.
_AFTER_NAME = rf"(?<=[A-Za-z0-9_])(?P<attached>(?:\[{_NUMBERS_OR_RANGES}\]){{1,10}})(?!\()"
_TICKS_OR_MARKER = re.compile(rf"(?P<ticks>`+)|\n|{_AFTER_NAME}|{_MARKER.pattern}")
_NAME = re.compile(r"\w*\Z", re.ASCII)
_LONGEST_NAME = 40
_CLAUSE_END = re.compile(r"[.,;:!?*]{0,3}(?:\n|\Z)|[.,;:!?]\W| \||[。，、；！？]")
_CODE_OR_MARKER = re.compile(rf"(?s)(`+).*?\1|(?<!\\)\[({_NUMBERS})\](?!\()")
# An ending that the next token may yet turn into a marker, a link or a longer run of backticks.
_UNDECIDED = re.compile(
    r"(?:(?<=[A-Za-z0-9_])(?:\[[\d, –-]{0,60}\]?){1,10}(?:[.,;:!?*]{1,3}| )?"
    r"| ?\[[\d, –-]{0,60}\]?|`+| )\Z"
)


class MarkerRenumberer:
    """Numbers passages in order of first use, and drops markers that point at none."""

    def __init__(self, passage_count: int, content: str | None = None) -> None:
        """With the passages' `content`, an index such as `items[1]` is kept as text."""
        self._passage_count = passage_count
        self._content = content
        self._before = ""  # The end of the text that has been passed on.
        self._held = ""
        self._open_ticks = ""  # Inside code, `items[1]` is not a marker.
        self.used: list[int] = []  # The passages' indexes, from 0.

    def feed(self, text: str) -> str:
        text = self._before + self._held + text
        undecided = _UNDECIDED.search(text, len(self._before))
        return self._pass_on(text, undecided.start() if undecided else len(text))

    def finish(self) -> str:
        text = self._before + self._held
        return self._pass_on(text, len(text))

    def _pass_on(self, text: str, cut: int) -> str:
        """Rewrites the new text up to `cut`. What surrounds it is read, but not returned."""
        position = len(self._before)
        pieces: list[str] = []
        for found in _TICKS_OR_MARKER.finditer(text, position):
            if found.end() > cut:
                break
            pieces += text[position : found.start()], self._rewrite(found)
            position = found.end()
        self._before, self._held = text[:cut][-_LONGEST_NAME:], text[cut:]
        return "".join(pieces) + text[position:cut]

    def _rewrite(self, found: re.Match[str]) -> str:
        if ticks := found["ticks"]:
            if self._open_ticks in ("", ticks):
                self._open_ticks = "" if self._open_ticks else ticks
            return ticks
        if found[0] == "\n" and len(self._open_ticks) < len("```"):
            self._open_ticks = ""  # It was a stray backtick: only a fence outlasts its line.
        if self._open_ticks or found[0] == "\n":
            return found[0]
        if not found["attached"]:
            return self._renumber(found)
        if self._is_index(found):
            return found[0].replace("[", r"\[").replace("]", r"\]")
        return _MARKER.sub(self._renumber, found[0])

    def _is_index(self, found: re.Match[str]) -> bool:
        """Brackets after a name cite only if they end a clause, and nothing shows it to be code."""
        if self._content is None:
            return False
        before = found.string[max(0, found.start() - _LONGEST_NAME) : found.start()]
        name = "".join(_NAME.findall(before))
        return not name.isdecimal() and (
            not _CLAUSE_END.match(found.string, found.end())
            or not all(map(self._exists, re.findall(r"\d+", found[0])))
            or any(f"{name}{bracket}" in self._content for bracket in ("[", r"\["))
        )

    def _exists(self, number: str | int) -> bool:
        return 1 <= int(number) <= self._passage_count

    def _renumber(self, found: re.Match[str]) -> str:
        numbers: list[int] = []
        for part in found["numbers"].split(","):
            ends = [int(end) for end in re.findall(r"\d+", part)]
            is_range = len(ends) == 2 and ends[0] < ends[1] and all(map(self._exists, ends))
            if len(ends) > 1 and not is_range:
                return found[0]  # It is a range of something else, such as ages.
            numbers += range(ends[0], ends[-1] + 1)
        real = [number - 1 for number in dict.fromkeys(numbers) if self._exists(number)]
        self.used += [passage for passage in real if passage not in self.used]
        markers = "".join(f"[{self.used.index(passage) + 1}]" for passage in real)
        return f" {markers}" if markers and found[0].startswith(" ") else markers


def escape_markers(quote: str) -> str:
    """Escapes the content's own footnotes, so that they are not taken for citations."""
    return _CODE_OR_MARKER.sub(lambda found: rf"\[{found[2]}\]" if found[2] else found[0], quote)


def find_markers(reply: str) -> list[tuple[int, tuple[int, int]]]:
    """Returns the number and span of each marker in a finished reply."""
    found = _CODE_OR_MARKER.finditer(reply)
    return [(int(one[2]), one.span()) for one in found if one[2] and one[2].isdecimal()]


def without_markers(text: str) -> str:
    return MarkerRenumberer(0).feed(text + "\n").removesuffix("\n")
