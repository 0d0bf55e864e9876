"""Writes down how an exchange ended: in its conversation, the caps, the tallies and the gaps."""

from dataclasses import asdict

from sqlmodel import Session

from citewell.accounts import caps
from citewell.answer import activity, gaps, words
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Exchange, Question
from citewell.ingest import documents
from citewell.store import tallies
from citewell.store.tables import Conversation, Message, MessageTrace, Project


def record(session: Session, exchange: Exchange, text: str, ending: Ending) -> None:
    question, trace = exchange.question, exchange.trace
    count_tokens(session, question, trace)
    reply = session.get(Message, exchange.reply_id)
    if reply is None:  # The conversation was deleted meanwhile.
        return
    reply.text, reply.outcome, reply.refusal_reason = text, ending.outcome, ending.refusal
    reply.citations = [asdict(citation) for citation in ending.citations]
    reply.confidence, reply.unsupported_sentences = trace.confidence, trace.unsupported_sentences
    if usage := trace.usage:
        reply.input_tokens, reply.output_tokens = usage.input_tokens, usage.output_tokens
    session.add(MessageTrace(message_id=reply.id, trace=asdict(trace)))

    conversation = session.get_one(Conversation, reply.conversation_id)
    conversation.refused |= ending.refusal is not None
    words.add(session, conversation, words.terms_of(f"{question.text}\n{text}"))
    if conversation.test:
        return
    if ending.refusal:
        gaps.record(session, question, trace.query or question.text, reply)
    documents.count_citation(session, [one.document_id for one in ending.citations])
    is_first = exchange.conversation.question_count == 1
    counts = activity.of_reply(ending.outcome, trace, is_first=is_first)
    tallies.add(session, question.project_id, reply.created_at, counts)


def count_tokens(session: Session, question: Question, trace: Trace) -> None:
    if trace.usage and session.get(Project, question.project_id):
        tokens = trace.usage.input_tokens + trace.usage.output_tokens
        caps.count(session, question.project_id, question.settings, "token", tokens)
