"""Stores a finished reply, and updates the caps, the tallies and the refused questions."""

from collections import Counter
from dataclasses import asdict

from sqlmodel import Session, col, update

from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Exchange, Question
from citewell.chat import concealment
from citewell.conversations import sealing, search_terms, signals, unanswered
from citewell.conversations.activity import JUDGED, Count, band_of
from citewell.conversations.removal import forget_cached_answers
from citewell.crypto.working_copies import WorkingCopies
from citewell.ingest import documents
from citewell.models.base import Usage
from citewell.store import tallies
from citewell.store.tables import (
    Conversation,
    CuratedAnswer,
    Message,
    MessageTrace,
    Outcome,
    Project,
    RefusalReason,
)


def record(
    session: Session, copies: WorkingCopies, exchange: Exchange, text: str, ending: Ending
) -> Message | None:
    """Stores the reply and returns it, or returns None if it was deleted meanwhile."""
    question, trace = exchange.question, exchange.trace
    usage = count_tokens(session, question, trace)
    if (reply := session.get(Message, exchange.reply_id)) is None:
        forget_cached_answers(session, question.project_id, [question.text])
        return None
    conversation = session.get_one(Conversation, reply.conversation_id)
    said = {
        "text": text,
        "citations": [asdict(citation) for citation in ending.citations],
        "suggestions": [asdict(suggestion) for suggestion in ending.suggestions],
        "unsupported_sentences": list(ending.unsupported_sentences),
        "trace": {"query": ending.query, "language": question.language},
    }
    sealing.write_message(session, copies, conversation, reply, said)
    reply.outcome, reply.refusal_reason = ending.outcome, ending.refusal
    conversation.refused |= ending.outcome is Outcome.REFUSED
    conversation.not_sure |= ending.outcome is Outcome.NOT_SURE

    if conversation.private:
        if ending.curated_answer_id:
            concealment.disguise_curated(session, question, reply, trace)
        traced = concealment.traced(trace)
    else:
        traced, reply.confidence = trace.as_stored(), ending.confidence
        if usage:
            reply.input_tokens, reply.output_tokens = usage.input_tokens, usage.output_tokens
        _record_subject(session, conversation, question, ending, reply)
    session.add(MessageTrace(message_id=reply.id, trace=traced))
    signals.note_reply(session, conversation, reply)
    if not conversation.test:
        is_first = exchange.conversation.question_count == 1
        counts = counts_of(ending, usage, is_first=is_first)
        if not conversation.private:
            counts += measures_of(ending, trace)
        tallies.add(session, question.project_id, reply.created_at, counts)
    return reply


def count_tokens(session: Session, question: Question, trace: Trace) -> Usage | None:
    """Counts the reply's tokens against the caps, and returns the counted usage."""
    usage = concealment.counted(trace.usage) if trace.usage and question.is_private else trace.usage
    if usage and session.get(Project, question.project_id):
        tokens = usage.input_tokens + usage.output_tokens
        question.caps.count(session, "token", tokens)
    return usage


def _record_subject(
    session: Session, conversation: Conversation, question: Question, ending: Ending, reply: Message
) -> None:
    """Records the search terms, refusal and citations, all of which reveal the subject."""
    terms = search_terms.terms_of(question.text) | search_terms.terms_of(reply.text, reply.role)
    search_terms.add(session, conversation, terms)
    reply.curated_answer_id = ending.curated_answer_id
    if conversation.test:
        return
    if ending.curated_answer_id:
        given = update(CuratedAnswer).where(col(CuratedAnswer.id) == ending.curated_answer_id)
        session.exec(given.values(reply_count=CuratedAnswer.reply_count + 1))
    if reply.refusal_reason not in (None, RefusalReason.CURATED):
        text = ending.query or question.text
        unanswered.record(session, question.project_id, question.content_version, text, reply)
    documents.count_citation(session, [citation["document_id"] for citation in reply.citations])


def counts_of(ending: Ending, usage: Usage | None, *, is_first: bool) -> Counter[str]:
    counts: Counter[str] = Counter({Count.QUESTIONS: 1, Count.CONVERSATIONS: int(is_first)})
    if usage:
        counts[Count.INPUT_TOKENS] = usage.input_tokens
        counts[Count.OUTPUT_TOKENS] = usage.output_tokens
    if kind := JUDGED.get(ending.outcome):
        counts[kind] = 1
        counts[Count.CACHE_HITS] = int(ending.from_cache and kind is Count.ANSWERS)
    return +counts


def measures_of(ending: Ending, trace: Trace) -> Counter[str]:
    """Returns the confidence and latency tallies, which a private reply must not add."""
    if ending.outcome not in JUDGED:
        return Counter()
    milliseconds = max([1, *(timing.milliseconds for timing in trace.timings)])
    return Counter({Count.CONFIDENCE: round(1_000 * ending.confidence), band_of(milliseconds): 1})
