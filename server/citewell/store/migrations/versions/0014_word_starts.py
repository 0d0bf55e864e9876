"""Conversations' search terms get digests by which the start of a word is found too."""

from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from citewell.text import term_digests, tokenizer
from citewell.text.markdown.plain import plain_text

revision = "0014"
down_revision = "0013"

_AT_ONCE = 200
_MAX_CHARACTERS = 8_000

_KEYS = sa.text("SELECT key FROM conversation_key WHERE key > :last ORDER BY key LIMIT :most")
_MESSAGES = sa.text(
    "SELECT key, project_id, role, substr(text, 1, :length) FROM conversation_key "
    "JOIN conversation ON conversation.id = conversation_key.conversation_id "
    "JOIN message ON message.conversation_id = conversation.id "
    "WHERE key BETWEEN :first AND :last AND NOT private"
)


def upgrade() -> None:
    """The old digests cannot be reversed, so the messages are read again."""
    connection, last = op.get_bind(), 0
    terms = sa.table("conversation_term", sa.column("digest"), sa.column("conversation_key"))
    connection.execute(terms.delete())
    while keys := connection.scalars(_KEYS, {"last": last, "most": _AT_ONCE}).all():
        last = keys[-1]
        found: dict[tuple[int, str], set[str]] = defaultdict(set)
        batch = {"first": keys[0], "last": last, "length": _MAX_CHARACTERS}
        for key, project_id, role, text in connection.execute(_MESSAGES, batch):
            shown = text if role == "USER" else plain_text(text)
            found[key, project_id].update(tokenizer.terms(shown))
        rows = {
            (digest, key)
            for (key, project_id), its_terms in found.items()
            for term in its_terms
            for digest in term_digests.digests_of(project_id, term)
        }
        if rows:
            named = [{"digest": digest, "conversation_key": key} for digest, key in sorted(rows)]
            connection.execute(terms.insert(), named)
