"""Turns an owner's search for words or an id into conditions on conversations."""

import re
from collections.abc import Iterator

from sqlalchemy import ColumnElement, false, or_
from sqlmodel import Session, col, exists, func, select

from citewell.conversations.search_terms import terms_of
from citewell.store.tables import Conversation, ConversationKey, ConversationTerm, Message
from citewell.text import tokenizer
from citewell.text.stemming import without_accents
from citewell.text.term_digests import DigestRange, range_of_prefix, range_of_term

# A word with fewer rows than this leads the search. Otherwise it is quicker to try conversations in
# the list's order, since a page is soon full.
_FEW_ROWS = 2_000
_ID = re.compile(r"\b(conv|msg)_0[0-9a-z]{5,25}\b")
# The index holds stems, so "shippi" finds "shipping" only once it is completed and stemmed.
_ENDINGS = (
    *("ed", "ing", "ings", "ingly", "edly", "er", "al", "ally", "ly", "ful", "ness", "ment", "ent"),
    *("ant", "ance", "ence", "ancy", "ency", "able", "ible", "ability", "ibility", "ate", "ator"),
    *("ion", "ation", "ational", "ication", "ization", "ize", "ism", "ity", "ive", "ous", "ical"),
)

# The digests that one word of a query matches.
_Word = set[DigestRange]


def conditions(
    session: Session, project_id: str, query: str, *, match_prefixes: bool
) -> list[ColumnElement[bool]]:
    if found := _ID.search(query.lower()):
        if found[1] == "conv":
            return [_begins_with(Conversation.id, found[0])]
        holding = select(Message.conversation_id).where(_begins_with(Message.id, found[0]))
        return [col(Conversation.id).in_(holding)]
    if match_prefixes:
        words = _word_starts(project_id, query)
    else:
        words = [{range_of_term(project_id, term)} for term in terms_of(query)]
    if not words:
        return [false()]
    counts = [_row_count(session, word) for word in words]
    rarest = words[counts.index(min(counts))] if min(counts) < _FEW_ROWS else None
    return [_among_holders(word) if word is rarest else _holds(word) for word in words]


def _begins_with(column: str, prefix: str) -> ColumnElement[bool]:
    """A range, since no index serves LIKE."""
    return col(column).between(prefix, f"{prefix}~")


def _word_starts(project_id: str, query: str) -> list[_Word]:
    typed = list(dict.fromkeys(tokenizer.words(query)))
    # A stop word is passed over, unless there is nothing else: "can" may be the start of "cancel".
    terms = terms_of(query)
    words = [
        {
            range_of_prefix(project_id, without_accents(word)),
            *(range_of_term(project_id, stem) for stem in _stems_from(word)),
        }
        for word in typed
        if terms_of(word) or not terms
    ]
    # What is left is in scripts without spaces, whose terms are one or two characters.
    rest = terms.difference(*map(terms_of, typed))
    return words + [
        {range_of_term(project_id, term)} for term in rest if not tokenizer.is_identifier(term)
    ]


def _stems_from(start: str) -> Iterator[str]:
    """Yields the stems of a word, and those of its completions that are no longer than it."""
    yield from terms_of(start)
    for ending in _ENDINGS:
        for typed in range(1, len(ending)):
            if start.endswith(ending[:typed]):
                yield from (
                    one for one in terms_of(start + ending[typed:]) if len(one) <= len(start)
                )
    if start[-1:] == start[-2:-1]:
        yield from terms_of(f"{start}ing")


def _matches(word: _Word) -> ColumnElement[bool]:
    return or_(*(col(ConversationTerm.digest).between(*one) for one in word))


def _row_count(session: Session, word: _Word) -> int:
    rows = select(ConversationTerm.conversation_key).where(_matches(word))
    return session.exec(select(func.count()).select_from(rows.limit(_FEW_ROWS).subquery())).one()


def _among_holders(word: _Word) -> ColumnElement[bool]:
    holders = select(ConversationKey.conversation_id).join(ConversationTerm).where(_matches(word))
    return col(Conversation.id).in_(holders)


def _holds(word: _Word) -> ColumnElement[bool]:
    return exists().where(
        col(ConversationKey.conversation_id) == Conversation.id,
        col(ConversationTerm.conversation_key) == ConversationKey.key,
        _matches(word),
    )
