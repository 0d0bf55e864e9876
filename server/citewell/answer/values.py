"""What the stages hand to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citewell.accounts.projects import ProjectSettings
from citewell.answer.trace import Ranking
from citewell.checks import checked_text
from citewell.models.base import Turn
from citewell.store.tables import Outcome, RefusalReason

MAX_QUESTION_LENGTH = 4_000


def checked_question(field_name: str, text: str) -> str:
    return checked_text(field_name, text, max_length=MAX_QUESTION_LENGTH, required=True)


@dataclass(frozen=True)
class Question:
    project_id: str
    settings: ProjectSettings
    text: str
    history: Sequence[Turn] = ()  # Oldest first.


@dataclass(frozen=True)
class Passage:
    title: str
    url: str
    content: str
    search_text: str
    headings: Sequence[str]
    page: int
    ranking: Ranking


@dataclass(frozen=True)
class Findings:
    passages: Sequence[Passage] = ()  # Best first.
    term_weights: Mapping[str, float] = field(default_factory=dict)  # Rare terms weigh most.
    indexed_chunks: int = 0


@dataclass(frozen=True)
class Verdict:
    confidence: float
    refusal: RefusalReason | None


@dataclass(frozen=True)
class Source:
    """A passage that a reply used, and the part of it that bears on the question."""

    passage: Passage
    quote: str


@dataclass(frozen=True)
class Composed:
    """Follows the reply's text. `Outcome.REFUSED` means that the chat model declined."""

    outcome: Outcome
    sources: Sequence[Source] = ()


@dataclass(frozen=True)
class Citation:
    number: int
    document_id: str
    title: str
    url: str
    quote: str
    page: int
    headings: Sequence[str]


@dataclass(frozen=True)
class Ending:
    """The last thing that the pipeline yields, after the reply's text."""

    outcome: Outcome
    citations: Sequence[Citation] = ()
    refusal: RefusalReason | None = None
