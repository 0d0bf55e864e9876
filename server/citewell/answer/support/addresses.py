"""Finds the e-mail and web addresses in a text, in a form in which they can be compared."""

import re
from collections.abc import Collection

# An address ends at a script without spaces, and before the punctuation of its sentence.
_CHARACTER = r"[^\s<>()\[\]`\"'*|\u2018-\u201f\u2e80-\uffff]"
LINK = (
    rf"(?i:(?<![a-z])(?:https?://|mailto:)|(?<![\w.@/-])www\.)"
    rf"(?:{_CHARACTER}|\([\w.-]*\))+(?<![.,;:!?_~\\])"
)
_EMAIL = r"(?<![\w.+-])[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
# This also matches a file's name, which a model has no more reason to make up.
_HOST = (
    r"(?<![\w.@/-])(?=\d*[A-Za-z])(?:[A-Za-z0-9-]{1,63}\.){1,5}[a-z]{2,24}(?![\w-]|\.\w)"
    rf"(?:/{_CHARACTER}*(?<![.,;:!?]))?"
)
_ADDRESS = re.compile(f"{LINK}|{_EMAIL}|{_HOST}")
_SCHEME = re.compile(r"https?://|mailto:", re.IGNORECASE)


def find_addresses(text: str) -> set[str]:
    return set(map(_normalized, written_addresses(text)))


def written_addresses(text: str) -> list[str]:
    return _ADDRESS.findall(text.replace("\\_", "_"))


def without_scheme(address: str) -> str:
    return _SCHEME.sub("", address)


def is_known(address: str, known: Collection[str]) -> bool:
    """Tells whether the address is in `known` or is the host of one. Fragments are ignored."""
    address = _normalized(address)
    return address in known or any(one.partition("/")[0] == address for one in known)


def _normalized(address: str) -> str:
    address = without_scheme(address.replace("\\", "")).partition("#")[0]
    host, slash, path = address.partition("/")
    return (host.lower().removeprefix("www.") + slash + path).rstrip("/")
