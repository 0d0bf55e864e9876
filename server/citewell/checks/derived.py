"""Creates checks from approved answers to gaps."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session

from citewell.checks import definitions
from citewell.checks.evidence import CheckAnswer
from citewell.checks.phrases import opening_sentences, sentences_of
from citewell.store.tables import Check, CheckEvidence, CuratedAnswer


def from_approval(
    session: Session, answer: CuratedAnswer, wordings: Sequence[str], former_text: str
) -> None:
    """Gives each wording of an approved answer a check.

    The limit on checks is ignored, since it must not block an answer.
    """
    expected = {
        "expected_document": answer.document_id,
        "expected_phrases": opening_sentences(answer.text),
    }
    for wording in wordings:
        draft = definitions.build(answer.project_id, {"question": wording, **expected})
        if (check := definitions.find_duplicate(session, draft)) is None:
            session.add(draft)
            continue
        is_same_document = check.expected_document == draft.expected_document
        if is_same_document and _has_own_phrases(session, check, former_text):
            draft.expected_phrases = check.expected_phrases
        definitions.redefine(session, check, draft)


def delete_approved(session: Session, answer: CuratedAnswer, wordings: Iterable[str]) -> None:
    """Deletes the checks that hold these wordings to an approved answer."""
    for wording in wordings if answer.document_id else ():
        draft = definitions.build(answer.project_id, {"question": wording})
        check = definitions.find_duplicate(session, draft)
        if check and check.expected_document == answer.document_id:
            session.delete(check)


def _has_own_phrases(session: Session, check: Check, former_answer: str) -> bool:
    """Tells whether the check expects any phrase that is not a sentence of an earlier answer."""
    texts = [former_answer]
    if (kept := session.get(CheckEvidence, check.id)) and kept.passing_answer:
        texts += [one.content for one in CheckAnswer.model_validate(kept.passing_answer).passages]
    return bool(set(check.expected_phrases).difference(*map(sentences_of, texts)))
