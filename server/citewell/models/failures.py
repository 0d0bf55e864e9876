"""The errors and the wording that the adapters share."""

import logging
from functools import lru_cache

from citewell.errors import ModelUnavailableError

log = logging.getLogger(__name__)

_MAX_DETAIL = 200

CUT_SHORT = "the reply was cut short"
TOO_LONG = "the reply reached its length limit"
FILTERED = "a content filter stopped the reply"


class ProviderError(ModelUnavailableError):
    """A call of a model failed. `cause` is in our words, and `detail` in the vendor's."""

    def __init__(self, source: str, cause: str, detail: str = "") -> None:
        super().__init__(": ".join(filter(None, (source, cause, detail))) + ".")
        self.cause = cause


def first_line(detail: object) -> str:
    lines = str(detail).strip().splitlines()
    return lines[0][:_MAX_DETAIL].rstrip(". ") if lines else type(detail).__name__


def failure(source: str, cause: str) -> ProviderError:
    return ProviderError(source, cause)


def unavailable(message: str, cause: object) -> ModelUnavailableError:
    """Returns an error in our words, and logs the library's. Retries do not log them again."""
    _log_once(message, first_line(cause))
    return ModelUnavailableError(message)


@lru_cache
def _log_once(message: str, cause: str) -> None:
    log.warning("%s The cause: %s.", message, cause)
