"""BM25, scored here rather than in the database so that every backend ranks alike."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]

K1 = 1.2
B = 0.75


def pack_counts(terms: Iterable[str]) -> bytes:
    """Sorted term hashes, then their counts: a lookup in a long document then parses nothing."""
    counts = sorted(Counter(map(_hash, terms)).items())
    return np.array(counts, dtype="<u4").T.tobytes()


def rarity(frequency: int, total: int) -> float:
    """Inverse frequency, in the form that stays positive when most passages hold the term."""
    return float(np.log1p((max(total - frequency, 0) + 0.5) / (frequency + 0.5)))


def score(weights: Mapping[str, float], packed: Sequence[bytes], average_length: float) -> Scores:
    """A score for each text's packed counts. A term's weight includes its rarity."""
    wanted = np.array([_hash(term) for term in weights], dtype="<u4")
    weight = np.array(list(weights.values()))
    scores = np.zeros(len(packed))
    for row, blob in enumerate(packed):
        if not blob:
            continue
        hashes, counts = np.frombuffer(blob, dtype="<u4").reshape(2, -1)
        places = np.minimum(hashes.searchsorted(wanted), len(hashes) - 1)
        found = counts[places] * (hashes[places] == wanted)
        saturation = K1 * (1 - B + B * counts.sum() / average_length)
        scores[row] = weight @ (found * (K1 + 1) / (found + saturation))
    return scores


def _hash(term: str) -> int:
    return zlib.crc32(term.encode())
