"""How often a quotation holds the labelled answer, and how long it is.

The passage is the gold document's best chunk by BM25, so retrieval plays no part. A short answer
is held when its letters and digits occur in order, as whole words. A long one (clapnq) is held when
the text has 80% of its distinct search terms. Lengths are characters of plain text.
"""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import TypeVar

from bench.labelled_sets import Answered, read_answered
from bench.measure import print_table
from citewell.answer.quote import quotation
from citewell.cli.evaluation.sets import Page
from citewell.ingest.chunking import Chunk, chunk_document
from citewell.ingest.markdown import plain_text
from citewell.ingest.parsers import parse_markdown
from citewell.search import bm25, tokenizer

Item = TypeVar("Item")

LANGUAGES = {
    "xquad-en": "en",
    "aws-docs": "en",
    "xquad-de": "de",
    "xquad-zh": "zh",
    "cmrc2018": "zh",
    "clapnq": "en",
}
SEED = 0
MAX_QUESTIONS = 400
MAX_DOCUMENTS_FOR_RARITY = 600
CHUNK_TOKENS = 250
LONG_ANSWER_RECALL = 0.8

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
# Close to a WordPiece count, with no model to load.
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]{1,8}|\S")


@dataclass(frozen=True)
class Result:
    quotation_holds: bool
    chunk_holds: bool
    quotation_length: int
    chunk_length: int
    milliseconds: float


class Corpus:
    def __init__(self, documents: Sequence[Page], language: str) -> None:
        self.language = language
        sample = _sample(documents, MAX_DOCUMENTS_FOR_RARITY)
        self._total = len(sample)
        self._frequency = Counter(
            term for document in sample for term in set(self.terms(document.text))
        )

    def terms(self, text: str) -> list[str]:
        return tokenizer.terms(text, self.language)

    def weights(self, question: str) -> dict[str, float]:
        return {
            term: bm25.rarity(self._frequency[term], self._total) for term in self.terms(question)
        }

    def best_chunk(self, item: Answered) -> Chunk:
        document = item.gold[0]
        chunks = chunk_document(
            parse_markdown(document.text),
            document.title,
            lambda text: len(_TOKEN.findall(text)),
            CHUNK_TOKENS,
        )
        terms = [self.terms(chunk.search_text) for chunk in chunks]
        packed = [bm25.pack_counts(found) for found in terms]
        scores = bm25.score(self.weights(item.question), packed, mean(map(len, terms)))
        return chunks[int(scores.argmax())]


def measure(item: Answered, corpus: Corpus, long_answers: bool) -> Result:
    chunk, weights = corpus.best_chunk(item), corpus.weights(item.question)
    context = " ".join([item.gold[0].title, *chunk.headings])
    start = time.process_time()
    quote = quotation(
        chunk.content, weights, question=item.question, language=corpus.language, context=context
    )
    milliseconds = (time.process_time() - start) * 1000

    def holds(text: str) -> bool:
        if long_answers:
            wanted = [set(corpus.terms(answer)) for answer in item.answers]
            held = set(corpus.terms(text))
            return any(len(terms & held) >= LONG_ANSWER_RECALL * len(terms) for terms in wanted)
        return any(_words(answer) in _words(text) for answer in item.answers)

    quoted, whole = plain_text(quote), plain_text(chunk.content)
    return Result(holds(quoted), holds(whole), len(quoted), len(whole), milliseconds)


def table_rows(folder: Path, name: str) -> Iterator[list[str]]:
    documents, answered = read_answered(folder / name)
    corpus = Corpus(documents, LANGUAGES[name])
    groups = {name: _sample(answered, MAX_QUESTIONS)}
    if name == "aws-docs":
        groups = {f"{name}, odd rows": answered[::2], f"{name}, even rows": answered[1::2]}
    for label, items in groups.items():
        results = [measure(item, corpus, long_answers=name == "clapnq") for item in items]
        yield [
            label,
            str(len(results)),
            f"{mean(result.quotation_holds for result in results):.0%}",
            f"{mean(result.chunk_holds for result in results):.0%}",
            f"{median(result.quotation_length for result in results):.0f}",
            f"{median(result.chunk_length for result in results):.0f}",
            f"{median(result.milliseconds for result in results):.1f}",
        ]


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _sample(items: Sequence[Item], size: int) -> list[Item]:
    return random.Random(SEED).sample(items, min(size, len(items)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one folder for each evaluation set")
    parser.add_argument("--sets", nargs="+", choices=LANGUAGES, default=list(LANGUAGES))
    arguments = parser.parse_args()
    print_table(
        ["Set", "Questions", "Quote holds", "Chunk holds", "Quote length", "Chunk length", "ms"],
        (row for name in arguments.sets for row in table_rows(arguments.folder, name)),
    )


if __name__ == "__main__":
    main()
