"""Finds the recent questions that a curated answer would take."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from sqlmodel import Session, col, select

from citewell.answer.curated.finder import CuratedFinder
from citewell.answer.curated.wordings import WordingIndex
from citewell.answer.message.analysis import read_message
from citewell.answer.values import Question
from citewell.conversations.unanswered import digest
from citewell.store.tables import Conversation, Message, Outcome, Role
from citewell.text import languages

TRIED_QUESTIONS = 500
_READ_MESSAGES = 4_000


@dataclass(frozen=True)
class RecentExchange:
    question: str
    conversation_id: str
    outcome: Outcome | None


def recent_exchanges(session: Session, project_id: str) -> list[RecentExchange]:
    """Returns visitors' readable questions, from the newest conversation back."""
    said = select(Message.role, Message.text, Message.conversation_id, Message.outcome)
    real = Conversation.project_id == project_id, ~col(Conversation.test)
    latest = said.join(Conversation).where(*real, ~col(Conversation.private))
    latest = latest.order_by(col(Conversation.id).desc(), col(Message.id).desc())
    rows = session.exec(latest.limit(_READ_MESSAGES))
    return [
        RecentExchange(text, conversation_id, Outcome(reply[3]) if reply[3] else None)
        for reply, (role, text, conversation_id, _) in pairwise(rows)
        if role is Role.USER and text
    ]


def most_recent(exchanges: Sequence[RecentExchange]) -> dict[RecentExchange, int]:
    """Returns the latest exchange for each different question, with how often it was asked."""
    counts = Counter(digest(one.question) for one in exchanges)
    latest = {digest(one.question): one for one in reversed(exchanges)}
    return {latest[key]: counts[key] for key in islice(counts, TRIED_QUESTIONS)}


def taken_by(
    finder: CuratedFinder,
    question: Question,
    draft: WordingIndex,
    exchanges: Sequence[RecentExchange],
) -> list[RecentExchange]:
    """Returns the exchanges whose question would get the draft's answer, once it is saved.

    `question` gives the project's settings, whatever it asks.
    """
    (answer_id,) = draft.profiles
    saved = finder.indexes.of(question.project_id, question.content_version).joined(draft)

    def is_taken(message: str) -> bool:
        asked = replace(question, language=languages.detect(message, question.language))
        # Few questions match the draft, so only those are compared with the other answers too.
        return draft.exactly(message) == answer_id or any(
            (draft.exactly(part) or draft.by_meaning(part))
            and finder.answer_id(saved, asked, part) == answer_id
            for part in read_message(message, asked.language).questions
        )

    return [one for one in exchanges if is_taken(one.question)]
