"""Picks the piece of a chunk to show, and finds the words to mark in it."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from citewell.text import tokenizer
from citewell.text.markdown.sentences import split_sentences
from citewell.visitor_search.query import TypedWord

MAX_SNIPPET_LENGTH = 160

_WORD = regex.compile(r"\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+", regex.VERSION1)
_UNSPACED = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}]")
_LIST_MARKER = regex.compile(r"^\s*(?:[-*•]|\d+\.)\s+")

Mark = tuple[int, int]  # Where it starts and ends, in code points.


@dataclass(frozen=True)
class Marker:
    words: Sequence[TypedWord]
    language: str

    def marks(self, text: str) -> list[Mark]:
        """Returns the ranges of the typed words, in order and with no overlap."""
        wanted = {term for word in self.words for term in word.terms}
        found = [
            word.span()
            for word in _WORD.finditer(text)
            if not wanted.isdisjoint(_terms_of(word[0], self.language))
            and not _UNSPACED.match(word[0])
        ]
        for term in filter(_UNSPACED.search, wanted):
            found += [one.span() for one in regex.finditer(regex.escape(term), text)]
        marks: list[Mark] = []
        for start, end in sorted(found):
            if marks and start <= marks[-1][1]:
                marks[-1] = marks[-1][0], max(end, marks[-1][1])
            else:
                marks.append((start, end))
        return marks

    def snippet(self, text: str) -> Sequence[str]:
        """Returns the sentences of the first piece that has the most of the typed words.

        The pieces are the same for every query and never overlap, so one snippet's last words
        cannot be searched for to get the next.
        """
        pieces = _terms_by_piece(text, self.language)
        return max(pieces, key=lambda piece: self._worth(pieces[piece]), default=())

    def _worth(self, held: frozenset[str]) -> float:
        return sum(word.rarity for word in self.words if not held.isdisjoint(word.terms))


# The next keystroke mostly finds the same chunks again.
@lru_cache(maxsize=256)
def _terms_by_piece(text: str, language: str) -> Mapping[tuple[str, ...], frozenset[str]]:
    return {
        tuple(piece): frozenset(tokenizer.terms(" ".join(piece), language))
        for piece in _pieces(text)
    }


def _pieces(text: str) -> Iterator[list[str]]:
    piece: list[str] = []
    for sentence in _short_sentences(text):
        if piece and len(" ".join([*piece, sentence])) > MAX_SNIPPET_LENGTH:
            yield piece
            piece = []
        piece.append(sentence)
    if piece:
        yield piece


def _short_sentences(text: str) -> Iterator[str]:
    for line in text.splitlines():
        for sentence in split_sentences(_LIST_MARKER.sub("", line)):
            if len(sentence := " ".join(sentence.split())) > MAX_SNIPPET_LENGTH:
                *cut, last = textwrap.wrap(sentence, MAX_SNIPPET_LENGTH - 1, break_on_hyphens=False)
                yield from (*(f"{part}…" for part in cut), last)
            elif sentence:
                yield sentence


@lru_cache(maxsize=32_768)
def _terms_of(word: str, language: str) -> tuple[str, ...]:
    return tuple(tokenizer.terms(word, language))
