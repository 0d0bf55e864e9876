"""Hides the figures from which a private reply's subject could be inferred.

A confidence, a stage's time or a count of tokens is nearly the same whenever the same passages are
read, so each would tell which they were.
"""

import secrets
from typing import Any

from sqlmodel import Session

from citewell.answer.trace import Trace
from citewell.answer.values import Question
from citewell.models.base import Usage
from citewell.search.catalog import active_index
from citewell.store.tables import Message, Outcome, RefusalReason

# These are allowlists, so that a new field of the trace is private until someone decides.
_TRACED = "confidence_threshold", "embedding_model", "chat_model"
_TRACED_OF_CALLS = "step", "embed_id", "status"
_INPUT_STEP = 8_000
_OUTPUT_STEP = 1_000


def traced(trace: Trace) -> dict[str, Any]:
    calls = [{name: getattr(call, name) for name in _TRACED_OF_CALLS} for call in trace.skill_calls]
    return {name: getattr(trace, name) for name in _TRACED} | {"skill_calls": calls}


def disguise_curated(session: Session, question: Question, reply: Message, trace: Trace) -> None:
    """Makes a curated reply's readable fields those of a reply from the content.

    A project has few curated answers, so knowing that one was given would nearly tell which.
    """
    index = active_index(session, question.project_id)
    trace.embedding_model = index.model if index else ""
    if reply.refusal_reason is RefusalReason.CURATED:
        reply.refusal_reason = RefusalReason.LOW_CONFIDENCE
    elif reply.outcome is Outcome.QUOTED and question.settings.has_chat_model:
        reply.outcome, trace.chat_model = Outcome.GENERATED, question.settings.chat_model


def counted(usage: Usage) -> Usage:
    """Rounds token counts for caps and tallies, which on a quiet day show a single reply."""
    return Usage(
        _rounded(usage.input_tokens, _INPUT_STEP), _rounded(usage.output_tokens, _OUTPUT_STEP)
    )


def _rounded(count: int, step: int) -> int:
    """Rounds up or down at random, so that sums are right on average."""
    return (count + secrets.randbelow(step)) // step * step
