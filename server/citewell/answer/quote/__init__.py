"""Picks the part of a passage that answers a question, to show in the content's own words."""

import re
from collections.abc import Mapping
from itertools import groupby

from citewell.answer.markers import escape_markers
from citewell.answer.quote.parts import Part, readable_blocks, split_parts, table_head
from citewell.answer.quote.scores import Relevance, leans_back
from citewell.ingest.markdown import Block, split_blocks

# In characters. Prose grows until it is comfortable, and takes in no rival beyond the longest.
COMFORTABLE_LENGTH = 200
LONGEST_LENGTH = 480
# A sentence, item or row that scores this share of the best may as well be the answer.
RIVAL_SHARE = 0.6
_MAX_ANTECEDENTS = 2

_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_STEP_NUMBER = re.compile(r" *([0-9]+)[.)]")


def quotation(
    content: str,
    term_weights: Mapping[str, float],
    *,
    question: str = "",
    language: str = "en",
    context: str = "",
) -> str:
    """A few sentences, or a list, table rows or code with the line that introduces them.

    `term_weights` gives the rarity of the question's terms, `context` the title and headings.
    """
    blocks = readable_blocks(content)
    parts = split_parts(blocks)
    if all(part.announces for part in parts):
        return content.strip()
    relevance = Relevance(blocks, parts, term_weights, question, language, context)
    return _written(blocks, parts, _Selection(parts, relevance).places())


def with_marker(quote: str, number: int) -> str:
    """After a list, table or code block the marker needs a line of its own."""
    blocks = split_blocks(quote)
    gap = " " if blocks and blocks[-1].kind == "paragraph" else "\n\n"
    return f"{escape_markers(quote)}{gap}[{number}]"


class _Selection:
    """Grows the best part into something that can be read alone. Parts go by their places."""

    def __init__(self, parts: list[Part], relevance: Relevance) -> None:
        self._parts = parts
        self._scores = relevance.scores
        self._own = relevance.own

    def places(self) -> list[int]:
        answers = [place for place, part in enumerate(self._parts) if not part.announces]
        best, *others = sorted(answers, key=lambda place: -self._scores[place])
        if not self._parts[best].is_prose:
            return self._introduced(best)
        start, end = self._with_rivals(best, others)
        end = self._prose_end(start, end)
        return [*range(self._prose_start(start), end), *self._sequel(end)]

    def _with_rivals(self, best: int, others: list[int]) -> tuple[int, int]:
        start, end = best, best + 1
        for rival in others:
            if self._scores[rival] <= RIVAL_SHARE * self._scores[best] or not self._own[rival]:
                continue
            span = range(min(start, rival), max(end, rival + 1))
            unbroken = all(self._parts[place].role == "sentence" for place in span)
            if unbroken and self._length(span) <= LONGEST_LENGTH:
                start, end = span.start, span.stop
        return start, end

    def _prose_start(self, start: int) -> int:
        for _ in range(_MAX_ANTECEDENTS):
            if not (start and leans_back(self._parts[start]) and self._parts[start - 1].is_prose):
                break
            start -= 1
            if self._parts[start].announces:
                return start
        # A label or lead-in says what the sentence is about. An FAQ's question only repeats it.
        named = start and self._parts[start - 1].role in ("label", "lead-in")
        return start - 1 if named and self._own[start - 1] else start

    def _prose_end(self, start: int, end: int) -> int:
        while (
            end < len(self._parts)
            and self._parts[end].role == "sentence"
            and self._parts[end].block == self._parts[end - 1].block
            and self._length(range(start, end)) < COMFORTABLE_LENGTH
            and self._length(range(start, end + 1)) <= LONGEST_LENGTH
        ):
            end += 1
        return end

    def _sequel(self, end: int) -> list[int]:
        """The list, table or code that the quoted paragraph runs into."""
        last, following = self._parts[end - 1], self._parts[end : end + 2]
        if following and not following[0].is_prose:
            return self._structure(end)
        if len(following) == 2 and following[0].role == "lead-in" and not following[1].is_prose:
            relevant = self._scores[end + 1] > RIVAL_SHARE * self._scores[end - 1]
            if relevant or following[0].block == last.block:
                return [end, *self._structure(end + 1)]
        return []

    def _introduced(self, best: int) -> list[int]:
        places = self._structure(best)
        before = self._block_of(places[0])[0] - 1
        if before < 0 or not self._parts[before].is_prose:
            return places
        if not (self._parts[before].announces or self._own[before]):
            return places
        return [*range(self._prose_start(before), before + 1), *places]

    def _structure(self, member: int) -> list[int]:
        """All of a list, table or code block, or the items and rows that stand out."""
        places = self._block_of(member)
        if self._step_number(member) is not None:
            return self._procedure(places)
        if self._parts[member].role == "item" and self._length(places) <= LONGEST_LENGTH:
            return list(places)
        best = max(self._own[place] for place in places)
        # A lead-in that matches better than any item means that the whole list was asked for.
        lead_in = places.start - 1
        if self._parts[member].role == "item" and lead_in >= 0 and self._own[lead_in] > best:
            return list(places)
        return [place for place in places if self._own[place] >= RIVAL_SHARE * best]

    def _procedure(self, steps: range) -> list[int]:
        """Code or a remark between two steps ends the Markdown list, but not the procedure."""
        runs: list[list[int]] = []
        for place in range(len(self._parts)):
            if (number := self._step_number(place)) is None:
                continue
            if runs and number - 1 == self._step_number(runs[-1][-1]):
                runs[-1].append(place)
            else:
                runs.append([place])
        joined = [place for run in runs if any(step in steps for step in run) for place in run]
        end = max(joined[-1] + 1, steps.stop)
        if end < len(self._parts) and self._parts[end].role == "code":
            end += 1
        return list(range(min(joined[0], steps.start), end))

    def _step_number(self, place: int) -> int | None:
        part = self._parts[place]
        found = _STEP_NUMBER.match(part.markdown) if part.role == "item" else None
        return int(found[1]) if found else None

    def _block_of(self, member: int) -> range:
        block = self._parts[member].block
        places = [place for place, part in enumerate(self._parts) if part.block == block]
        return range(places[0], places[-1] + 1)

    def _length(self, places: range) -> int:
        """A Chinese, Japanese or Korean character says about as much as three letters."""
        text = " ".join(self._parts[place].text for place in places)
        return len(text) + 2 * len(_WIDE.findall(text))


def _written(blocks: list[Block], parts: list[Part], places: list[int]) -> str:
    pieces = []
    for place, group in groupby((parts[place] for place in places), lambda part: part.block):
        block, chosen = blocks[place], [part.markdown for part in group]
        if len(chosen) == sum(part.block == place for part in parts):
            pieces.append(block.text)
        elif block.kind == "paragraph":
            pieces.append("".join(chosen).strip())
        else:
            pieces.append("\n".join([table_head(block)] * (block.kind == "table") + chosen))
    return "\n\n".join(pieces)
