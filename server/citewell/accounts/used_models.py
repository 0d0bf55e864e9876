"""Which models the instance's projects use."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import exists, select
from sqlmodel import Session, col

from citewell.accounts.projects import Projects, ProjectSettings
from citewell.models.defaults import ENGLISH, INFERENCE, MULTILINGUAL, PARAPHRASES
from citewell.models.local.loader import LocalModel
from citewell.settings import Provider
from citewell.store.tables import CuratedAnswer, Project, SearchIndex

_MODEL_SETTINGS = "chat_provider", "chat_model", "rerank_enabled", "rerank_model"


@dataclass(frozen=True)
class ModelsInUse:
    """The models of one or more projects."""

    embedding_provider: Provider
    embedding_model: str
    multilingual: bool
    has_content: bool
    settings: ProjectSettings  # Only the model settings are the projects' own.

    def names_at(self, provider: Provider) -> set[str]:
        embedder = self.embedding_provider, self.embedding_model
        chat_model = self.settings.chat_provider, self.settings.chat_model
        return {name for its_provider, name in (embedder, chat_model) if its_provider == provider}

    def chosen_local_models(self) -> list[LocalModel]:
        settings = self.settings
        used = {
            LocalModel("embedder", self.embedding_model): self.embedding_provider is Provider.LOCAL,
            LocalModel("reranker", settings.rerank_model): settings.rerank_enabled,
            LocalModel("chat", settings.chat_model): settings.chat_provider == Provider.LOCAL,
        }
        return [model for model, is_used in used.items() if is_used]

    def optional_local_models(self) -> list[LocalModel]:
        """Returns the models for cross-language questions and for matching questions."""
        used = {
            LocalModel("embedder", MULTILINGUAL.embedder): self.embedding_model == ENGLISH.embedder,
            LocalModel("embedder", PARAPHRASES): self.multilingual,
            LocalModel("embedder", ENGLISH.embedder): not self.multilingual,
            LocalModel("classifier", INFERENCE): not self.multilingual,
        }
        return [model for model, is_used in used.items() if is_used and self.has_content]


def choices(session: Session, projects: Projects) -> list[ModelsInUse]:
    """Returns each distinct choice of models once, however many projects share it."""
    its_content = col(SearchIndex.project_id) == Project.id, col(SearchIndex.chunk_count) > 0
    is_curated = exists().where(col(CuratedAnswer.project_id) == Project.id)
    has_any = exists().where(*its_content) | is_curated
    columns = Project.embedding_provider, Project.embedding_model, Project.multilingual
    # Postgres cannot look into JSON that holds a NUL, as a system prompt may.
    rows = select(*map(col, columns), has_any, col(Project.overrides))
    distinct: dict[tuple[Any, ...], None] = dict.fromkeys(
        (*row, tuple((name, overrides[name]) for name in _MODEL_SETTINGS if name in overrides))
        for *row, overrides in session.connection().execute(rows)
    )
    found = []
    for provider, model, multilingual, has_content, own in distinct:
        project = Project(
            organization_id="", name="", multilingual=multilingual, overrides=dict(own)
        )
        settings = projects.settings_of(project)
        found.append(ModelsInUse(provider, model, multilingual, has_content, settings))
    return found


def indexes_embedders(session: Session) -> list[LocalModel]:
    """Returns the local embedders of active indexes, without which a project cannot answer."""
    answering = col(SearchIndex.active), col(SearchIndex.provider) == Provider.LOCAL
    names = select(col(SearchIndex.model)).where(*answering).distinct()
    return [LocalModel("embedder", name) for name in session.connection().scalars(names)]
