"""Suggests a confidence threshold from questions that are known to be answerable, or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlmodel import Session, col, select

from citewell.accounts.projects import ProjectSettings
from citewell.checks import definitions
from citewell.conversations import lookup
from citewell.ingest import names
from citewell.store.tables import (
    Conversation,
    Message,
    MessageTrace,
    Outcome,
    Project,
    Rating,
    RefusalReason,
)

NEEDED_OF_EACH_KIND = 10
MAX_RATED_CONVERSATIONS = 200  # Of each rating.

_CANDIDATES = [hundredths / 100 for hundredths in range(1, 100)]


@dataclass(frozen=True)
class Label:
    question: str
    confidence: float
    answerable: bool
    check_id: str = ""
    conversation_id: str = ""


@dataclass(frozen=True)
class ThresholdScore:
    confidence_threshold: float
    kept_count: int
    refused_count: int


def labels_of(session: Session, project: Project, settings: ProjectSettings) -> list[Label]:
    """Labels each question once: by its check, or else by its latest rating."""
    by_question = {
        definitions.digest_of([label.question]): label
        for label in _from_ratings(session, project, settings)
    }
    checks = definitions.of_project(session, project.id)
    documents = names.resolve(session, project.id, [check.expected_document for check in checks])
    # No threshold would mend a check whose document is gone.
    present = {"", *(name for name, document in documents.items() if document.may_answer)}
    for check in checks:
        # A curated answer's confidence is 1 or 0, and no threshold applies to it.
        if check.confidence and check.confidence < 1 and check.expected_document in present:
            label = Label(check.question, check.confidence, not check.expect_refusal, check.id)
            by_question[check.question_digest] = label
    return sorted(by_question.values(), key=lambda label: label.confidence)


def score(labels: Sequence[Label], threshold: float) -> ThresholdScore:
    return ThresholdScore(
        threshold,
        sum(one.answerable and one.confidence >= threshold for one in labels),
        sum(not one.answerable and one.confidence < threshold for one in labels),
    )


def suggest(labels: Sequence[Label], current: float) -> float | None:
    """Returns the threshold with the best balanced accuracy, or None with too few labels."""
    answerable = sum(label.answerable for label in labels)
    unanswerable = len(labels) - answerable
    if min(answerable, unanswerable) < NEEDED_OF_EACH_KIND:
        return None

    def merit(threshold: float) -> int:
        scored = score(labels, threshold)
        return scored.kept_count * unanswerable + scored.refused_count * answerable

    stretches = [(value, list(alike)) for value, alike in groupby(_CANDIDATES, merit)]
    best, widest = max(stretches, key=lambda stretch: (stretch[0], len(stretch[1])))
    # The middle of a stretch leaves most room for questions that have not been seen.
    return current if merit(current) >= best else widest[len(widest) // 2]


def _from_ratings(session: Session, project: Project, settings: ProjectSettings) -> Iterator[Label]:
    """Yields labels, oldest first. Liked replies and disliked refusals were answerable."""
    real = select(Conversation.id).where(
        Conversation.project_id == project.id, ~col(Conversation.test), ~col(Conversation.private)
    )
    latest = real.order_by(col(Conversation.id).desc()).limit(MAX_RATED_CONVERSATIONS)
    conversation_ids = [
        *session.exec(latest.where(Conversation.rated_up)),
        *session.exec(latest.where(Conversation.rated_down)),
    ]
    rated = col(Message.conversation_id).in_(conversation_ids), col(Message.rating).is_not(None)
    replies = select(Message, MessageTrace.trace).join(MessageTrace).where(*rated)
    models = project.embedding_model, settings.rerank_model if settings.rerank_enabled else ""
    for reply, trace in session.exec(replies.order_by(Message.id)).all():
        # Other models gave other confidences, and a reply from the cache names none. So did the
        # gate of 0.1.0, whose traces have no searches.
        is_comparable = "searches" in trace and (
            trace["cache_hit"] or (trace["embedding_model"], trace["rerank_model"]) == models
        )
        if is_comparable and reply.confidence and _was_decided_by_gate(reply):
            question, _ = lookup.exchange_of(session, reply)
            answerable = (reply.rating is Rating.UP) != (reply.outcome is Outcome.REFUSED)
            yield Label(question.text, reply.confidence, answerable, "", reply.conversation_id)


def _was_decided_by_gate(reply: Message) -> bool:
    """Tells whether the gate decided the reply, rather than a skill or the model's refusal."""
    return bool(reply.citations) or reply.refusal_reason is RefusalReason.LOW_CONFIDENCE
