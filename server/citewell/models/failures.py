"""Wording that the adapters share."""

from citewell.errors import ModelUnavailableError

_MAX_DETAIL = 200

CUT_SHORT = "the reply was cut short"
TOO_LONG = "the reply reached its length limit"
FILTERED = "a content filter stopped the reply"


def first_line(detail: object) -> str:
    lines = str(detail).strip().splitlines()
    return lines[0][:_MAX_DETAIL].rstrip(". ") if lines else type(detail).__name__


def failure(source: str, cause: str) -> ModelUnavailableError:
    return ModelUnavailableError(f"{source}: {cause}.")
