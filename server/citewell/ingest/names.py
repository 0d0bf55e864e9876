"""The names by which a check or a curated answer refers to a document.

An id is not enough, because `citewell ingest` and a sync may replace a document with a new one.
"""

from collections.abc import Collection

from sqlmodel import Session, col, or_, select

from citewell.store.tables import Document

_NAMES = "id", "file_name", "url", "title"


def lasting_name(document: Document) -> str:
    """Returns the name that is most likely to stay the same when the document is replaced."""
    names = (document.url,) if document.source_id else (document.file_name, document.url)
    return next(filter(None, names), document.id)


def names_of(document: Document) -> set[str]:
    return {getattr(document, name) for name in _NAMES} - {""}


def resolve(session: Session, project_id: str, names: Collection[str]) -> dict[str, Document]:
    """Finds the document for each name. Among several, the newest enabled one wins."""
    if not (wanted := set(names) - {""}):
        return {}
    is_named = or_(*(getattr(Document, name).in_(wanted) for name in _NAMES))
    found = select(Document).where(Document.project_id == project_id, is_named)
    return {
        name: document
        for document in session.exec(found.order_by(col(Document.enabled), Document.id))
        for name in names_of(document) & wanted
    }
