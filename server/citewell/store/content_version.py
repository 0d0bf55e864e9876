"""Ties cached answers to the content that they came from."""

from sqlmodel import Session, col, delete, update

from citewell.store.tables import CachedAnswer, Project


def forget_answers(session: Session, project_id: str) -> None:
    """For whatever changes what a project would answer, in the same transaction.

    The new version keeps out of the cache the answers that are still being written.
    """
    project = update(Project).where(col(Project.id) == project_id)
    session.exec(project.values(content_version=Project.content_version + 1))
    session.exec(delete(CachedAnswer).where(col(CachedAnswer.project_id) == project_id))


def forget_all_answers(session: Session) -> None:
    session.exec(update(Project).values(content_version=Project.content_version + 1))
    session.exec(delete(CachedAnswer))
