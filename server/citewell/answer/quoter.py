"""Writes the replies that need no chat model: a quoted answer, and suggested passages."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from citewell.answer.cite import citation_of
from citewell.answer.gate import GateJudgement
from citewell.answer.message.fixed_replies import not_sure
from citewell.answer.parts import says_something
from citewell.answer.passages import Passage
from citewell.answer.quote.quotation import Quotation, quotation_of, reaches_past_passage
from citewell.answer.quote.selection import REPLY_SIZE, QuoteSelection, select
from citewell.answer.quote.writing import as_markdown, heading_of, question_label, under_heading
from citewell.answer.relative_links import with_working_links
from citewell.answer.retrieval.sections import SectionChunks, SectionLoader
from citewell.answer.search import SearchVerdict
from citewell.answer.values import Citation
from citewell.conversations.suggestions import MAX_SUGGESTIONS

# Beside an answer, a passage is suggested only with this chance of holding the answer instead.
LEAST_CHANCE_BESIDE_ANSWER = 0.005
# Another passage of a page that is already offered counts for this share of its chance.
SAME_PAGE_SHARE = 0.2


@dataclass(frozen=True)
class Quoted:
    text: str
    citations: Sequence[Citation]
    passages: Sequence[Passage]


@dataclass(frozen=True)
class Quoter:
    sections: SectionLoader

    def answer(self, verdict: SearchVerdict, approved: Mapping[str, str | None]) -> Quoted | None:
        """Quotes the answer to each question that passed the gate, and lists the others.

        A document in `approved` is quoted with the whole text that it has there, or not at all.
        """
        quotations = list(self._quotations(verdict.sure, approved))
        if not quotations:
            return None
        pieces = []
        for number, (one, heading) in enumerate(_with_headings(quotations), 1):
            text = approved.get(one.passage.document_id) or as_markdown(one.parts, one.marked)
            pieces.append(under_heading(heading, with_working_links(text, one.passage), number))
        for judgement in verdict.judgements:
            if judgement not in verdict.sure:
                query = judgement.ranking.findings.query
                label = question_label(query.as_typed or query.text)
                pieces.append(f"{label}\n\n{not_sure(query.language, query.text)}")
        return Quoted("\n\n".join(pieces), _cited(quotations), [one.passage for one in quotations])

    def suggestions(self, verdict: SearchVerdict, shown: Sequence[Passage] = ()) -> list[Citation]:
        """Returns the likeliest passages of other sections, preferring different pages."""
        taken = set(map(_section_of, shown))
        pages = Counter(passage.document_id for passage in shown)
        unsure = [one for one in verdict.judgements if one not in verdict.sure]
        least = LEAST_CHANCE_BESIDE_ANSWER if shown and not unsure else 0
        waiting = {
            passage: (judgement, chance)
            for judgement in (shown and unsure) or verdict.judgements
            for passage, chance in judgement.ranking.chances.items()
            if chance >= least and not passage.reference
        }
        quotations: list[Quotation] = []
        while waiting and len(quotations) < MAX_SUGGESTIONS:
            best = max(
                waiting, key=lambda p: waiting[p][1] * SAME_PAGE_SHARE ** pages[p.document_id]
            )
            judgement, _ = waiting.pop(best)
            if _section_of(best) not in taken and (quotation := self._suggested(best, judgement)):
                quotations.append(quotation)
                taken.add(_section_of(best))
                pages[best.document_id] += 1
        return _cited(quotations)

    def _quotations(
        self, judgements: Sequence[GateJudgement], approved: Mapping[str, str | None]
    ) -> Iterator[Quotation]:
        shown: set[str] = set()
        barred = {document_id for document_id, text in approved.items() if text is None}
        for judgement in judgements:
            selections = judgement.selections
            if len(judgements) > 1:
                selections = select(judgement.ranking.excerpts, REPLY_SIZE // len(judgements), 1)
            for selection in selections:
                document_id = selection.passage.document_id
                is_barred = document_id in barred
                if not is_barred and (quotation := self._quotation(selection, judgement, shown)):
                    barred |= approved.keys() & {document_id}
                    shown.update(part.text for part in quotation.parts)
                    yield quotation
                elif selection is selections[0]:
                    break

    def _suggested(self, passage: Passage, judgement: GateJudgement) -> Quotation | None:
        own = [one for one in judgement.ranking.excerpts if one.excerpt.passage is passage]
        return self._quotation(select(own)[0], judgement)

    def _quotation(
        self, selection: QuoteSelection, judgement: GateJudgement, shown: Collection[str] = ()
    ) -> Quotation | None:
        """Returns the selection's full quotation, or None if it adds nothing to `shown`."""
        reaches = reaches_past_passage(selection)
        section = self.sections.around(selection.passage) if reaches else SectionChunks()
        quotation = quotation_of(selection, section, judgement.ranking.findings.term_weights)
        new = [part for part in quotation.parts if part.text not in shown]
        # Chunks that were cut within a paragraph share a sentence.
        parts = list(dropwhile(lambda part: part.is_prose and part not in new, quotation.parts))
        return replace(quotation, parts=parts) if says_something(new) else None


def _section_of(passage: Passage) -> object:
    """Returns a key shared by passages under one heading, which would look like duplicates."""
    return (passage.document_id, *passage.headings) if passage.headings else passage.identity


def _with_headings(quotations: Sequence[Quotation]) -> Iterator[tuple[Quotation, str]]:
    """Gives each quotation a heading, shown once, with the page's title if it is ambiguous."""
    first = quotations[0]
    is_title = heading_of(first.passage) == first.passage.title
    if len(quotations) == 1 and is_title and first.parts[0].role == "sentence":
        yield first, ""  # The citation names the page already.
        return
    headings = [heading_of(one.passage) for one in quotations]
    previous = None
    for one, heading in zip(quotations, headings, strict=True):
        passage = one.passage
        titles = {
            q.passage.title for q, h in zip(quotations, headings, strict=True) if h == heading
        }
        named = f"{passage.title} › {heading}" if len(titles) > 1 else heading
        yield one, "" if (passage.document_id, named) == previous else named
        previous = passage.document_id, named


def _cited(quotations: Sequence[Quotation]) -> list[Citation]:
    return [
        citation_of(number, one.passage, as_markdown(one.parts))
        for number, one in enumerate(quotations, 1)
    ]
