"""Small web applications, which the model writes and edits and the visitor's browser runs."""

import asyncio

from pydantic import Field

from citewell.skills.applications import writing
from citewell.skills.applications.checks import MAX_FILES, MAX_PATH_CHARACTERS
from citewell.skills.applications.manifest import LANGUAGES
from citewell.skills.applications.pictures import MAX_PICTURES
from citewell.skills.environment import SkillEnvironment
from citewell.skills.protocol import Configured, Kind, SkillSettings, Tool
from citewell.skills.schemas import DIFF, REFERENCE, fields, items, text

_RULES = (
    "It runs in a sandboxed frame, with no build and no back end. Write plain HTML, CSS and "
    "JavaScript; modules import each other by relative paths. Packages, files of other sites, "
    "cookies, localStorage, workers, alert(), confirm() and changing `location` do not work."
)


class ApplicationSettings(SkillSettings):
    daily_previews_per_viewer: int = Field(100, ge=1, le=100_000)


_PATH = text("A relative path, such as src/main.js.", maxLength=MAX_PATH_CHARACTERS)
_FILE = fields(["path", "content"], path=_PATH, content=text("The whole text of the file."))
_DIFF = fields(["path", "diff"], path=_PATH, diff=DIFF)
_PICTURES = items(
    "Pictures to copy in, from the <picture> tags that come with the question. Its files load each "
    "by its path, which ends in that picture's extension. One that is still being made can be "
    "added after the next question.",
    fields(["path", "picture"], path=_PATH, picture=REFERENCE),
    MAX_PICTURES,
)
_CREATE = fields(
    ["name", "files"],
    name=text("A short title.", minLength=1, maxLength=100),
    summary=text("One sentence on what it does.", maxLength=300),
    entrypoint=_PATH | text(f"The page that opens first, if not {writing.USUAL_ENTRYPOINT}."),
    files=items(f"Each ends in one of {', '.join(LANGUAGES)}.", _FILE, MAX_FILES),
    pictures=_PICTURES,
)
_EDIT = fields(
    ["application"],
    application=REFERENCE,
    diffs=items("Changes to its files, one diff for each.", _DIFF, MAX_FILES),
    add=items("New files.", _FILE, MAX_FILES),
    pictures=_PICTURES,
    remove=items("The paths of files to remove.", _PATH, MAX_FILES),
)


def _tools(skill: Configured[ApplicationSettings]) -> list[Tool]:
    return [
        Tool(
            name=f"{skill.name}_create",
            title=skill.title,
            description=f"{skill.description} {_RULES}",
            parameters=_CREATE,
            run=lambda invocation: asyncio.to_thread(writing.create, invocation),
            uses_drafts=True,
            uses_pictures=True,
        ),
        Tool(
            name=f"{skill.name}_edit",
            title=skill.title,
            description="Changes an application of this conversation. Prefer it to a new one.",
            parameters=_EDIT,
            run=lambda invocation: asyncio.to_thread(writing.edit, invocation),
            uses_drafts=True,
            uses_pictures=True,
        ),
    ]


def _obstacle(environment: SkillEnvironment) -> str:
    if environment.settings.preview_origin:
        return ""
    return (
        "Applications need an origin of their own. Point another host name at this server, and "
        "set CITEWELL_APPLICATION_PREVIEW_ORIGIN to it."
    )


KIND = Kind(
    title="Application",
    summary="Writes and edits small web applications, which visitors run in their own browser.",
    description="Writes a small web application, when the visitor asks for something interactive.",
    settings=ApplicationSettings,
    tools=_tools,
    obstacle=_obstacle,
)
