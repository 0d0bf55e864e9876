"""Validates a tool's JSON Schema, and a call's arguments against it."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Annotated, Any

import regex
from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from pydantic import AfterValidator
from referencing import Registry
from referencing.exceptions import Unresolvable

from citewell.errors import InvalidArgumentError
from citewell.text.surrogates import sendable_json

MAX_ARGUMENTS_CHARACTERS = 200_000
MAX_SCHEMA_CHARACTERS = 20_000
MAX_SCHEMA_DEPTH = 20  # Protobuf counts each level three times, and its parsers stop at 64 or 100.
MAX_CHECK_SECONDS = 2  # CPU time, so that a busy server does not refuse more.

_MESSAGE_CHARACTERS = 300
_RULES = {
    "type": "must be of the type {}",
    "required": "needs {}",
    "additionalProperties": "may hold only {}",
    "enum": "must be one of {}",
    "const": "must be {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "is too short: the least length is {}",
    "maxLength": "is too long: the greatest length is {}",
    "minItems": "has too few items: the least is {}",
    "maxItems": "has too many items: the most is {}",
    "uniqueItems": "holds an item twice",
    "pattern": "does not match {}",
    "format": "must have the format {}",
    "anyOf": "must fit one of {}",
    "oneOf": "must fit exactly one of {}",
}
# The validator checks these keywords in its own loops, which our timeout cannot interrupt.
_UNBOUNDED_KEYWORDS = "patternProperties", "unevaluatedProperties", "unevaluatedItems"
# Patterns are compiled with `regex`, which later matches them and also supports \p{L}.
_PATTERNS = FormatChecker(formats=())
_PATTERNS.checks("regex", regex.error)(lambda text: bool(regex.compile(str(text))))


def check_schema(schema: Mapping[str, Any]) -> None:
    """Raises `ValueError` for a schema that is invalid or unsafe, for pydantic to report."""
    text = json.dumps(schema, ensure_ascii=False)
    if len(text) > MAX_SCHEMA_CHARACTERS:
        raise ValueError(f"It may have up to {MAX_SCHEMA_CHARACTERS:,} characters")
    if _depth(schema) > MAX_SCHEMA_DEPTH:
        raise ValueError(f"It may be nested {MAX_SCHEMA_DEPTH} levels deep")
    _check_against_metaschema(text)
    if schema.get("type") != "object":
        raise ValueError('Its type must be "object"')
    for keyword in _UNBOUNDED_KEYWORDS:
        if f'"{keyword}":' in text:
            raise ValueError(f"It may not use {keyword}")


def _checked_parameters(schema: dict[str, Any]) -> dict[str, Any]:
    schema = schema or {"type": "object", "properties": {}}
    check_schema(schema)
    return schema


# The setting in which an owner gives a tool's schema. Empty means that it takes no argument.
Parameters = Annotated[dict[str, Any], AfterValidator(_checked_parameters)]


def checked_arguments(schema: Mapping[str, Any], text: str) -> dict[str, Any]:
    if len(text) > MAX_ARGUMENTS_CHARACTERS:
        raise InvalidArgumentError(f"They may have up to {MAX_ARGUMENTS_CHARACTERS:,} characters.")
    try:
        arguments = sendable_json(text.strip() or "{}")
    except (ValueError, RecursionError):
        raise InvalidArgumentError("They are not valid JSON.") from None
    if not isinstance(arguments, dict):
        raise InvalidArgumentError("They must be a JSON object.")
    try:
        problem = best_match(_validator(schema).iter_errors(arguments))
    except (Unresolvable, RecursionError, TimeoutError, OverflowError, regex.error):
        raise InvalidArgumentError("They could not be checked against the schema.") from None
    if problem:
        raise InvalidArgumentError(f"{_explained(problem)}.")
    return arguments


@lru_cache(maxsize=1_000)
def _check_against_metaschema(text: str) -> None:
    # Cached, because the check takes milliseconds and every question reloads its project's skills.
    try:
        Draft202012Validator.check_schema(json.loads(text), _PATTERNS)
    except SchemaError as error:
        raise ValueError(f"It is not a JSON Schema. {_explained(error)}") from None


def _depth(value: object) -> int:
    if isinstance(value, Mapping):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _validator(schema: Mapping[str, Any]) -> Any:
    """Builds a validator with a timeout, since a few references or one pattern can run for ever."""
    deadline = time.thread_time() + MAX_CHECK_SECONDS

    def seconds_left() -> float:
        if (left := deadline - time.thread_time()) <= 0:
            raise TimeoutError
        return left

    def in_time(keyword: Callable[..., object], *given: object) -> object:
        seconds_left()
        return keyword(*given)

    def pattern(_: object, expected: str, value: object, __: object) -> Iterator[ValidationError]:
        if isinstance(value, str) and not regex.search(expected, value, timeout=seconds_left()):
            yield ValidationError(f"{value!r} does not match {expected!r}")

    keywords = {**Draft202012Validator.VALIDATORS, "pattern": pattern, "uniqueItems": _unique_items}
    bounded = {name: partial(in_time, keyword) for name, keyword in keywords.items()}
    extended = validators.extend(Draft202012Validator, bounded)  # type: ignore[no-untyped-call]
    plain = json.loads(json.dumps(schema), object_hook=_without_dialect)
    # An empty registry, so that no `$ref` is ever fetched.
    return extended(plain, registry=Registry())


def _without_dialect(part: dict[str, Any]) -> dict[str, Any]:
    """Drops `$schema`, which would make jsonschema revert to keywords that have no timeout."""
    return {k: v for k, v in part.items() if not (k == "$schema" and isinstance(v, str))}


def _unique_items(_: object, wanted: bool, value: object, __: object) -> Iterator[ValidationError]:
    """Checks `uniqueItems` in linear time. jsonschema compares each object with every other."""
    if wanted and isinstance(value, list):
        distinct = {json.dumps(item, sort_keys=True) for item in value}
        if len(distinct) < len(value):
            yield ValidationError(f"{value!r} holds an item twice")


def _explained(error: SchemaError | ValidationError) -> str:
    """Says which value breaks which rule, for a person or a model."""
    keyword, rule = str(error.validator), error.validator_value
    path = ".".join(map(str, error.absolute_path))[:_MESSAGE_CHARACTERS]
    subject = f"“{path}”" if path else "The object"
    if keyword == "required" and isinstance(rule, list) and isinstance(error.instance, dict):
        rule = [name for name in rule if name not in error.instance]
    elif keyword == "additionalProperties" and isinstance(error.schema, Mapping):
        rule = list(error.schema.get("properties", {}))
    rules = rule if isinstance(rule, list) else [rule]
    shown = ", ".join(json.dumps(one, ensure_ascii=False) for one in rules)[:_MESSAGE_CHARACTERS]
    return f"{subject} {_RULES.get(keyword, 'does not fit the schema').format(shown or 'nothing')}"
