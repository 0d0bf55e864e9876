"""Loads an OpenAPI description from JSON or YAML, and refuses alias bombs and deep nesting."""

import json
import re
from typing import Any, ClassVar

import yaml

from citewell.errors import TooLargeError, UnreadableFileError

MAX_DEPTH = 100

_CHARACTERS_A_VALUE = 30  # The time to load it goes by the number of values.
_LONGEST_NUMBER = 100


def load(text: str, max_characters: int) -> Any:
    """Parses JSON or YAML. `max_characters` limits YAML's size once its aliases are expanded."""
    text = text.removeprefix("\ufeff")
    try:
        is_json = text.lstrip().startswith("{")
        return _as_json(json.loads(text) if is_json else _yaml(text, max_characters))
    except json.JSONDecodeError as error:
        raise _unreadable(_with_position(text, error.pos)) from None
    except yaml.MarkedYAMLError as error:
        position = error.problem_mark.index if error.problem_mark else 0
        raise _unreadable(_with_position(text, position)) from None
    except RecursionError:
        raise _too_deep() from None
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError):
        raise _unreadable("it holds a character or a value that JSON cannot") from None


class _Loader(yaml.CSafeLoader):
    """Loads YAML 1.2, as OpenAPI asks: `no`, `12:30`, `007` and dates are strings."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def _yaml(text: str, max_characters: int) -> Any:
    _check_expansion(text, max_characters)
    return yaml.load(text, _Loader)


def _check_expansion(text: str, max_characters: int) -> None:
    """Checks depth and size first: the loader recurses in C, and aliases can hide gigabytes."""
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
            sizes[event.anchor] = max_characters  # An alias inside it would never end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = total - start
        if len(unclosed) > MAX_DEPTH:
            raise _too_deep()
        if total > max_characters:
            raise TooLargeError(
                f"With its aliases written out, the description has more than "
                f"{max_characters:,} characters, at {_CHARACTERS_A_VALUE} extra a value."
            )


def _as_json(value: Any) -> Any:
    """Returns the value with string keys, no lone surrogates, and numbers that fit a float."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    return json.loads(text, parse_int=_whole_number)


def _whole_number(text: str) -> int:
    if len(text) > _LONGEST_NUMBER:
        raise ValueError(text)
    return int(text)


def _with_position(text: str, position: int) -> str:
    """Gives the line number and the nearby text, whose `repr` shows a tab or a no-break space."""
    before, after = text[:position].split("\n"), text[position:].partition("\n")[0]
    return f"there is a mistake at line {len(before)}, near {before[-1][-30:] + after[:30]!r}"


def _unreadable(cause: str) -> UnreadableFileError:
    return UnreadableFileError(f"The description is not valid JSON or YAML: {cause}.")


def _too_deep() -> TooLargeError:
    return TooLargeError(f"The description is nested more than {MAX_DEPTH} levels deep.")
