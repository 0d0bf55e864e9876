"""Finds the sections for a keystroke. It runs no model, so it is quick and costs no tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import bindparam, select
from sqlmodel import Session, col

from citewell.accounts.projects import ProjectSettings
from citewell.answer.cite import link_to
from citewell.answer.passages import address_of
from citewell.answer.retrieval.query import MAX_LANGUAGES, rarest
from citewell.answer.retrieval.retrieve import tagged_chunks
from citewell.errors import FailedPreconditionError
from citewell.ingest import tags
from citewell.search.catalog import Catalog, active_index
from citewell.store.tables import Chunk, Document, IndexedDocument, Project
from citewell.text.markdown.writing import escape
from citewell.validation import checked_text
from citewell.visitor_search.query import QueryReader, TypedWord
from citewell.visitor_search.ranking import best_sections
from citewell.visitor_search.snippets import Mark, Marker
from citewell.visitor_search.vocabulary import Vocabularies

MAX_QUERY_LENGTH = 200

_CANDIDATES = 60
_ROWS: Any = (
    select(
        *map(col, (Chunk.document_id, Chunk.content, Chunk.search_text, Chunk.headings)),
        *map(col, (Chunk.page, Chunk.term_counts, IndexedDocument.language)),
        *map(col, (Document.title, Document.url, Document.downloadable, Document.verified_at)),
        *map(col, (Document.trust_score, Document.chunk_trust_scores)),
        col(IndexedDocument.term_counts).label("document_term_counts"),
    )
    .join_from(Chunk, Document, col(Chunk.document_id) == Document.id)
    .join(IndexedDocument)
    .where(col(IndexedDocument.index_key) == Chunk.index_key, col(IndexedDocument.searchable))
    .where(col(Chunk.key).in_(bindparam("keys", expanding=True)))
    .order_by(col(Chunk.key))
)


@dataclass(frozen=True)
class Hit:
    document_id: str
    title: str
    url: str
    snippet: str
    heading: str
    snippet_url: str
    title_marks: Sequence[Mark]
    heading_marks: Sequence[Mark]
    snippet_marks: Sequence[Mark]


@dataclass(frozen=True)
class SectionFinder:
    catalog: Catalog
    public_url: str
    vocabularies: Vocabularies = field(default_factory=Vocabularies)

    def find(
        self,
        session: Session,
        project: Project,
        settings: ProjectSettings,
        query: str,
        tag_ids: Sequence[str],
    ) -> list[Hit]:
        if not settings.visitor_search_enabled:
            raise FailedPreconditionError(
                "This project has no search for visitors: visitor_search_enabled is off."
            )
        checked_text("query", query, max_length=MAX_QUERY_LENGTH)
        tag_ids = tags.checked_ids(session, project.id, tag_ids)
        index = active_index(session, project.id)
        if index is None or not index.chunk_count:
            return []
        opened = self.catalog.open(index)
        words = QueryReader(
            self.vocabularies.of(session, index, project.content_version),
            list(index.languages)[:MAX_LANGUAGES],
            index.chunk_count,
            partial(opened.frequencies, session),
        ).read(query)
        among = tagged_chunks(session, index, tag_ids)
        keys = opened.matching(session, _terms_to_match(words), _CANDIDATES, among)
        if not keys or not (rows := session.connection().execute(_ROWS, {"keys": keys}).all()):
            return []
        best = best_sections(words, rows, index, settings.document_staleness_days)
        return [self._hit(row, Marker(words, row.language)) for row in best]

    def _hit(self, row: Any, marker: Marker) -> Hit:
        # The first line of what is indexed is the path of headings.
        sentences = marker.snippet(row.search_text.partition("\n")[2])
        snippet, url = " ".join(sentences), address_of(row.document_id, row, self.public_url)
        heading = row.headings[-1] if row.headings else ""
        heading = "" if heading.casefold() == row.title.casefold() else heading
        opening = escape(sentences[0].removesuffix("…")) if sentences else ""
        marks = map(marker.marks, (row.title, heading, snippet))
        link = link_to(url, row.page, opening)
        return Hit(row.document_id, row.title, url, snippet, heading, link, *marks)


def _terms_to_match(words: Sequence[TypedWord]) -> dict[str, int]:
    """Returns the rarest words' terms. The backends favour rare terms, so some are left out."""
    by_word: dict[str, dict[str, int]] = {}
    for word in (word for word in words if word.terms):
        likeliest = max(word.terms, key=word.terms.__getitem__)
        # Its rarer completions would crowd a word out that can fill the candidates by itself.
        least = word.frequencies[likeliest] if word.frequencies[likeliest] >= _CANDIDATES else 0
        by_word[likeliest] = {term: n for term, n in word.frequencies.items() if n >= least}
    postings = {name: sum(terms.values()) for name, terms in by_word.items()}
    return {term: n for name in rarest(by_word, postings) for term, n in by_word[name].items()}
