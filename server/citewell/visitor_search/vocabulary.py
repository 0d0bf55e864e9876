"""The words of each index as they are written, which complete and correct what a visitor types.

An index holds only stems, and on Postgres only their hashes, so neither backend can list them.
"""

import heapq
import threading
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cachetools import LRUCache
from sqlmodel import Session, col, select

from citewell.store.tables import Chunk, SearchIndex
from citewell.text import tokenizer
from citewell.text.stemming import without_accents

MAX_WORDS = 200_000  # Of one index. The rarest are left out.
_WORDS_IN_MEMORY = 1_000_000
_CHUNKS_AT_ONCE = 1_000
_LOCKS = 64


@dataclass(frozen=True)
class Vocabulary:
    """Words in lower case and without accents. Some may be of deleted or hidden chunks."""

    counts: Mapping[str, int] = field(default_factory=dict)
    in_order: list[str] = field(default_factory=list)
    newest_key: int = 0
    content_version: int = -1

    def starting_with(self, start: str) -> list[str]:
        first = bisect_left(self.in_order, start)
        return self.in_order[first : bisect_left(self.in_order, start + "\U0010ffff", first)]

    def commonest(self, words: Iterable[str], most: int) -> list[str]:
        known = dict.fromkeys(filter(self.counts.__contains__, words))
        return heapq.nlargest(most, known, key=self.counts.__getitem__)


class Vocabularies:
    """Keeps the vocabularies of the indexes that were searched most recently."""

    def __init__(self) -> None:
        self._kept = LRUCache[int, Vocabulary](_WORDS_IN_MEMORY, lambda one: len(one.counts) + 1)
        self._using_cache = threading.Lock()
        self._reading = [threading.Lock() for _ in range(_LOCKS)]

    def of(self, session: Session, index: SearchIndex, content_version: int) -> Vocabulary:
        with self._reading[index.key % _LOCKS]:
            with self._using_cache:
                vocabulary = self._kept.get(index.key) or Vocabulary()
            if vocabulary.content_version < content_version:
                vocabulary = _caught_up(session, index, vocabulary, content_version)
                with self._using_cache:
                    self._kept[index.key] = vocabulary
            return vocabulary


def _caught_up(session: Session, index: SearchIndex, old: Vocabulary, version: int) -> Vocabulary:
    """Adds the words of the chunks that were stored since. Their keys only grow."""
    counts, newest = Counter(old.counts), old.newest_key
    chunks = select(Chunk.key, Chunk.search_text).where(Chunk.index_key == index.key)
    chunks = chunks.order_by(col(Chunk.key)).limit(_CHUNKS_AT_ONCE)
    while rows := session.exec(chunks.where(Chunk.key > newest)).all():
        newest = rows[-1][0]
        # Counting first leaves the tokeniser a tenth of the text.
        for token, count in Counter(" ".join(text for _, text in rows).split()).items():
            for word in tokenizer.words(token):
                counts[without_accents(word)] += count
        if len(counts) > MAX_WORDS:
            counts = Counter(dict(counts.most_common(MAX_WORDS)))
    return Vocabulary(counts, sorted(counts), newest, version)
