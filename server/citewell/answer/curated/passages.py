"""Follows a curated answer's passage through its document's changes.

Nothing about a change is stored. The passage is looked up whenever it is needed, so the very next
answer has the new text.
"""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from citewell.ingest import names
from citewell.search.hidden import is_current
from citewell.store.tables import Chunk, CuratedAnswer, Document, SearchIndex
from citewell.text.edits import edited_version

ANSWERING_CHUNKS = select(Chunk).where(
    Chunk.index_key == SearchIndex.key, SearchIndex.active, is_current()
)


@dataclass(frozen=True)
class FollowedPassage:
    document: Document | None
    chunk: Chunk | None = None  # None if the passage has gone.


def follow(session: Session, answer: CuratedAnswer) -> FollowedPassage:
    name = answer.passage_document_name
    document = session.get(Document, answer.passage_document_id)
    document = document or names.resolve(session, answer.project_id, [name]).get(name)
    if document is None or not document.may_answer:
        return FollowedPassage(document)
    its_own = ANSWERING_CHUNKS.where(Chunk.document_id == document.id).order_by(col(Chunk.key))
    alike = session.exec(its_own.where(Chunk.content == answer.text)).all()
    section = [one for one in alike if one.headings == answer.passage_headings]
    if section:
        return FollowedPassage(document, section[0])
    # Only its own section is searched, since a like one may be about another plan or product.
    texts = session.connection().execute(
        its_own.with_only_columns(col(Chunk.key), col(Chunk.content), col(Chunk.headings))
    )
    keys = {text: key for key, text, headings in texts if headings == answer.passage_headings}
    if not keys:  # Its heading may have been renamed.
        return FollowedPassage(document, alike[0] if len(alike) == 1 else None)
    edited = edited_version(answer.text, list(keys))
    return FollowedPassage(document, session.get(Chunk, keys[edited]) if edited else None)
