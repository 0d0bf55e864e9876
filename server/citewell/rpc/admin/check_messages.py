"""Converts checks and their results to the API's messages."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from sqlmodel import Session

from citewell.checks import definitions
from citewell.checks.evidence import Change, CheckAnswer
from citewell.checks.runner import CheckRunner
from citewell.ingest import names
from citewell.rpc import etags
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import Check, CheckEvidence, CheckStatus, Project
from citewell.v1 import check_pb2 as pb
from citewell.v1.conversation_pb2 import Citation, Outcome
from citewell.v1.member_pb2 import FieldChange


def listed(
    runner: CheckRunner, session: Session, project_id: str, rows: Sequence[Check]
) -> Iterator[pb.Check]:
    basis = runner.basis_of(session, session.get_one(Project, project_id))
    documents = names.resolve(session, project_id, [row.expected_document for row in rows])
    for row in rows:
        document = documents.get(row.expected_document)
        yield pb.Check(
            id=row.id,
            project_id=row.project_id,
            etag=etags.of(row),
            create_time=timestamp(row.created_at),
            conversation_id=row.conversation_id or "",
            document_id=document.id if document else "",
            document_title=document.title if document else "",
            status=enum(pb.CheckStatus, row.status),
            due=row.basis != basis.digest,
            problems=[row.error] if row.status is CheckStatus.ERROR else row.problems,
            run_time=timestamp(row.ran_at),
            **definitions.definition_of(row),
        )


def whole(runner: CheckRunner, session: Session, row: Check) -> pb.Check:
    """Converts one check, adding its latest answer and what has changed since it last passed."""
    (check,) = listed(runner, session, row.project_id, [row])
    kept = session.get(CheckEvidence, row.id)
    if kept is None or row.status is CheckStatus.ERROR:
        return check
    after = CheckAnswer.model_validate(kept.answer)
    check.answer.CopyFrom(_answer(after))
    if kept.passing_answer:
        before = CheckAnswer.model_validate(kept.passing_answer)
        check.passing_answer.CopyFrom(_answer(before))
        check.content_changes.extend(_change(Change(**one)) for one in kept.content_changes)
        check.setting_changes.extend(_setting_changes(before, after))
    return check


def proposal(session: Session, draft: Check, answer: str) -> pb.CheckProposal:
    name = draft.expected_document
    document = names.resolve(session, draft.project_id, [name]).get(name)
    existing = definitions.find_duplicate(session, draft)
    return pb.CheckProposal(
        check=pb.Check(
            document_id=document.id if document else "",
            document_title=document.title if document else "",
            **definitions.definition_of(draft),
        ),
        answer=answer,
        existing_check_id=existing.id if existing else "",
    )


def summary(by_status: Counter[CheckStatus], due: int) -> pb.CheckSummary:
    counts = {f"{status}_count": count for status, count in by_status.items()}
    return pb.CheckSummary(due_count=due, **counts)


def _answer(answer: CheckAnswer) -> pb.CheckAnswer:
    return pb.CheckAnswer(
        text=answer.text,
        outcome=enum(Outcome, answer.outcome),
        citations=[Citation(**asdict(passage.citation)) for passage in answer.passages],
        confidence=answer.confidence,
        create_time=timestamp(answer.given_at),
    )


def _change(change: Change) -> pb.ContentChange:
    kind = enum(pb.ContentChangeKind, change.kind)
    return pb.ContentChange(kind=kind, **change.model_dump(exclude={"kind"}))


def _setting_changes(before: CheckAnswer, after: CheckAnswer) -> Iterator[FieldChange]:
    for name in before.settings | after.settings:
        old, new = (
            json.dumps(answer.settings[name], ensure_ascii=False) if name in answer.settings else ""
            for answer in (before, after)
        )
        if old != new:
            yield FieldChange(field=name, before=old, after=new)
