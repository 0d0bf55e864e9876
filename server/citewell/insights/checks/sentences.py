"""The sentences by which a check holds an approved answer to what it says.

The citation would not do: the answer is titled by its question, and is cited whatever it says.
"""

from citewell.answer.quote import quotation, with_marker
from citewell.answer.quote.parts import readable_blocks, split_parts
from citewell.insights.checks.definitions import MAX_PHRASES
from citewell.insights.checks.phrases import missing_from
from citewell.search import languages, tokenizer

# More may become several passages, and only a search can tell which of them answers.
_ONE_PASSAGE_BYTES = 480
_RARE_WEIGHT = 10


def sentences_of(markdown: str) -> list[str]:
    """A list's items count too."""
    return [part.text for part in split_parts(readable_blocks(markdown)) if not part.announces]


def surely_quoted(question: str, answer: str) -> list[str]:
    """Those that are quoted whichever of the question's words is rare in the other content."""
    has_sections = any(block.kind == "heading" for block in readable_blocks(answer)[1:])
    if has_sections or len(answer.encode()) > _ONE_PASSAGE_BYTES:
        return []
    language = languages.detect(question, "en")
    even = dict.fromkeys(tokenizer.terms(question, language), 1)
    sentences = list(dict.fromkeys(sentences_of(answer)))[:MAX_PHRASES]
    for weights in even, *(even | {term: _RARE_WEIGHT} for term in even):
        quote = quotation(answer, weights, question=question, language=language, context=question)
        missing = missing_from(with_marker(quote, 1), sentences)
        sentences = [sentence for sentence in sentences if sentence not in missing]
    return sentences
