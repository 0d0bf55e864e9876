"""The values that pass into, between and out of the pipeline's stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citewell.accounts.caps import Caps
from citewell.accounts.fair_share import UNLIMITED, FairShare
from citewell.accounts.projects import ProjectSettings
from citewell.answer.passages import Passage
from citewell.answer.trace import Trace
from citewell.embeds.editing.drafts import EmbedDraft
from citewell.embeds.parsed import ParsedEmbed
from citewell.embeds.pictures import ConversationPicture
from citewell.models.base import ChatTurn
from citewell.skills.calls.call import SkillCall
from citewell.skills.calls.placeholders import SkillTask
from citewell.skills.toolbox import OfferedTool
from citewell.store.tables import Conversation, Embed, Outcome, RefusalReason

# What the visitor is sent while a reply is written: its text, and its calls as they begin and end.
Progress = str | Embed


@dataclass(frozen=True)
class Question:
    project_id: str
    content_version: int
    settings: ProjectSettings
    text: str
    language: str
    history: Sequence[ChatTurn] = ()  # Oldest first.
    tag_ids: Sequence[str] = ()  # If there are any, only documents with one of them may answer.
    persona: str = ""
    reached_cap: str = ""  # Names the token cap, if that rules out the chat model.
    rewriting: str = ""  # The same question, clear without its history.
    earlier_questions: Sequence[str] = ()  # Shortened questions from before `history`.
    materials: Sequence[ParsedEmbed] = ()  # The conversation's attachments.
    attached_ids: Sequence[str] = ()  # Those of them that came with this very question.
    is_private: bool = False
    is_partial: bool = False  # Curated answers took the message's other questions.
    tools: Mapping[str, OfferedTool] = field(default_factory=dict)  # By name.
    drafts: Sequence[EmbedDraft] = ()  # What those tools may edit.
    pictures: Sequence[ConversationPicture] = ()  # What they may use.
    fair_share: FairShare = UNLIMITED

    @property
    def caps(self) -> Caps:
        return Caps(self.project_id, self.settings, self.fair_share)

    @property
    def query(self) -> str:
        return self.rewriting or self.text


@dataclass(frozen=True)
class Exchange:
    question: Question
    conversation: Conversation  # As it was when the question was admitted.
    question_id: str
    reply_id: str
    dedup_key: bytes
    has_embeds: bool
    trace: Trace = field(default_factory=Trace)

    def task(self, call: SkillCall) -> SkillTask:
        settings, share = self.question.settings, self.question.fair_share
        return SkillTask(
            call, self.question.project_id, self.reply_id, self.dedup_key, settings, share
        )


@dataclass(frozen=True)
class ComposedReply:
    """A chat model's finished reply. `Outcome.REFUSED` means that it declined or failed."""

    outcome: Outcome
    text: str
    used: Sequence[Passage] = ()  # In the order of their numbers.
    unsupported_sentences: Sequence[str] = ()  # Of all that was shown, even ahead of a refusal.
    used_skills: bool = False  # Then a sentence without a marker may rest on a result.
    model_error: str = ""  # Why a quotation stands in for the chat model's reply.
    provider_failed: bool = False  # The model gave no reply, rather than one that was of no use.


@dataclass(frozen=True)
class Citation:
    number: int
    document_id: str
    chunk_id: str
    title: str
    url: str
    quote: str
    page: int
    headings: Sequence[str]


@dataclass(frozen=True)
class Ending:
    """The last thing that the pipeline yields, after the reply's text."""

    outcome: Outcome
    citations: Sequence[Citation] = ()
    refusal: RefusalReason | None = None
    suggestions: Sequence[Citation] = ()  # Up to three passages that may help, numbered from 1.
    unsupported_sentences: Sequence[str] = ()
    confidence: float = 0
    query: str = ""  # The question, or its rewriting.
    from_cache: bool = False
    curated_answer_id: str = ""
    model_error: str = ""  # As in `ComposedReply`.
