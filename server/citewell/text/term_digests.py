"""Turns a search term into 48-bit digests, such that terms with one prefix fall in one range.

A digest holds a hash of the term's first 3 characters, then 5 bits for each of the next 5, then a
bit that says whether the term goes on. If it does, a second digest begins with a hash of its first
9 characters, and so on. So most terms need one digest, and a prefix of any length is one range.
Stored digests depend on all of this: a change needs a migration.
"""

import hashlib
from typing import NamedTuple

from citewell.text.tokenizer import is_identifier

MIN_PREFIX_LENGTH = 3

_HASH_BITS = 21
_CODED_CHARACTERS = 5
_CODE_BITS = 5
_CODES = (1 << _CODE_BITS) - 1  # Zero stands for no character.
_STEP = _CODED_CHARACTERS + 1


class DigestRange(NamedTuple):
    """Both ends are included."""

    low: int
    high: int


def digests_of(scope: str, term: str) -> list[int]:
    """Returns the digests to store. The last one stands for the whole term."""
    if len(term) < MIN_PREFIX_LENGTH or is_identifier(term):
        # No prefix matches these, so they are negative, and outside every range.
        return [-1 - (int.from_bytes(_hash(scope, term)[:6]) >> 1)]
    return [_digest(scope, term, head) for head in range(MIN_PREFIX_LENGTH, len(term) + 1, _STEP)]


def range_of_term(scope: str, term: str) -> DigestRange:
    whole = digests_of(scope, term)[-1]
    return DigestRange(whole, whole)


def range_of_prefix(scope: str, prefix: str) -> DigestRange:
    """Returns a range with a digest of each term that begins so. A short prefix is a whole term."""
    low = digests_of(scope, prefix)[-1]
    unused = _CODED_CHARACTERS - (len(prefix) - MIN_PREFIX_LENGTH) % _STEP
    return DigestRange(low, low if low < 0 else low + (2 << unused * _CODE_BITS) - 1)


def _digest(scope: str, term: str, head: int) -> int:
    hashed = _hash(scope, term[:head])
    digest = int.from_bytes(hashed[_CODED_CHARACTERS:]) % (1 << _HASH_BITS)
    following = term[head : head + _CODED_CHARACTERS]
    # The hash also shifts each character's code, so that a digest does not spell its word.
    for character, shift in zip(following, hashed, strict=False):
        digest = digest << _CODE_BITS | 1 + (ord(character) + shift) % _CODES
    digest <<= (_CODED_CHARACTERS - len(following)) * _CODE_BITS
    return digest << 1 | (len(term) > head + _CODED_CHARACTERS)


def _hash(scope: str, text: str) -> bytes:
    return hashlib.blake2b(f"{scope} {text}".encode(errors="replace"), digest_size=8).digest()
