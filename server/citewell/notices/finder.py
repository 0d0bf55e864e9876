"""Derives a project's notices from its present state, so that each goes when its cause does."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from http import HTTPStatus
from urllib.parse import urlsplit

from sqlmodel import Session, col, select

from citewell.accounts import model_health
from citewell.accounts.caps import Caps, Unit
from citewell.accounts.model_preparer import ModelPreparer
from citewell.accounts.projects import Projects, ProjectSettings
from citewell.accounts.used_models import ModelsInUse
from citewell.handoffs import intake
from citewell.ingest.sync import runs, sources
from citewell.settings import Provider
from citewell.store.tables import Project, Webhook, now
from citewell.webhooks import deliveries

MAX_SOURCES = 20

_CAP_EFFECTS: dict[Unit, str] = {
    "question": "Visitors' questions are turned away.",
    "token": "Answers are quoted, and not written by the chat model.",
    "skill_call": "Skills are not used.",
}
_NO_CHAT_MODEL = "Visitors get quoted answers meanwhile."
_NO_SEARCH_MODEL = "Searching and indexing may fail meanwhile."


class NoticeKind(StrEnum):
    CAP_REACHED = "cap_reached"
    PROVIDER_FAILING = "provider_failing"
    SYNC_FAILED = "sync_failed"
    WEBHOOK_FAILING = "webhook_failing"


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    subject: str  # A setting's name, or the id of a provider, source or webhook.
    title: str
    detail: str
    ends_at: datetime | None = None


@dataclass(frozen=True)
class NoticeFinder:
    projects: Projects
    preparer: ModelPreparer

    def find(self, session: Session, project: Project, *, with_webhooks: bool) -> list[Notice]:
        """Returns the notices, beginning with those that visitors feel most."""
        settings = self.projects.settings_of(project)
        return [
            *_caps(session, project.id, settings),
            *self._models(session, project, settings),
            *_syncs(session, project.id),
            *(_webhooks(session, project.id) if with_webhooks else ()),
        ]

    def _models(
        self, session: Session, project: Project, settings: ProjectSettings
    ) -> Iterator[Notice]:
        embedder = project.embedding_provider, project.embedding_model
        used = ModelsInUse(*embedder, project.multilingual, has_content=False, settings=settings)
        causes = {
            (Provider.LOCAL, model.name): "it could not be downloaded or loaded"
            for model, error in self.preparer.missing([used]).items()
            if error
        }
        for provider in Provider:
            if names := used.names_at(provider):
                failures = model_health.failures(session, provider, names)
                causes |= {(provider, failure.model): failure.cause for failure in failures}
        for (provider, model), cause in causes.items():
            effect = _NO_CHAT_MODEL if model == settings.chat_model else _NO_SEARCH_MODEL
            detail = f"{cause[0].upper()}{cause[1:]}. {effect}"
            title = f"The model {model} is failing"
            yield Notice(NoticeKind.PROVIDER_FAILING, provider, title, detail)


def _caps(session: Session, project_id: str, settings: ProjectSettings) -> Iterator[Notice]:
    for unit, effect in _CAP_EFFECTS.items():
        if cap := Caps(project_id, settings).exhausted(session, unit):
            yield _cap(cap.name, cap.limit, effect, cap.seconds)
    limit = settings.daily_handoff_limit
    if settings.handoff_enabled and (wait := intake.daily_wait(session, project_id, limit)):
        yield _cap("daily_handoff_limit", limit, "Visitors cannot leave a message.", wait)


def _cap(setting: str, limit: int, effect: str, seconds_left: int) -> Notice:
    title = f"The {setting.replace('_', ' ')} of {limit:,} is reached"
    ends_at = now() + timedelta(seconds=seconds_left)
    return Notice(NoticeKind.CAP_REACHED, setting, title, effect, ends_at)


def _syncs(session: Session, project_id: str) -> Iterator[Notice]:
    for source, error in runs.failing(session, project_id, MAX_SOURCES):
        title = f"The sync of {sources.name_of(source)} failed"
        yield Notice(NoticeKind.SYNC_FAILED, source.id, title, error)


def _webhooks(session: Session, project_id: str) -> Iterator[Notice]:
    webhooks = select(Webhook).where(Webhook.project_id == project_id).order_by(col(Webhook.id))
    for webhook in session.exec(webhooks).all():
        if (attempt := deliveries.latest_attempt(session, webhook.id)) is None or attempt.succeeded:
            continue
        status = attempt.status_code
        if webhook.enabled:
            detail = f"It answered with the status {status}." if status else attempt.error
        elif status == HTTPStatus.GONE:
            detail = "It answered that it is gone, so it was turned off."
        else:
            continue
        title = f"The webhook to {urlsplit(webhook.url).hostname} is failing"
        yield Notice(NoticeKind.WEBHOOK_FAILING, webhook.id, title, detail)
