"""The interface of a kind of skill. A kind sees plain data, and never encryption keys or rows."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from citewell.embeds.editing.drafts import Edit, EmbedDraft
from citewell.embeds.pictures import ConversationPicture
from citewell.embeds.results import Result
from citewell.errors import CitewellError
from citewell.skills.environment import SkillEnvironment

USUAL_SECONDS = 20
MAX_SECONDS = 300


class SkillError(CitewellError):
    """A failed call. The visitor and the model see the message; only the owner sees `detail`."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail


class InDoubtError(SkillError):
    """A failure after which it is unknown whether the service acted on the request."""


@dataclass(frozen=True)
class Invocation:
    id: str  # The same if the call is run again after a restart.
    arguments: Mapping[str, Any]  # They fit the tool's schema.
    subject: str = ""  # The visitor's verified identity.
    is_private: bool = False
    drafts: Mapping[str, EmbedDraft] = field(default_factory=dict)  # By reference.
    pictures: Mapping[str, ConversationPicture] = field(default_factory=dict)  # By reference.


@dataclass(frozen=True)
class Output:
    data: Any  # JSON, for the model.
    results: Sequence[Result] = ()
    edits: Sequence[Edit] = ()
    shows: Sequence[str] = ()  # Earlier embeds to show again as cards, by id.
    is_external: bool = False  # Whether it must be marked as not the owner's content.


@dataclass(frozen=True)
class ToolRequest:
    """The request that a tool will send, apart from its headers."""

    action: str  # An HTTP method, or the name of an MCP tool.
    url: str
    body: str = ""  # JSON.
    identity: str = ""


@dataclass(frozen=True)
class Tool:
    name: str  # It begins with the skill's name, to be unique in the project.
    title: str
    description: str
    parameters: Mapping[str, Any]
    run: Callable[[Invocation], Awaitable[Output]]
    host: str = ""  # Where it sends its arguments, if they leave the server.
    # Set for a write tool, which runs only after the visitor has seen and confirmed this request.
    request: Callable[[Invocation], ToolRequest] | None = None
    needs_identity: bool = False
    is_long: bool = False  # The answer does not wait for it.
    uses_drafts: bool = False  # It gets the conversation's drafts, and its cards become drafts.
    uses_pictures: bool = False  # It gets the conversation's pictures.
    time_limit_seconds: float = USUAL_SECONDS


class SkillSettings(BaseModel):
    """A kind's settings. Fields are named as in its protobuf message, with lower-case enums."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @property
    def address(self) -> str:
        """Returns the URL that the skill's secret is sent to, if any."""
        return ""


Settings = TypeVar("Settings", bound=SkillSettings)


@dataclass(frozen=True)
class Configured(Generic[Settings]):
    """One project's skill, with its validated settings and its decrypted secret."""

    id: str
    name: str
    title: str
    description: str
    settings: Settings
    secret: str = field(repr=False)
    environment: SkillEnvironment


@dataclass(frozen=True)
class Kind(Generic[Settings]):
    title: str
    summary: str  # For the owner.
    description: str  # For the model.
    settings: type[Settings]
    # Lists the tools. It is called for every question, so it must do no slow work.
    tools: Callable[[Configured[Settings]], Sequence[Tool]]
    repeatable: bool = False
    needs_chat_model: bool = True
    obstacle: Callable[[SkillEnvironment], str] = lambda _: ""  # Why this server cannot run it.
