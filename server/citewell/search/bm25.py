"""BM25, scored here rather than in the database so that every backend ranks alike."""

import math
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

K1 = 1.2
B = 0.75


def pack_counts(terms: Iterable[str]) -> bytes:
    """Packs sorted term hashes and then their counts, so that a lookup needs no parsing."""
    counts = Counter(map(term_hash, terms))
    table = np.array([list(counts), list(counts.values())], dtype="<u4")
    return table[:, table[0].argsort()].tobytes()


def phrase(first: str, second: str) -> str:
    return f"{first} {second}"


def pack_phrases(terms: Sequence[str]) -> bytes:
    return pack_counts(phrase(*pair) for pair in pairwise(terms))


def idf(frequency: int, total: int) -> float:
    """Returns the inverse document frequency, in the form that stays positive for common terms."""
    return math.log1p((max(total - frequency, 0) + 0.5) / (frequency + 0.5))


def score(weights: Mapping[str, float], packed: Sequence[bytes], average_length: float) -> Scores:
    """Returns each text's BM25 score from its packed counts. A term's weight includes its IDF."""
    saturated = saturated_counts(weights, packed, average_length)
    return np.asarray(saturated @ np.fromiter(weights.values(), float))


def saturated_counts(
    terms: Collection[str], packed: Sequence[bytes], average_length: float
) -> Scores:
    """Returns what each term adds to each text's score, before its weight."""
    counts, lengths = _look_up(terms, packed)
    saturation = K1 * (1 - B + B * lengths / (average_length or 1))
    return np.asarray(counts * (K1 + 1) / (counts + saturation[:, np.newaxis]))


def coverage(weights: Mapping[str, float], packed: Sequence[bytes]) -> Scores:
    """Returns the share of the terms' total weight that each text contains."""
    if not weights:
        return np.zeros(len(packed))
    held = (_look_up(weights, packed)[0] > 0) @ np.fromiter(weights.values(), float)
    return np.asarray(held / sum(weights.values()))


def _look_up(terms: Collection[str], packed: Sequence[bytes]) -> tuple[Scores, Scores]:
    """Returns each term's count in each text, and each text's length."""
    wanted = np.array([term_hash(term) for term in terms], dtype="<u4")
    found, lengths = np.zeros((len(packed), len(wanted))), np.zeros(len(packed))
    for row, blob in enumerate(packed):
        if blob:
            hashes, counts = np.frombuffer(blob, dtype="<u4").reshape(2, -1)
            places = hashes.searchsorted(wanted) % len(hashes)
            found[row], lengths[row] = counts[places] * (hashes[places] == wanted), counts.sum()
    return found, lengths


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())
