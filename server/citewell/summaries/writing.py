"""Writes a summary as a mail, and as a webhook's event."""

from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage
from typing import Any

from citewell.conversations.activity import Count
from citewell.handoffs.composing import dashboard_url, new_mail, quoted
from citewell.settings import Settings
from citewell.store.tables import Member, ReviewReason, now
from citewell.summaries.summary import Fix, Summary

_QUESTION_LENGTH = 200
# Each figure's label in the mail, and its name in the API.
_FIGURES = {
    Count.ANSWERS: ("Answered", "answer_count"),
    Count.NOT_SURE: ("Not sure", "not_sure_count"),
    Count.REFUSALS: ("Refused", "refusal_count"),
    Count.CONVERSATIONS: ("Conversations", "conversation_count"),
    Count.QUESTIONS: ("Messages", "question_count"),
    Count.RATED_UP: ("Rated up", "rated_up_count"),
    Count.RATED_DOWN: ("Rated down", "rated_down_count"),
}
_OUTCOMES = Count.ANSWERS, Count.NOT_SURE, Count.REFUSALS
_REASONS = {
    ReviewReason.RATED_DOWN: "rated down",
    ReviewReason.ASKED_AGAIN: "asked again",
    ReviewReason.NO_RESULTS: "no search results",
    ReviewReason.HANDOFF: "asked for a person",
    ReviewReason.NOT_SURE: "not sure",
    ReviewReason.REFUSED: "refused",
}


def event_data(settings: Settings, summary: Summary) -> dict[str, Any]:
    """Returns the event's data. It has no visitor's words, since deliveries are stored."""
    return {
        "start_date": summary.first_day.isoformat(),
        "end_date": summary.last_day.isoformat(),
        "total": _named(summary.counts),
        "previous_total": _named(summary.previous_counts),
        "to_fix": [
            {
                "review_item_id": fix.item_id,
                "visitor_count": fix.visitor_count,
                "reasons": _reasons(fix),
                "url": dashboard_url(settings, summary.project.id, f"review/{fix.item_id}"),
            }
            for fix in summary.fixes
        ],
        "open_review_count": summary.open_review_count,
        "open_handoff_count": summary.open_handoff_count,
        "failing_check_count": summary.failing_check_count,
    }


def mail(settings: Settings, summary: Summary, member: Member) -> EmailMessage:
    project, counts = summary.project, summary.counts
    asked = _plural(sum(counts[outcome] for outcome in _OUTCOMES), "question")
    return new_mail(
        settings,
        to=member.email,
        subject=f"{project.name} last week: {counts[Count.ANSWERS]:,} of {asked} answered",
        body="\n\n".join(_paragraphs(settings, summary)),
        date=now(),
        key=f"{summary.first_day}.{project.id}.{member.id}",
    )


def _named(counts: Counter[str]) -> dict[str, int]:
    return {name: counts[count] for count, (_, name) in _FIGURES.items()}


def _reasons(fix: Fix) -> list[ReviewReason]:
    return [reason for reason in ReviewReason if fix.reason_counts.get(reason.name)]


def _paragraphs(settings: Settings, summary: Summary) -> Iterator[str]:
    def link(screen: str) -> str:
        url = dashboard_url(settings, summary.project.id, screen)
        return url and f"\n{url}"

    first, last = summary.first_day, summary.last_day
    yield f"{first.day} {first:%B} to {last.day} {last:%B %Y}, by UTC"
    yield "\n".join(
        f"{label}: {_figure(summary.counts, count)}, "
        f"against {_figure(summary.previous_counts, count)} the week before"
        for count, (label, _) in _FIGURES.items()
    )
    yield "What to fix next:" if summary.fixes else "No question is waiting for a fix."
    for place, fix in enumerate(summary.fixes, 1):
        reasons = ", ".join(_REASONS[reason] for reason in _reasons(fix))
        heading = f"{place}. {_plural(fix.visitor_count, 'visitor')}: {reasons}"
        yield f"{heading}\n{quoted(_shortened(fix.question))}{link(f'review/{fix.item_id}')}"
    for count, noun, state, screen in (
        (summary.open_review_count, "question", "to review in all", "review"),
        (summary.open_handoff_count, "message", "open in the inbox", "inbox"),
        (summary.failing_check_count, "check", "failing", "checks"),
    ):
        if count:
            yield f"{_plural(count, noun)} {state}.{link(screen)}"
    yield (
        "You get this as a member of the project's organisation. To stop it, turn it off in the\n"
        f"dashboard under Settings, Summary.{link('settings/summary')}"
    )


def _figure(counts: Counter[str], count: Count) -> str:
    judged = sum(counts[outcome] for outcome in _OUTCOMES)
    share = f" ({counts[count] / judged:.0%})" if count in _OUTCOMES and judged else ""
    return f"{counts[count]:,}{share}"


def _shortened(question: str) -> str:
    line = " ".join(question.split())
    return line if len(line) <= _QUESTION_LENGTH else f"{line[: _QUESTION_LENGTH - 1]}…"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
