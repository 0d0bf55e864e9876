"""Models of the OpenAPI objects that the import reads, and the resolver of their `$ref`s."""

from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from citewell.validation import first_problem

_MAX_HOPS = 20


class UnusableError(Exception):
    """Raised when one operation cannot become a skill. The others are still imported."""


class OpenApiObject(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Drops null values, which YAML gives to a key with nothing after it."""
        if not isinstance(given, dict):
            return given
        return {name: given[name] for name in cls._names() if given.get(name) is not None}

    @classmethod
    def _names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]


class Variable(OpenApiObject):
    default: str


class Server(OpenApiObject):
    url: str = Field(max_length=2_000)
    variables: dict[str, Variable] = Field({}, max_length=20)


class Media(OpenApiObject):
    schema_: Any = Field({}, alias="schema")


class Body(OpenApiObject):
    """The body of a request or a response."""

    required: bool = False
    content: dict[str, Media | None] = Field({}, max_length=50)


class Parameter(OpenApiObject):
    name: str = Field(max_length=100)
    place: str = Field(alias="in")
    description: str = ""
    required: bool = False
    style: str = ""
    explode: bool = True
    schema_: Any = Field(None, alias="schema")
    is_identity: bool = Field(False, alias="x-citewell-identity")


class SecurityScheme(OpenApiObject):
    type: str
    name: str = ""
    place: str = Field("", alias="in")


class Operation(OpenApiObject):
    """An operation. Also models a path item or the root, whose fields an operation inherits."""

    id: str = Field("", alias="operationId")
    summary: str = ""
    description: str = ""
    servers: list[Any] = Field([], max_length=100)
    parameters: list[Any] = Field([], max_length=200)
    body: Any = Field(None, alias="requestBody")
    responses: dict[str, Any] = Field({}, max_length=100)
    security: list[dict[str, Any]] | None = Field(None, max_length=20)


_Part = TypeVar("_Part", bound=OpenApiObject)


class References:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self._document = document

    def read(self, kind: type[_Part], node: Any) -> _Part:
        try:
            return kind.model_validate(self.follow(node))
        except ValidationError as error:
            field, problem = first_problem(error)
            where = f"The {kind.__name__.lower()}" + (f"'s “{field}”" if field else "")
            raise UnusableError(f"{where} is not valid OpenAPI. {problem}.") from None

    def follow(self, node: Any) -> Any:
        for _ in range(_MAX_HOPS):
            if not (isinstance(node, dict) and "$ref" in node):
                return node
            node = self.target(node["$ref"])
        raise UnusableError("Its references lead in a circle.")

    def target(self, reference: Any) -> Any:
        """Resolves a `$ref` within the document. It never fetches a URL or reads a file."""
        shown = str(reference)[:200] if isinstance(reference, str) else "something"
        if not shown.startswith("#/"):
            raise UnusableError(f"It refers to {shown}. Bundle the description into one file.")
        node: Any = self._document
        try:
            for step in unquote(reference[2:1_000]).split("/"):
                name = step.replace("~1", "/").replace("~0", "~")
                node = node[int(name) if isinstance(node, list) else name]
        except (LookupError, TypeError, ValueError):
            raise UnusableError(f"It refers to {shown}, which the description lacks.") from None
        return node
