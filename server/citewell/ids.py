"""Identifiers that say what they name and sort by the time they were made."""

from datetime import datetime

from ulid import ULID


def new_id(prefix: str) -> str:
    return f"{prefix}_{str(ULID()).lower()}"


def first_id_at(prefix: str, moment: datetime) -> str:
    """Sorts after every id from before that moment, and before every other."""
    milliseconds = max(0, int(moment.timestamp() * 1_000))
    return f"{prefix}_{str(ULID.from_int(milliseconds << 80)).lower()}"
