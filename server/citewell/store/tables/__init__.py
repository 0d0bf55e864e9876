"""Every table, apart from the word index that each search index makes for itself.

A change here needs a migration. A test compares the two.
"""

from citewell.store.tables.accounts import (
    DEFAULT_ADDRESS_SHARE_PERCENT,
    ApiKey,
    Instance,
    KeyType,
    ModelFailure,
    Project,
    ProviderConfig,
)
from citewell.store.tables.activity import (
    DailyUsage,
    GapStatus,
    KnowledgeGap,
    MergedGap,
    PublishedWording,
    RefusedQuestion,
    Tally,
)
from citewell.store.tables.checks import Check, CheckEvidence, CheckStatus
from citewell.store.tables.columns import now
from citewell.store.tables.content import (
    Chunk,
    ChunkContext,
    DiscardedFile,
    Document,
    DocumentStatus,
    DocumentTag,
    HiddenChunk,
    HiddenReason,
    IndexedDocument,
    ModelScale,
    SearchIndex,
    Tag,
)
from citewell.store.tables.conversations import (
    CachedAnswer,
    Conversation,
    ConversationKey,
    ConversationTerm,
    Message,
    MessageTrace,
    Outcome,
    Rating,
    RefusalReason,
    Role,
)
from citewell.store.tables.curated import CuratedAnswer, CuratedKind, CuratedWording, WordingOrigin
from citewell.store.tables.embeds import (
    Embed,
    EmbedAuthor,
    EmbedFile,
    EmbedKey,
    EmbedKeyType,
    EmbedStatus,
    EmbedVersion,
    LedgerEntry,
    Share,
    ShareItem,
    ShareMode,
    StorageUse,
)
from citewell.store.tables.events import Event, EventKind
from citewell.store.tables.handoffs import (
    Handoff,
    HandoffRecipient,
    HandoffStatus,
    MailState,
    MailStatus,
)
from citewell.store.tables.members import (
    AuditEntry,
    Invitation,
    LinkedAccount,
    LoginSession,
    Member,
    MemberRole,
    Organization,
)
from citewell.store.tables.previews import PreviewSession
from citewell.store.tables.receipts import Receipt
from citewell.store.tables.review import (
    FollowUp,
    ReviewItem,
    ReviewReason,
    ReviewSignal,
    ReviewStatus,
)
from citewell.store.tables.skills import Skill
from citewell.store.tables.sources import (
    RemovedPage,
    SkipReason,
    Source,
    SyncedDocument,
    SyncEntry,
    SyncOutcome,
    SyncRun,
    SyncStatus,
)
from citewell.store.tables.summaries import SummarySubscription
from citewell.store.tables.webhooks import DeliveryStatus, Webhook, WebhookDelivery
from citewell.store.tables.widgets import Avatar, IdentitySecret
