"""The fields of a language's lexicon. Patterns stay uncompiled, which keeps the import fast.

A pattern of plain words is matched against the message in lower case, with contractions written
out, and without accents or punctuation. A pattern of text is matched against the message as it
was typed, in any case.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

NEVER = "(*FAIL)"


@dataclass(frozen=True)
class Grammar:
    """The patterns that take a longer message apart."""

    # Plain words.
    courtesies: str = NEVER  # Apologies and preambles.
    sign_offs: str = NEVER
    closers: str = NEVER  # Questions with no content, such as "any ideas".
    continuation: str = NEVER  # Marks a follow-up question wherever it is found.
    pronoun: str = NEVER  # Marks a follow-up question unless a noun comes before it.
    verbs: str = NEVER  # These and the stop words are not taken for nouns.
    # Text.
    introduction: str = NEVER  # Surely gives a `{name}`, as "I am Premium" does not.
    final_thanks: str = NEVER  # Opens thanks that need no punctuation before them.
    mail_headers: str = NEVER
    subject_header: str = NEVER
    wrote: str = NEVER  # The line above a quoted mail.
    question: str = NEVER  # How a question opens.
    second_question: str = NEVER  # What stands between two questions in one sentence.
    joiner: str = NEVER  # Opens a further question.
    alternative: str = NEVER  # Opens a sentence that belongs to the question before it.
    says: str = NEVER  # Announces pasted text.


@dataclass(frozen=True)
class Contrasts:
    """What tells two questions apart although they are worded almost alike."""

    opposites: tuple[tuple[str, str], ...] = ()
    particles: tuple[tuple[str, str], ...] = ()  # Opposites that are often mere prepositions.
    undoing_prefixes: tuple[str, ...] = ()
    weekdays: str = NEVER
    # A pattern for each thing that a question may ask for. The first that fits counts.
    asks: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lexicon:
    """The word lists and patterns of one language. Every field is optional."""

    # Words too common to search for, but no negations. They need a Snowball stemmer to go with.
    stop_words: frozenset[str] = frozenset()
    # For detecting a language in Latin letters, together with its stop words.
    clue_words: frozenset[str] = frozenset()
    clue_letters: str = ""
    lookalikes: frozenset[str] = frozenset()  # Other languages' common words that this has too.
    # What `signature` drops or rewrites. Leave out articles that also mean "one", and endings that
    # carry direction or negation, as those of Russian, Polish and Turkish do.
    politeness: str = NEVER
    contractions: Mapping[str, str] = field(default_factory=dict)
    articles: frozenset[str] = frozenset()
    changed_by_an_article: frozenset[str] = frozenset()
    governing_an_article: frozenset[str] = frozenset()
    common_verbs: frozenset[str] = frozenset()
    agreeing_forms: Mapping[str, str] = field(default_factory=dict)
    plural_endings: Mapping[str, str] = field(default_factory=dict)
    never_plural: frozenset[str] = frozenset()
    negations: str = ""  # Without these, the English ones are used.
    shorthand: Mapping[str, str] = field(default_factory=dict)  # As typed in a chat, and in full.
    contrasts: Contrasts = Contrasts()
    # The rest apply to text in any language.
    source_words: str = ""  # "From" and "to", as in a move or a conversion.
    target_words: str = ""
    unspaced_negations: str = ""  # Found inside words too.
    implied_negations: str = ""  # A paraphrase may use these for a negation, as with "without".
    yes_or_no: str = ""  # These answer a question by themselves.
    conjunctions: str = ""  # These start a new clause.
    # Patterns of an action and of its opposite, under a key that the English lexicon has.
    opposites: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    abbreviations: str = ""  # A full stop after these does not end a sentence.
    # The words for 0 to 20, the tens to 100, and 1,000, with "|" between the forms of one.
    number_words: str = ""
    ordinal_words: str = ""


@dataclass(frozen=True, kw_only=True)
class Phrasebook(Lexicon):
    """A lexicon that also has the fixed replies, and the small talk that calls for them."""

    # What the assistant says.
    refusal: str
    not_sure: str
    hello: str
    welcome: str
    goodbye: str
    about: str
    sorry: str
    handoff: str  # Names the button as the widget does, which is in English for some languages.
    no_handoff: str
    # What a visitor says, as patterns of plain words.
    greetings: str
    thanks: str
    farewells: str
    identity: str
    complaints: str
    person: str
    overview: str
    # A pattern of text for "what is X", with `{}` for X.
    subject: str
    # Plain words that add nothing to the phrases above.
    padding: str = NEVER
    grammar: Grammar = Grammar()


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.casefold().split())


def word_pairs(pairs: str) -> tuple[tuple[str, str], ...]:
    """Reads pairs that are written as "in/out up/down". An underscore stands for a space."""
    parts = (pair.replace("_", " ").partition("/") for pair in pairs.split())
    return tuple((first, second) for first, _, second in parts)


def polite(opening: str, closing: str, anywhere: str) -> str:
    """Builds the pattern of politeness from the phrases for each place in a question."""
    return rf"^(?:(?:{opening}|{anywhere}) )+| (?:{closing})$|(?<!\S)(?:{anywhere})(?!\S)"
