"""Validates and stores the wordings of a curated answer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sqlmodel import Session, col, func, insert, select

from citewell.answer.questions import checked_question
from citewell.checks import derived
from citewell.conversations.unanswered import digest
from citewell.errors import AlreadyExistsError, InvalidArgumentError, TooLargeError
from citewell.store.tables import CuratedAnswer, CuratedWording

MAX_WORDINGS = 500
MAX_PROJECT_WORDINGS = 10_000


def checked(questions: Iterable[str]) -> dict[str, str]:
    """Returns the different wordings by their digests, each on one line."""
    wordings: dict[str, str] = {}
    for question in questions:
        if text := " ".join(question.split()):
            wordings.setdefault(digest(text), checked_question("questions", text))
    if digest("") in wordings:
        raise InvalidArgumentError("questions has a wording of nothing but punctuation.")
    if not 1 <= len(wordings) <= MAX_WORDINGS:
        raise InvalidArgumentError(
            f"questions must have from 1 to {MAX_WORDINGS} wordings, and has {len(wordings):,}."
        )
    return wordings


def of_answers(session: Session, answer_ids: Sequence[str]) -> Mapping[str, list[str]]:
    row = CuratedWording
    theirs = select(row.answer_id, row.text).where(col(row.answer_id).in_(answer_ids))
    texts = defaultdict(list)
    for answer_id, text in session.exec(theirs.order_by(col(row.key))):
        texts[answer_id].append(text)
    return texts


def of_answer(session: Session, answer: CuratedAnswer) -> list[str]:
    return of_answers(session, [answer.id])[answer.id]


def of_project(session: Session, project_id: str) -> Mapping[str, Mapping[str, str]]:
    """Returns each answer's wordings by their digests."""
    row = CuratedWording
    its_own = select(row.answer_id, row.digest, row.text).where(row.project_id == project_id)
    by_answer: dict[str, dict[str, str]] = defaultdict(dict)
    for answer_id, key, text in session.exec(its_own.order_by(col(row.key))):
        by_answer[answer_id][key] = text
    return by_answer


def with_digests(
    session: Session, project_id: str, digests: Iterable[str]
) -> Sequence[CuratedWording]:
    row = CuratedWording
    alike = select(row).where(row.project_id == project_id, col(row.digest).in_(list(digests)))
    return session.exec(alike).all()


def store(
    session: Session, answer: CuratedAnswer, wordings: Mapping[str, str], *, takes_over: bool
) -> set[str]:
    """Replaces the answer's wordings, and returns the digests of those that are new to it."""
    its_own = select(CuratedWording).where(CuratedWording.answer_id == answer.id)
    former = {row.digest: row for row in session.exec(its_own)}
    added = wordings.keys() - former.keys()
    for row in with_digests(session, answer.project_id, added):
        if not takes_over:
            raise AlreadyExistsError(
                f"“{row.text}” has a curated answer already. Change that one, or take the wording "
                "out of it first."
            )
        remove(session, row)
    for key, row in former.items():
        if key in wordings:
            row.text = wordings[key]
        else:
            remove(session, row)
    session.flush()
    add(session, answer.project_id, {answer.id: {k: v for k, v in wordings.items() if k in added}})
    return added


def add(session: Session, project_id: str, by_answer: Mapping[str, Mapping[str, str]]) -> None:
    """Gives stored answers wordings that no answer has yet."""
    rows = [
        {"project_id": project_id, "answer_id": answer_id, "digest": key, "text": text}
        for answer_id, wordings in by_answer.items()
        for key, text in wordings.items()
    ]
    if not rows:
        return
    count = select(func.count()).where(CuratedWording.project_id == project_id)
    if session.exec(count).one() + len(rows) > MAX_PROJECT_WORDINGS:
        raise TooLargeError(
            f"A project's curated answers may have {MAX_PROJECT_WORDINGS:,} wordings in all. "
            "Delete some first."
        )
    session.exec(insert(CuratedWording), params=rows)


def remove(session: Session, row: CuratedWording) -> None:
    derived.delete_approved(session, session.get_one(CuratedAnswer, row.answer_id), [row.text])
    session.delete(row)
