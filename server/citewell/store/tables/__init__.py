"""Every table, apart from the word index that each search index makes for itself.

A change here needs a migration. A test compares the two.
"""

from citewell.store.tables.accounts import (
    ApiKey,
    KeyType,
    LoginSession,
    Member,
    Organization,
    Project,
    ProviderConfig,
)
from citewell.store.tables.columns import now
from citewell.store.tables.content import (
    Chunk,
    ChunkContext,
    Document,
    DocumentStatus,
    DocumentTag,
    IndexedDocument,
    ModelScale,
    SearchIndex,
    Tag,
)
from citewell.store.tables.conversations import (
    CachedAnswer,
    Conversation,
    KnowledgeGap,
    Message,
    Outcome,
    Rating,
    RefusalReason,
    Role,
)
from citewell.store.tables.events import Event, EventKind
from citewell.store.tables.sources import (
    SkipReason,
    Source,
    SyncedDocument,
    SyncEntry,
    SyncOutcome,
    SyncRun,
    SyncState,
)
from citewell.store.tables.widgets import Avatar, IdentitySecret

__all__ = [
    "ApiKey",
    "Avatar",
    "CachedAnswer",
    "Chunk",
    "ChunkContext",
    "Conversation",
    "Document",
    "DocumentStatus",
    "DocumentTag",
    "Event",
    "EventKind",
    "IdentitySecret",
    "IndexedDocument",
    "KeyType",
    "KnowledgeGap",
    "LoginSession",
    "Member",
    "Message",
    "ModelScale",
    "Organization",
    "Outcome",
    "Project",
    "ProviderConfig",
    "Rating",
    "RefusalReason",
    "Role",
    "SearchIndex",
    "SkipReason",
    "Source",
    "SyncEntry",
    "SyncOutcome",
    "SyncRun",
    "SyncState",
    "SyncedDocument",
    "Tag",
    "now",
]
