"""Writes the reply that curated answers give."""

from dataclasses import replace

from citewell.answer.cite import citation_of
from citewell.answer.curated.finder import CuratedMatch, CuratedMatches
from citewell.answer.markers import escape_markers
from citewell.answer.quote.writing import heading_of, question_label, under_heading
from citewell.answer.refusals import unanswered_text
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Question
from citewell.store.tables import CuratedKind, Outcome, RefusalReason


def curated_reply(
    question: Question, matches: CuratedMatches, trace: Trace, others: Ending | None = None
) -> tuple[str, Ending]:
    """Returns the text and the ending. `others` is how the message's other questions ended."""
    answer_id = matches.found[0].passage.curated_answer_id
    ending = others or Ending(Outcome.REFUSED, refusal=RefusalReason.CURATED, query=question.query)
    pieces = [""] if others else []
    for match in matches.found:
        if others or len(matches.found) > 1:
            pieces.append(question_label(match.asked))
        text, ending = _with_answer(question, match, ending)
        pieces.append(text)
    trace.curated_answer_id, trace.confidence = answer_id, ending.confidence
    if others is None:
        trace.query, trace.language = question.query, question.language
        trace.confidence_threshold = question.settings.confidence_threshold
    return "\n\n".join(pieces), replace(ending, curated_answer_id=answer_id)


def _with_answer(question: Question, match: CuratedMatch, ending: Ending) -> tuple[str, Ending]:
    if match.kind is CuratedKind.NO_ANSWER:
        return unanswered_text(question, Outcome.REFUSED), ending
    if ending.outcome is not Outcome.GENERATED:
        ending = replace(ending, outcome=Outcome.QUOTED, refusal=None, confidence=1)
    passage, text = match.passage, match.passage.content
    if passage.document_id or ending.citations:  # The owner's "[1]" must not pass for a citation.
        text = escape_markers(text)
    if not passage.document_id:
        return text, ending
    citation = citation_of(len(ending.citations) + 1, passage, passage.content)
    if match.kind is CuratedKind.PASSAGE:
        heading = heading_of(passage)
        text = under_heading(heading * (heading != passage.title), citation.quote, citation.number)
    return text, replace(ending, citations=[*ending.citations, citation])
