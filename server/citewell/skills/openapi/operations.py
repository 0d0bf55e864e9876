"""Lists an OpenAPI description's operations, each as a skill or with why it cannot be one."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any
from urllib.parse import urljoin

from citewell.errors import InvalidArgumentError, TooLargeError
from citewell.skills import store
from citewell.skills.http_tools.settings import PLACEHOLDER
from citewell.skills.openapi.document import parse
from citewell.skills.openapi.inputs import OperationInputs, json_content
from citewell.skills.openapi.parts import (
    Body,
    Operation,
    Parameter,
    References,
    SecurityScheme,
    Server,
    UnusableError,
)
from citewell.skills.openapi.schemas import SchemaBudget, SchemaConverter
from citewell.validation import is_web_address

MAX_OPERATIONS = 1_000

_METHODS = {"get", "put", "post", "delete", "patch", "head", "options", "trace"}
_LABEL_CHARACTERS = 300
_WORD_BREAK = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class ListedOperation:
    label: str
    skill: Mapping[str, Any] | None = None  # With the fields of the API's `Skill`.
    problem: str = ""


def read_operations(text: str, own_url: str, base_url: str) -> list[ListedOperation]:
    """Lists the operations. `own_url` is the URL that the description came from, if any."""
    document = parse(text)
    paths = document["paths"] if isinstance(document.get("paths"), dict) else {}
    _check_count(len(paths))
    found = list(islice(_Reader(document, own_url, base_url).operations(paths), MAX_OPERATIONS + 1))
    _check_count(len(found))
    if not found:
        raise InvalidArgumentError("The description has no operation under `paths`.")
    return found


def _check_count(operations: int) -> None:
    if operations > MAX_OPERATIONS:
        raise TooLargeError(f"The description has more than {MAX_OPERATIONS:,} operations.")


class _Reader:
    def __init__(self, document: Mapping[str, Any], own_url: str, base_url: str) -> None:
        self._document = document
        self._own_url = own_url
        self._base_url = base_url
        self._references = References(document)
        self._budget = SchemaBudget()
        self._names = {store.RESERVED_NAME}

    def operations(self, paths: Mapping[str, Any]) -> Iterator[ListedOperation]:
        for path, node in paths.items():
            if path.startswith("x-"):
                continue
            try:
                item = self._references.follow(node)
            except UnusableError as problem:
                yield ListedOperation(path[:_LABEL_CHARACTERS], problem=str(problem))
                continue
            methods = [one for one in item if one in _METHODS] if isinstance(item, dict) else []
            yield from (self._found(method, path, item) for method in methods)

    def _found(self, method: str, path: str, item: Mapping[str, Any]) -> ListedOperation:
        label = f"{method.upper()} {path}"[:_LABEL_CHARACTERS]
        try:
            self._budget.begin_operation()
            nodes = item[method], item, self._document
            own, *outer = (self._references.read(Operation, node) for node in nodes)
            settings = store.checked_settings("http", self._settings(method, path, own, *outer))
            title = " ".join(own.summary[:1_000].split()) or label
            description = f"{own.summary.strip()}\n\n{own.description.strip()}".strip() or label
            self._budget.spend(min(len(description), store.MAX_DESCRIPTION_LENGTH))
        except (UnusableError, InvalidArgumentError) as problem:
            return ListedOperation(label, problem=str(problem))
        except RecursionError:
            return ListedOperation(label, problem="One of its values is nested too deep.")
        skill = {
            "kind": "http",
            "name": self._new_name(own.id, label),
            "title": title[: store.MAX_TITLE_LENGTH],
            "description": description[: store.MAX_DESCRIPTION_LENGTH],
            "http": settings.model_dump(mode="json"),
        }
        return ListedOperation(label, skill)

    def _settings(
        self, method: str, path: str, own: Operation, item: Operation, root: Operation
    ) -> dict[str, Any]:
        if not path.startswith("/"):
            raise UnusableError("Its path does not begin with a slash.")
        url = self._server_url(own.servers or item.servers or root.servers).rstrip("/") + path
        self._budget.spend(len(url))
        secret_header = self._secret_header(root.security if own.security is None else own.security)
        converter = SchemaConverter(self._references, self._budget)
        inputs = OperationInputs(converter, method.upper(), secret_header)
        listed = [self._references.read(Parameter, it) for it in item.parameters + own.parameters]
        self._budget.spend(sum(len(one.name) + len(one.description[:500]) for one in listed))
        parameters = {(one.place, one.name): one for one in listed}
        for parameter in sorted(parameters.values(), key=lambda one: one.place != "path"):
            inputs.add_parameter(parameter)
        if own.body is not None:
            inputs.add_body(self._references.read(Body, own.body))
        result = {"type": "sheet" if self._returns_a_list(own) else "card"}
        return {"method": method, "url": url, "result": result, **inputs.settings()}

    def _server_url(self, servers: list[Any]) -> str:
        if self._base_url:
            return self._base_url
        server = self._references.read(Server, servers[0] if servers else {"url": "/"})
        defaults = {name: one.default[:200] for name, one in server.variables.items()}
        url = PLACEHOLDER.sub(lambda found: defaults.get(found[1], found[0]), server.url)
        with suppress(ValueError):
            if is_web_address(url := urljoin(self._own_url, url.strip())):
                return url
        raise UnusableError("The description has no whole address for it. Give the API's address.")

    def _secret_header(self, alternatives: list[dict[str, Any]] | None) -> str:
        """Returns the header of the first security alternative that needs only one header."""
        for names in sorted(alternatives or [{}], key=lambda names: not names):
            if not names:
                return "Authorization"
            if len(names) == 1:
                reference = {"$ref": f"#/components/securitySchemes/{next(iter(names))}"}
                scheme = self._references.read(SecurityScheme, reference)
                if scheme.type in ("http", "oauth2", "openIdConnect"):
                    return "Authorization"
                if (scheme.type, scheme.place) == ("apiKey", "header"):
                    return scheme.name
        raise UnusableError("It needs a credential that does not go in one header.")

    def _returns_a_list(self, operation: Operation) -> bool:
        """Guesses whether the response is a list. This only affects display, so errors pass."""
        with suppress(UnusableError):
            _, node = json_content(self._references.read(Body, operation.responses.get("200", {})))
            schema = self._references.follow(node)
            return isinstance(schema, dict) and schema.get("type") == "array"
        return False

    def _new_name(self, operation_id: str, label: str) -> str:
        stem = _snake_case(operation_id[:_LABEL_CHARACTERS]) or _snake_case(label)
        endings = ("" if number == 1 else f"_{number}" for number in count(1))
        names = (stem[: store.MAX_NAME_LENGTH - len(ending)] + ending for ending in endings)
        self._names.add(name := next(name for name in names if name not in self._names))
        return name


def _snake_case(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "_".join(re.findall("[a-z0-9]+", _WORD_BREAK.sub("_", unaccented).lower()))
