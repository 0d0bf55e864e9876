"""The input and the results of retrieval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from citewell.models.base import ChatTurn
from citewell.search.scales import Scales


@dataclass(frozen=True)
class Query:
    """One interpretation of one question in a message: standalone, or as a follow-up."""

    text: str
    language: str
    subject: str = ""  # The earlier questions that it refers to, if it is read as a follow-up.
    history: Sequence[ChatTurn] = ()  # It steers the search a little, even without a subject.
    as_typed: str = ""  # Set if `text` has typos corrected.

    @property
    def in_full(self) -> str:
        return f"{self.subject} {self.text}".strip()


@dataclass(frozen=True)
class SearchScores:
    """How well a passage matches a query. Coverage is a rarity-weighted share of its words."""

    vector_score: float
    steered_vector_score: float
    word_coverage: float  # By the passage's whole document.
    fused_score: float
    word_score: float = 0
    phrase_share: float = 0
    vector_rank: int | None = None
    word_rank: int | None = None
    trust_weight: float = 1
    age_weight: float = 1

    @property
    def weight(self) -> float:
        return self.trust_weight * self.age_weight


@dataclass(frozen=True, eq=False)
class Passage:
    title: str
    url: str
    content: str
    search_text: str
    headings: Sequence[str]
    page: int
    language: str
    scores: SearchScores
    chunk_id: str = ""  # Empty for an attachment, as are the next two.
    document_id: str = ""
    chunk_key: int = 0
    file_name: str = ""
    continues_section: bool = False
    chunks: Sequence["Passage"] = ()  # What it is made of, once it has grown to its section.
    is_overview: bool = False  # It introduces the site, and that is what was asked for.
    reference: str = ""  # Of the attachment that it is from.
    is_new_attachment: bool = False
    curated_answer_id: str = ""
    toon: str = ""  # What a chat model reads in place of `content`.

    @property
    def identity(self) -> tuple[str, str, str]:
        """A key that is equal for the same passage in two searches."""
        return self.chunk_id, self.reference, self.content


class _Linked(Protocol):
    url: str
    downloadable: bool


def address_of(document_id: str, document: _Linked, public_url: str) -> str:
    """Returns where a visitor can open the document, or "" if nowhere."""
    return document.url or (f"{public_url}/files/{document_id}" if document.downloadable else "")


@dataclass(frozen=True)
class Findings:
    query: Query
    passages: Sequence[Passage]  # By fused score, and at least one.
    term_weights: Mapping[str, float]  # The question's terms. Rare ones weigh most.
    indexed_chunks: int
    known_share: float  # Of the question's terms that occur anywhere in the content.
    embedding_model: str
    scales: Scales
    is_foreign: bool = False  # The question is not in the content's main language.

    def similarity(self, passage: Passage) -> float:
        """Returns the calibrated cosine similarity. A follow-up's includes its subject."""
        scores = passage.scores
        cosine = scores.steered_vector_score if self.query.subject else scores.vector_score
        return self.scales.embedder(cosine)
