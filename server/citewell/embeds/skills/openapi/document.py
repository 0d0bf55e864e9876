"""Reads a description's text, as JSON or YAML, within limits."""

import json
import re
from typing import Any, ClassVar

import yaml

from citewell.errors import InvalidArgumentError, TooLargeError

MAX_BYTES = 2 * 1024**2
MAX_DEPTH = 100
MAX_EXPANDED_CHARACTERS = 10_000_000

_CHARACTERS_A_VALUE = 30  # The time to load it goes by the number of values.
_LONGEST_NUMBER = 100


def parse(text: str) -> dict[str, Any]:
    if len(text.encode()) > MAX_BYTES:
        raise TooLargeError(f"The description is larger than {MAX_BYTES // 1024**2} MB.")
    text = text.removeprefix("\ufeff")
    try:
        document = _as_json(json.loads(text) if text.lstrip().startswith("{") else _yaml(text))
    except json.JSONDecodeError as error:
        raise _unreadable(_placed(error.msg, text, error.pos)) from None
    except yaml.MarkedYAMLError as error:
        position = error.problem_mark.index if error.problem_mark else 0
        raise _unreadable(_placed(error.problem or "", text, position)) from None
    except RecursionError:
        raise _too_deep() from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError):
        raise _unreadable("it holds a character or a value that JSON cannot") from None
    return _checked_version(document)


class _Loader(yaml.CSafeLoader):
    """OpenAPI asks for YAML 1.2, in which `no`, `12:30`, `007` and a date are strings."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def _yaml(text: str) -> Any:
    _check_expansion(text)
    return yaml.load(text, _Loader)


def _check_expansion(text: str) -> None:
    """Before loading, since the loader recurses in C, and a few aliases can stand for gigabytes."""
    total, sizes = 0, dict[str | None, int]()
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        start = total
        if isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            total += _CHARACTERS_A_VALUE + len(event.value)
            sizes[event.anchor] = total - start
        elif isinstance(event, yaml.CollectionStartEvent):
            total += _CHARACTERS_A_VALUE
            unclosed.append((event.anchor, start))
            sizes[event.anchor] = MAX_EXPANDED_CHARACTERS  # An alias inside it would never end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = total - start
        if len(unclosed) > MAX_DEPTH:
            raise _too_deep()
        if total > MAX_EXPANDED_CHARACTERS:
            raise TooLargeError(
                f"With its aliases written out, the description has more than "
                f"{MAX_EXPANDED_CHARACTERS:,} characters, at {_CHARACTERS_A_VALUE} extra a value."
            )


def _as_json(value: Any) -> Any:
    """With keys that are strings, whole characters, and numbers that a float can hold."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    return json.loads(text, parse_int=_whole_number)


def _whole_number(text: str) -> int:
    if len(text) > _LONGEST_NUMBER:
        raise ValueError(text)
    return int(text)


def _checked_version(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict) or not {"openapi", "swagger"} & document.keys():
        raise InvalidArgumentError("This is not an OpenAPI description: it has no `openapi` field.")
    version = str(document.get("openapi") or document.get("swagger"))[:20]
    if not re.match(r"3\.[01](\.|$)", version):
        raise InvalidArgumentError(
            f"The description is of version {version}. Convert it to OpenAPI 3.0 or 3.1."
        )
    return document


def _placed(problem: str, text: str, position: int) -> str:
    """With the text as Python spells it, which shows a tab or a no-break space."""
    before, after = text[:position].split("\n"), text[position:].partition("\n")[0]
    return f"{problem[:200]} at line {len(before)}, near {before[-1][-30:] + after[:30]!r}"


def _unreadable(cause: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"The description is not valid JSON or YAML: {cause}.")


def _too_deep() -> TooLargeError:
    return TooLargeError(f"The description is nested more than {MAX_DEPTH} levels deep.")
