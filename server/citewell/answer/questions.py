"""Makes a question of a visitor's message, with what the stages need to know of its project."""

from collections.abc import Sequence

from sqlmodel import Session

from citewell.accounts import appearance, caps
from citewell.accounts.projects import Projects
from citewell.answer.values import Question
from citewell.ingest import tags
from citewell.models.base import Turn
from citewell.search import languages
from citewell.search.catalog import active_index
from citewell.store.tables import Project
from citewell.validation import checked_text

MAX_QUESTION_LENGTH = 4_000


def checked_question(field: str, text: str) -> str:
    return checked_text(field, text, max_length=MAX_QUESTION_LENGTH, required=True)


def question_for(
    session: Session,
    projects: Projects,
    project: Project,
    text: str,
    history: Sequence[Turn],
    tag_ids: Sequence[str],
) -> Question:
    """A message too short to show its language has that of the one before, or of the content."""
    index = active_index(session, project.id)
    language = next(iter(index.languages if index else ()), "en")
    for message in [*[turn.text for turn in history if turn.role == "user"][-1:], text]:
        language = languages.detect(message, language)
    settings = projects.settings_of(project)
    tag_ids = tags.checked_ids(session, project.id, tag_ids)
    persona = appearance.of_project(project).persona
    period = caps.reached(session, project.id, settings, "token")
    reached_cap = f"The project's {period}_token_limit has been reached." if period else ""
    version = project.content_version
    return Question(
        project.id, version, settings, text, language, history, tag_ids, persona, reached_cap
    )
