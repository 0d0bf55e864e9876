"""Creates checks from approved answers to gaps."""

from typing import Any, NamedTuple

from sqlmodel import Session

from citewell.checks import definitions
from citewell.checks.evidence import CheckAnswer
from citewell.checks.phrases import sentences_of, surely_quoted
from citewell.store.tables import (
    Check,
    CheckEvidence,
    KnowledgeGap,
)


class Approval(NamedTuple):
    question: str
    answer: str


def from_approval(session: Session, gap: KnowledgeGap, former: Approval) -> None:
    """Creates or updates the check for an approved answer.

    The limit on checks is ignored, since it must not block an answer. The published wording
    replaces the visitor's own, which may be personal.
    """
    fields: dict[str, Any] = {
        "question": gap.published_question,
        "expected_document": gap.answer_document_id,
        "expected_phrases": surely_quoted(gap.answer),
    }
    draft = definitions.build(gap.project_id, fields)
    wordings = filter(None, (gap.published_question, former.question, gap.question))
    drafts = (definitions.build(gap.project_id, {"question": one}) for one in wordings)
    twins = (definitions.find_duplicate(session, one) for one in drafts)
    if (check := next(filter(None, twins), None)) is None:
        session.add(draft)
        return
    is_same_document = check.expected_document == draft.expected_document
    if is_same_document and _has_own_phrases(session, check, former.answer):
        draft.expected_phrases = check.expected_phrases
    definitions.redefine(session, check, draft)


def _has_own_phrases(session: Session, check: Check, former_answer: str) -> bool:
    """Tells whether the check expects any phrase that is not a sentence of an earlier answer."""
    texts = [former_answer]
    if (kept := session.get(CheckEvidence, check.id)) and kept.passing_answer:
        texts += [one.content for one in CheckAnswer.model_validate(kept.passing_answer).passages]
    return bool(set(check.expected_phrases).difference(*map(sentences_of, texts)))
