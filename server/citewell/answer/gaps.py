"""Questions that the content could not answer, counted so that the owner knows what to write."""

import hashlib
import unicodedata

from sqlmodel import Session, select

from citewell.store.paging import Page, PageRequest, paginate
from citewell.store.tables import KnowledgeGap, Project, now


def record(session: Session, project_id: str, question: str) -> None:
    gap = _find(session, project_id, question) or KnowledgeGap(
        project_id=project_id, question=question, question_digest=_digest(question)
    )
    gap.occurrence_count += 1
    gap.last_asked_at = now()
    session.add(gap)


def withdraw(session: Session, project_id: str, question: str) -> None:
    if gap := _find(session, project_id, question):
        gap.occurrence_count -= 1
        if not gap.occurrence_count:
            session.delete(gap)


def _find(session: Session, project_id: str, question: str) -> KnowledgeGap | None:
    same = KnowledgeGap.project_id == project_id, KnowledgeGap.question_digest == _digest(question)
    return session.exec(select(KnowledgeGap).where(*same)).first()


def _digest(question: str) -> str:
    folded = unicodedata.normalize("NFKC", question).casefold()
    kept = (" " if unicodedata.category(c).startswith("P") and c != "#" else c for c in folded)
    return hashlib.sha256(" ".join("".join(kept).split()).encode()).hexdigest()


def list_page(session: Session, project: Project, request: PageRequest) -> Page[KnowledgeGap]:
    gaps = select(KnowledgeGap).where(KnowledgeGap.project_id == project.id)
    order = KnowledgeGap.occurrence_count, KnowledgeGap.id
    return paginate(session, gaps, request, *order, descending=True)
