"""Says which of a project's recent questions the confidence threshold decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlmodel import Session, col, select

from citewell.accounts.projects import ProjectSettings
from citewell.answer.search import LEAST_SUBJECT_CHANCE_FOR_MODEL
from citewell.conversations import browsing
from citewell.store.tables import Message, MessageTrace, Outcome, RefusalReason

_STOPPED_AT_THE_GATE = RefusalReason.NO_CONTENT, RefusalReason.LOW_CONFIDENCE


class Decider(StrEnum):
    THRESHOLD = "threshold"
    CHAT_MODEL = "chat_model"
    SKILL = "skill"
    CURATED_ANSWER = "curated_answer"
    NO_CONTENT = "no_content"


@dataclass(frozen=True)
class RecentQuestion:
    question: Message
    reply: Message
    decider: Decider

    @property
    def passed(self) -> bool:
        return self.reply.refusal_reason not in _STOPPED_AT_THE_GATE

    def passes(self, threshold: float) -> bool:
        if self.decider is not Decider.THRESHOLD:
            return self.passed
        return (self.reply.confidence or 0) >= threshold


def recent(session: Session, project_id: str, settings: ProjectSettings) -> list[RecentQuestion]:
    exchanges = browsing.recent_questions(session, project_id)
    written = [reply.id for _, reply in exchanges if reply.outcome is Outcome.GENERATED]
    stored = select(MessageTrace).where(col(MessageTrace.message_id).in_(written))
    traces = {one.message_id: one.trace for one in session.exec(stored)}
    return [
        RecentQuestion(asked, reply, _decider(asked, reply, traces.get(reply.id, {}), settings))
        for asked, reply in exchanges
    ]


def _decider(
    question: Message, reply: Message, trace: Mapping[str, Any], settings: ProjectSettings
) -> Decider:
    """`trace` is empty unless a chat model wrote the reply."""
    if reply.curated_answer_id:
        return Decider.CURATED_ANSWER
    if any(call["embed_id"] for call in trace.get("skill_calls", ())):
        return Decider.SKILL
    if reply.refusal_reason is RefusalReason.NO_CONTENT or (
        reply.refusal_reason is RefusalReason.LOW_CONFIDENCE and not reply.confidence
    ):
        return Decider.NO_CONTENT
    # As in `Pipeline.passages_for_model`.
    is_asked = question.embed_ids or (settings.chat_when_unsure and _may_be_on_subject(reply))
    return Decider.CHAT_MODEL if settings.has_chat_model and is_asked else Decider.THRESHOLD


def _may_be_on_subject(reply: Message) -> bool:
    """The chance of that is not stored, but it is never below the confidence."""
    return (
        reply.outcome in (Outcome.GENERATED, Outcome.NOT_SURE)
        or reply.refusal_reason is RefusalReason.NOT_IN_PASSAGES
        or (reply.confidence or 0) >= LEAST_SUBJECT_CHANCE_FOR_MODEL
    )
