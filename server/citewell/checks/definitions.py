"""Creates, validates and changes checks: their questions and what they expect."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlmodel import Session, col, delete, func, select

from citewell.accounts.callers import Caller, find_in_reach
from citewell.answer.questions import MAX_QUESTION_LENGTH, checked_question
from citewell.checks.phrases import MAX_PHRASE_LENGTH, MAX_PHRASES, folded
from citewell.errors import AlreadyExistsError, InvalidArgumentError, TooLargeError
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import (
    Check,
    CheckEvidence,
    CheckStatus,
    Project,
    Receipt,
    WebhookDelivery,
)
from citewell.validation import MAX_URL_LENGTH, checked_text

EDITABLE_FIELDS = (
    "question",
    "earlier_questions",
    "expected_document",
    "expected_phrases",
    "expect_refusal",
)
MAX_CHECKS = 2_000
MAX_EARLIER_QUESTIONS = 5


def find(session: Session, caller: Caller, check_id: str) -> Check:
    return find_in_reach(session, caller, Check, check_id, "check")


def list_page(
    session: Session, project: Project, status: CheckStatus | None, request: PageRequest
) -> ListPage[Check]:
    checks = select(Check).where(Check.project_id == project.id)
    if status:
        checks = checks.where(Check.status == status)
    return paginate(session, checks, request, Check.id, descending=True)


def of_project(session: Session, project_id: str) -> Sequence[Check]:
    its_own = select(Check).where(Check.project_id == project_id)
    return session.exec(its_own.order_by(Check.id)).all()


def build(project_id: str, fields: Mapping[str, Any]) -> Check:
    """Validates the fields and returns an unsaved check."""
    check = Check(
        project_id=project_id,
        question=checked_question("question", fields.get("question", "")),
        earlier_questions=_lines(
            fields, "earlier_questions", MAX_EARLIER_QUESTIONS, MAX_QUESTION_LENGTH
        ),
        expected_document=checked_text(
            "expected_document", fields.get("expected_document", ""), max_length=MAX_URL_LENGTH
        ),
        expected_phrases=_lines(fields, "expected_phrases", MAX_PHRASES, MAX_PHRASE_LENGTH),
        expect_refusal=fields.get("expect_refusal", False),
    )
    if check.expect_refusal and (check.expected_document or check.expected_phrases):
        raise InvalidArgumentError(
            "A refusal cites and says nothing, so expect_refusal cannot go with expected_document "
            "or expected_phrases."
        )
    check.question_digest = digest_of([*check.earlier_questions, check.question])
    return check


def definition_of(check: Check) -> dict[str, Any]:
    return {name: getattr(check, name) for name in EDITABLE_FIELDS}


def digest_of(questions: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(map(folded, questions))).encode()).hexdigest()


def find_duplicate(session: Session, draft: Check) -> Check | None:
    alike = Check.project_id == draft.project_id, Check.question_digest == draft.question_digest
    return session.exec(select(Check).where(*alike)).first()


def add(session: Session, draft: Check) -> Check:
    _refuse_duplicate(session, draft)
    stored = select(func.count()).where(Check.project_id == draft.project_id)
    check_count(session.exec(stored).one() + 1)
    session.add(draft)
    return draft


def check_count(count: int) -> None:
    if count > MAX_CHECKS:
        raise TooLargeError(f"A project may have {MAX_CHECKS:,} checks. Delete some first.")


def redefine(session: Session, check: Check, draft: Check) -> bool:
    """Copies the draft's definition into the check, and returns whether anything changed."""
    if definition_of(draft) == definition_of(check):
        return False
    if draft.question_digest != check.question_digest:
        _refuse_duplicate(session, draft)
        check.question_digest = draft.question_digest
        delete_copies(session, check)
    if _wordings(draft).isdisjoint(_wordings(check)):
        check.conversation_id = check.visitor_hash = check.subject = None
    check.sqlmodel_update(definition_of(draft))
    forget_run(session, check)
    return True


def forget_run(session: Session, check: Check) -> None:
    check.status, check.basis, check.ran_at = CheckStatus.PENDING, "", None
    check.error, check.problems, check.confidence = "", [], None
    session.exec(delete(CheckEvidence).where(col(CheckEvidence.check_id) == check.id))


def delete_copies(session: Session, check: Check) -> None:
    """Deletes the check's webhook deliveries and receipts, which may quote a visitor."""
    session.exec(delete(WebhookDelivery).where(col(WebhookDelivery.check_id) == check.id))
    session.exec(delete(Receipt).where(col(Receipt.check_id) == check.id))


def _wordings(check: Check) -> set[str]:
    return set(map(folded, (*check.earlier_questions, check.question)))


def _refuse_duplicate(session: Session, draft: Check) -> None:
    if duplicate := find_duplicate(session, draft):
        raise AlreadyExistsError(
            f"This question has a check already, {duplicate.id}. Change that one."
        )


def _lines(fields: Mapping[str, Any], name: str, most: int, max_length: int) -> list[str]:
    """Validates a list of texts and puts each on one line, as a CSV cell needs."""
    lines = [" ".join(text.split()) for text in fields.get(name, ()) if text.strip()]
    if len(lines) > most:
        raise InvalidArgumentError(f"{name} has {len(lines):,} entries, and the limit is {most}.")
    return [checked_text(name, line, max_length=max_length) for line in lines]
