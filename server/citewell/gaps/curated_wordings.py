"""Gives gaps' questions to a curated answer as its wordings, and takes them back."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, col, select

from citewell.checks import derived
from citewell.conversations.unanswered import digest
from citewell.curated import origins, wordings
from citewell.curated.editing import announce
from citewell.gaps import catalog
from citewell.store.tables import CuratedAnswer, CuratedWording, KnowledgeGap, RefusedQuestion


def asked_in(session: Session, gaps: Iterable[KnowledgeGap]) -> list[str]:
    """Returns the gaps' latest wordings, up to as many as an answer may have."""
    asked: list[str] = []
    for gap in gaps:
        room = wordings.MAX_WORDINGS - len(asked)
        asked += [one.text for one in catalog.examples(session, gap, room)]
    return asked


def give(
    session: Session,
    answer: CuratedAnswer,
    own: Sequence[str],
    asked: Sequence[str],
    left_out: Sequence[str],
    former_text: str,
) -> None:
    """Gives the answer its own wordings and visitors'. An approved one gets a check on each."""
    unwanted = {digest(""), *map(digest, left_out)}
    different: dict[str, str] = {}
    for text in *own, *asked:
        different.setdefault(digest(text), text)
    texts = [text for key, text in different.items() if key not in unwanted]
    wanted = wordings.checked(texts[: wordings.MAX_WORDINGS])
    wordings.store(session, answer, wanted, takes_over=True)
    origins.record(session, answer.project_id, wanted.keys() & set(map(digest, asked)))
    if answer.document_id:
        derived.from_approval(session, answer, list(wanted.values()), former_text)
    announce(session, answer)


def extend(session: Session, answer: CuratedAnswer, asked: Sequence[str]) -> None:
    """Adds the visitors' wordings that no answer has."""
    held = wordings.with_digests(session, answer.project_id, map(digest, asked))
    unwanted = {digest(""), *(row.digest for row in held)}
    if new := [text for text in asked if digest(text) not in unwanted]:
        give(session, answer, wordings.of_answer(session, answer), new, (), answer.text)


def take_back(session: Session, answered: KnowledgeGap, other: KnowledgeGap) -> None:
    """Takes the other gap's wordings from the first one's answer, unless it would have none."""
    if (answer := session.get(CuratedAnswer, answered.curated_answer_id)) is None:
        return
    asked = select(RefusedQuestion.digest).where(RefusedQuestion.gap_id == other.id)
    theirs = select(CuratedWording).where(
        CuratedWording.answer_id == answer.id,
        col(CuratedWording.digest).in_(asked),
        CuratedWording.digest != digest(answered.published_question),
    )
    rows = session.exec(theirs).all()
    if 0 < len(rows) < len(wordings.of_answer(session, answer)):
        announce(session, answer)
        for row in rows:
            wordings.remove(session, row)
