"""Hides the figures from which a private reply's subject could be inferred.

A confidence, a stage's time or a count of tokens is nearly the same whenever the same passages are
read, so each would tell which they were.
"""

import secrets
from typing import Any

from citewell.answer.trace import Trace
from citewell.models.base import Usage
from citewell.store.tables import RefusalReason

# These are allowlists, so that a new field of the trace is private until someone decides.
_TRACED = "confidence_threshold", "embedding_model", "chat_model"
_TRACED_OF_CALLS = "step", "embed_id", "status"
_INPUT_STEP = 8_000
_OUTPUT_STEP = 1_000


def traced(trace: Trace) -> dict[str, Any]:
    calls = [{name: getattr(call, name) for name in _TRACED_OF_CALLS} for call in trace.skill_calls]
    return {name: getattr(trace, name) for name in _TRACED} | {"skill_calls": calls}


def refusal(reason: RefusalReason | None) -> RefusalReason | None:
    """Hides that the question was one of the few that the owner has marked as having no answer."""
    return RefusalReason.LOW_CONFIDENCE if reason is RefusalReason.CURATED else reason


def counted(usage: Usage) -> Usage:
    """Rounds token counts for caps and tallies, which on a quiet day show a single reply."""
    return Usage(
        _rounded(usage.input_tokens, _INPUT_STEP), _rounded(usage.output_tokens, _OUTPUT_STEP)
    )


def _rounded(count: int, step: int) -> int:
    """Rounds up or down at random, so that sums are right on average."""
    return (count + secrets.randbelow(step)) // step * step
