"""Proposes the words that a check should require: those that carry the answer to its question."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import regex

from citewell.answer.markers import without_markers
from citewell.answer.parts import TextPart, parts_of
from citewell.answer.support.addresses import written_addresses
from citewell.checks.phrases import folded, missing_from
from citewell.text.languages import detect
from citewell.text.lexicons.registry import in_any_language, lexicon_of
from citewell.text.markdown.plain import CODE_SPAN, inline_text
from citewell.text.polarity import negation_pattern
from citewell.text.tokenizer import terms

MAX_PROPOSED = 6
_MAX_LENGTH = 80
_KEY_PHRASE_WORDS = 6
_UNSPACED_PHRASE_LENGTH = 12
_SCANNED_LENGTH = 2_000  # Of each sentence, item or row.

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_WORD = rf"(?:(?!{_UNSPACED})[\p{{L}}\p{{M}}])+"
# A price, time, range, version or telephone number is one figure.
_DIGITS = r"(?:\p{Sc} ?|\+)?\(?\d+(?:(?:[.,:/'’–-]|\)? \(?|\))\d+)*(?: ?[%\p{Sc}](?!\d))?"
_CAPITALISED = r"\p{Lu}[\p{L}\p{N}+#]*(?:[.&-][\p{L}\p{N}]+)*"
_NAME = regex.compile(
    rf"(?<=[\p{{L}}\p{{N}},] \(?|\| ){_CAPITALISED}(?: {_CAPITALISED}){{0,3}}"
    r"|\b\p{L}+[-_]?\p{Lu}[\p{L}\p{N}_-]*"
)
_CLAUSE_BORDER = regex.compile(r"[,.:](?!\S)|[;!?()|“”\"，。；：、！？（）\n]|\s[-–—]\s")
_YES_OR_NO = regex.compile(rf"(?i)(?:{in_any_language('yes_or_no')})(?=\s?[,.!:;，。、！–—]|\Z)")


def propose_phrases(question: str, answer: str) -> list[str]:
    """Returns up to `MAX_PROPOSED` short phrases of a Markdown answer, most telling first.

    They are its yes or no, figures, addresses, code, negations and names. If the sentence that
    answers has no figure, a few of its words stand in. `missing_from` finds each in the answer.
    """
    answer = without_markers(answer)
    language = detect(answer)
    asked = set(terms(question, language))
    parts = parts_of(answer)
    stated = [part for part in parts if not part.announces] or parts
    if not stated:
        return []
    main, *others = sorted(stated, key=lambda part: _relevance(part, asked, language), reverse=True)
    verdict = _YES_OR_NO.match(stated[0].text)
    candidates = chain(
        [verdict[0]] if verdict else [],
        _facts(main, language) or [_key_phrase(_text_of(main), asked, language)],
        _qualifiers(main, asked, language),
        *(_facts(part, language) for part in others),
        *(_qualifiers(part, asked, language) for part in others),
    )
    proposed: list[str] = []
    for phrase in (" ".join(candidate.split()) for candidate in candidates):
        is_new = any(map(str.isalnum, phrase)) and missing_from("\n\n".join(proposed), [phrase])
        if is_new and len(phrase) <= _MAX_LENGTH and not missing_from(answer, [phrase]):
            proposed.append(phrase)
        if len(proposed) == MAX_PROPOSED:
            break
    return proposed


def _relevance(part: TextPart, asked: set[str], language: str) -> tuple[bool, bool, int]:
    """Ranks first the sentence that a quotation has in bold, then by the question's words."""
    is_bold = bool(regex.fullmatch(r"\*\*[^*]+\*\*\s*", part.markdown))
    says_more = _YES_OR_NO.fullmatch(part.text.rstrip(".!。！")) is None
    return says_more, is_bold, len(asked.intersection(terms(part.text, language)))


def _text_of(part: TextPart) -> str:
    """Returns the plain text. A row keeps its bars, so that no phrase spans two cells."""
    return (inline_text(part.markdown) if part.role == "row" else part.text)[:_SCANNED_LENGTH]


def _facts(part: TextPart, language: str) -> list[str]:
    """Returns the addresses, the code, and the figures with their units."""
    text = _text_of(part)
    if part.role == "code":
        return [line for line in text.splitlines() if 0 < len(line.strip()) <= _MAX_LENGTH][:2]
    code = [found["code"] for found in regex.finditer(CODE_SPAN, part.markdown)]
    literals = [one for one in (*written_addresses(text), *code) if len(one) <= _MAX_LENGTH]
    for literal in literals:
        text = text.replace(literal, "|")
    return [*(found[0] for found in _figure_pattern(language).finditer(text)), *literals]


@cache
def _figure_pattern(language: str) -> regex.Pattern[str]:
    lexicon = lexicon_of(language)
    # The words for one are left out, since they are also articles or pronouns.
    spelled = "|".join(lexicon.number_words.split()[2:]) or "(*FAIL)"
    stop_words = "|".join(map(regex.escape, sorted(lexicon.stop_words))) or "(*FAIL)"
    unit = rf"(?!(?:{stop_words})\b){_WORD}"
    number = rf"{_DIGITS}(?:{_WORD})?|\b(?:{spelled})(?:[ -](?:{spelled}))*\b"
    # A second word belongs to the unit if it ends the clause, as in "two working days".
    units = rf" ?[ap]\.?m\b|[ -]{unit}(?: {unit}(?=[.,;]|\Z))?| ?{_UNSPACED}"
    telephone = rf"(?=(?:[+() -]*\d){{7}}){_DIGITS}"
    start = rf"(?<!{_WORD}-?|[\d_])"  # The digits of "ERR-42" are part of a name.
    return regex.compile(rf"(?i){start}(?:{telephone}|(?:{number})(?:{units})?)")


def _qualifiers(part: TextPart, asked: set[str], language: str) -> Iterator[str]:
    """Yields each negation with what it denies, then the names that the question lacks."""
    if part.role == "code":
        return
    text = _text_of(part)
    for clause in _CLAUSE_BORDER.split(text):
        if negation := negation_pattern(language).search(clause):
            before, after = clause[: negation.start()], clause[negation.end() :]
            if regex.search(_UNSPACED, negation[0]):
                yield before[-2:] + negation[0] + after[:2]
            elif denied := _trimmed(after.split()[:3], language, from_start=False):
                yield " ".join([negation[0], *denied])
            else:  # In German a negation may end its clause.
                yield " ".join([*before.split()[-2:], negation[0]])
    for name in _NAME.findall(text):
        if len(name) > 1 and set(terms(name, language)) - asked:
            yield name


def _key_phrase(text: str, asked: set[str], language: str) -> str:
    """Returns the few words in a row that add most to the question."""

    def merit(words: Sequence[str]) -> tuple[int, int]:
        found = set(terms(" ".join(words), language))
        return len(found - asked), len(found)

    clauses = [clause.split() for clause in _CLAUSE_BORDER.split(text)]
    stretches = [
        words[start : start + _KEY_PHRASE_WORDS]
        for words in clauses
        for start in range(max(1, len(words) - _KEY_PHRASE_WORDS + 1))
    ]
    best = max(stretches, key=merit)
    # A short clause stays whole, so that a "not" put into it is noticed.
    phrase = " ".join(best if best in clauses else _trimmed(best, language))
    is_unspaced = regex.fullmatch(_UNSPACED, phrase[-_UNSPACED_PHRASE_LENGTH:][:1])
    return phrase[-_UNSPACED_PHRASE_LENGTH:] if is_unspaced else phrase


def _trimmed(words: Sequence[str], language: str, *, from_start: bool = True) -> Sequence[str]:
    """Drops the stop words at the end, and at the start if asked to."""
    stop_words = lexicon_of(language).stop_words
    kept = [place for place, word in enumerate(words) if folded(word) not in stop_words]
    return words[kept[0] if from_start else 0 : kept[-1] + 1] if kept else []
