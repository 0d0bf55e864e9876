"""Checks on callers' input. Each error names the field."""

import re
from urllib.parse import urlsplit

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from citewell.errors import InvalidArgumentError

MAX_URL_LENGTH = 2_000
MAX_MAIL_ADDRESS_LENGTH = 254

_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_MAIL_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[\w-]+(\.[\w-]+)*", re.ASCII)
# By pydantic's type of error, or else by the first word of that.
_PROBLEMS = {
    "missing": "It is empty, and is required",
    "extra_forbidden": "There is no such setting",
    "greater_than": "It must be more than {gt}",
    "greater_than_equal": "It must be at least {ge}",
    "less_than": "It must be less than {lt}",
    "less_than_equal": "It must be at most {le}",
    "too_short": "It needs at least {min_length} items",
    "too_long": "It may have up to {max_length} items",
    "string_too_short": "It needs at least {min_length} characters",
    "string_too_long": "It may have up to {max_length} characters",
    "string_pattern_mismatch": "It is not written in the expected form",
    "literal_error": "It must be {expected}",
    "enum": "It must be {expected}",
    "string": "It must be text",
    "int": "It must be a whole number",
    "float": "It must be a number",
    "finite_number": "It must be a number",
    "bool": "It must be true or false",
    "list": "It must be a list",
    "tuple": "It must be a list",
    "dict": "It must be an object, with names and values",
    "model": "It must be an object, with names and values",
    "json": "It must be JSON",
}


def checked_text(field: str, value: str, *, max_length: int, required: bool = False) -> str:
    """Returns the value without the white space around it."""
    value = value.strip()
    if required and not value:
        raise InvalidArgumentError(f"{field} is empty, and is required.")
    if len(value) > max_length:
        raise InvalidArgumentError(
            f"{field} is too long: {len(value):,} characters, and the limit is {max_length:,}."
        )
    return value


def checked_url(field: str, value: str) -> str:
    """Returns an http or https address, or the empty string for an empty value."""
    value = checked_text(field, value, max_length=MAX_URL_LENGTH)
    if value and not is_web_address(value):
        raise InvalidArgumentError(f"{field} must be an address that starts with http(s)://.")
    return value


def is_web_address(value: str) -> bool:
    try:
        parts = urlsplit(value)
        has_server = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_server and parts.scheme in ("http", "https") and value.isprintable()


def is_mail_address(value: str) -> bool:
    """Checks for one bare address. `=?` is refused, since mail programs decode what follows it."""
    is_short = len(value) <= MAX_MAIL_ADDRESS_LENGTH
    return is_short and "=?" not in value and bool(_MAIL_ADDRESS.fullmatch(value))


def first_problem(error: ValidationError) -> tuple[str, str]:
    """Returns the field that failed, if any, and why. Its value may be secret, so is left out."""
    problem = error.errors()[0]
    field = str(problem["loc"][0]) if problem["loc"] else ""
    return field, _plain_problem(problem)


def _plain_problem(problem: ErrorDetails) -> str:
    """Words a problem by its type, since pydantic's own message is written for programmers."""
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "value_error":  # One of our own validators raised it.
        return str(context["error"])
    shown = {name: _shown(value) for name, value in context.items()}
    if kind in ("too_short", "string_too_short") and context["min_length"] == 1:
        kind = "missing"
    words = _PROBLEMS.get(kind) or _PROBLEMS.get(kind.partition("_")[0], "It has the wrong form")
    is_item = kind.startswith("string_") and any(isinstance(it, int) for it in problem["loc"][-1:])
    return words.format(**shown).replace("It", "Each item" if is_item else "It", 1)


def _shown(value: object) -> str:
    return f"{value:,.10g}" if isinstance(value, int | float) else str(value).replace("'", '"')


def invalid_field(error: ValidationError, within: str = "") -> InvalidArgumentError:
    """Converts a pydantic error. `within` names the field that contains the validated model."""
    field, problem = first_problem(error)
    return InvalidArgumentError(
        f"{'.'.join(filter(None, [within, field]))} is not valid. {problem}."
    )
