"""Reads typed text as words, each with the index's terms that it may stand for."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from citewell.answer.retrieval.spelling import MAX_CORRECTED_WORDS, single_edits
from citewell.search import bm25
from citewell.text import tokenizer
from citewell.text.dictionary import is_word
from citewell.text.stemming import stems, without_accents
from citewell.visitor_search.vocabulary import Vocabulary

MAX_WORDS = 24

_COMPLETIONS, _CORRECTIONS = 6, 3
_SHORTEST_CORRECTED, _LONGEST_CORRECTED = 4, 24
_SHORTEST_CUT_SHORT = 3  # Of a word before the last.
# What a term counts for, beside the word as it was typed.
_COMPLETION, _CORRECTION, _COMPOUND_END = 0.7, 0.9, 0.4


@dataclass(frozen=True)
class TypedWord:
    terms: Mapping[str, float]  # With their weights. Empty if the content has nothing like it.
    frequencies: Mapping[str, int]
    rarity: float


@dataclass(frozen=True)
class QueryReader:
    vocabulary: Vocabulary
    languages: Sequence[str]  # The content's, the commonest first.
    chunk_count: int
    frequencies: Callable[[Collection[str]], dict[str, int]]

    def read(self, text: str) -> list[TypedWord]:
        """Unless the text ends in a space, its last word may be unfinished."""
        written = tokenizer.words(text)[:MAX_WORDS]
        unfinished = written[-1] if written and text[-1].isalnum() else ""
        # A stop word may be the start of another word, which matters if it is all there is.
        meant = [word for word in written if stems(word, self.languages[0])] or written[-1:]
        readings = [self._terms([word], 1) for word in dict.fromkeys(meant)]
        # Identifiers as wholes, and the scripts that have no spaces.
        others = dict.fromkeys(tokenizer.terms(text, self.languages[0]))
        rest = [term for term in others if not any(term in one for one in readings)][:MAX_WORDS]
        found = self.frequencies({*rest, *(term for one in readings for term in one)})

        corrections_left = MAX_CORRECTED_WORDS
        for word, reading in zip(dict.fromkeys(meant), readings, strict=True):
            is_known = any(reading[term] == 1 for term in reading.keys() & found)
            if word == unfinished or (not is_known and len(word) >= _SHORTEST_CUT_SHORT):
                reading |= self._completions(word, is_known=is_known) | reading
            if not is_known and corrections_left:
                corrections_left -= 1
                reading |= self._corrections(word, is_unfinished=word == unfinished) | reading
        if guessed := {term for one in readings for term in one} - found.keys():
            found |= self.frequencies(guessed)
        readings += [{one: 1} for one in rest if one in found or not tokenizer.is_identifier(one)]
        return [self._typed_word(reading, found) for reading in readings if reading]

    def _completions(self, word: str, *, is_known: bool) -> dict[str, float]:
        longer = self.vocabulary.starting_with(without_accents(word))
        weight = _COMPLETION if is_known else _CORRECTION
        return self._terms(self.vocabulary.commonest(longer, _COMPLETIONS), weight)

    def _corrections(self, word: str, *, is_unfinished: bool) -> dict[str, float]:
        """A real word is left alone, or a search for what is missing would find something else."""
        if not _SHORTEST_CORRECTED <= len(word) <= _LONGEST_CORRECTED or not word.isalpha():
            return {}
        if is_word(word, self.languages[0]):
            return {}
        vocabulary, bare = self.vocabulary, without_accents(word)
        edits = list(single_edits(bare))
        near = vocabulary.commonest(edits, _CORRECTIONS)
        if not near and not vocabulary.starting_with(bare):
            # An edit may also be the start of a word, or another form of one.
            longer = (one for edit in edits for one in vocabulary.starting_with(edit))
            close = (one for one in longer if is_unfinished or len(one) <= len(word) + 3)
            near = vocabulary.commonest(close, _CORRECTIONS)
        return self._terms(near, _CORRECTION)

    def _terms(self, words: Iterable[str], weight: float) -> dict[str, float]:
        return {
            term: weight * (_COMPOUND_END if tokenizer.is_identifier(term) else 1)
            for word in words
            for language in self.languages
            for term in stems(word, language)
        }

    def _typed_word(self, reading: Mapping[str, float], found: Mapping[str, int]) -> TypedWord:
        terms = {term: weight for term, weight in reading.items() if term in found}
        # The likeliest reading sets the rarity, so that a rare completion cannot outrank it.
        likeliest = max(terms, key=lambda term: (terms[term], found[term]), default="")
        rarity = bm25.idf(found.get(likeliest, 0), self.chunk_count)
        return TypedWord(terms, {term: found[term] for term in terms}, rarity)
