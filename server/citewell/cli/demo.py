"""`citewell demo`: a server, a project that mirrors a folder, and a page with its widget."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, select

from citewell import bundled
from citewell.accounts import keys
from citewell.accounts.members import home_organization
from citewell.cli import terminal
from citewell.cli.api import Connection, connect
from citewell.cli.files import select_files
from citewell.cli.ingest import ingest, print_report
from citewell.cli.supervisor import Instance, open_instance, supervise
from citewell.errors import StartupError
from citewell.settings import MAX_RATE_PER_MINUTE, Settings
from citewell.store.tables import ApiKey, KeyType, Project

_MANUAL_TITLE = "Citewell's manual"
_MANUAL_QUESTIONS = (
    "How do I add the widget to my site?",
    "Which file formats can Citewell read?",
    "Who won the 2018 World Cup?",
)
_SECRET_KEY_NAME = "Printed by citewell demo"


@dataclass(frozen=True)
class Demo:
    project_id: str
    publishable_key: str
    secret_key: str


def demo(settings: Settings, source: str | None) -> None:
    if source and source.startswith(("http://", "https://")):
        raise StartupError("This version does not crawl sites. Name a folder or a file instead.")
    path = Path(source).expanduser().resolve() if source else bundled.MANUAL
    title = path.name if source else _MANUAL_TITLE
    # The manual's folder is called `docs`, and an owner's own `docs` must not be taken for it.
    folder_name = path.name if source else "citewell-manual"
    selection = select_files([path], folder_name)
    with open_instance(settings) as instance:
        made = _provision(instance, str(path) if source else "manual", title)

        async def index_and_announce() -> None:
            async with connect(Connection(instance.listener.local_url, made.secret_key)) as api:
                print_report(await ingest(api, selection, prune_under=folder_name), selection)
            _announce(instance, made)

        page = {
            "title": title,
            "key": made.publishable_key,
            "project_id": made.project_id,
            "examples": () if source else _MANUAL_QUESTIONS,
        }
        asyncio.run(supervise(instance, index_and_announce, page))


def _provision(instance: Instance, source: str, title: str) -> Demo:
    """Reuses a source's project and publishable key, so that a pasted tag keeps working.

    That key is public, and may be kept in a file. The secret key may not, so it is new each time.
    """
    services = instance.services
    record = instance.folder.root / "demos.json"
    publishable_keys: dict[str, str] = json.loads(record.read_text()) if record.exists() else {}
    with services.database.write() as session:
        known = keys.find_by_credential(session, publishable_keys.get(source, ""))
        if known:
            project = session.get_one(Project, known.project_id)
        else:
            organization_id = home_organization(session).id
            project = services.projects.create(
                session, organization_id, {"name": title[:200] or "Demo"}
            )
        if known is None or known.revoked_at:
            _, publishable_keys[source] = keys.create(
                session, services.settings, project, KeyType.PUBLISHABLE, name="Demo page"
            )
        secret_key = _replace_secret_key(session, services.settings, project)
    draft = record.with_suffix(".draft")
    draft.write_text(json.dumps(publishable_keys, indent=2))
    draft.replace(record)
    return Demo(project.id, publishable_keys[source], secret_key)


def _replace_secret_key(session: Session, settings: Settings, project: Project) -> str:
    printed = select(ApiKey).where(ApiKey.project_id == project.id, ApiKey.name == _SECRET_KEY_NAME)
    for key in session.exec(printed):
        session.delete(key)
    fields = {"name": _SECRET_KEY_NAME, "rate_limit_per_minute": MAX_RATE_PER_MINUTE}
    return keys.create(session, settings, project, KeyType.SECRET, **fields)[1]


def _announce(instance: Instance, made: Demo) -> None:
    url = instance.public_url
    terminal.say(f"\nOpen {url} and ask a question.", style="bold green")
    terminal.say(
        "\nTo put this assistant on your own site, add:\n"
        f'  <script src="{url}/widget.js" data-key="{made.publishable_key}" '
        f'data-project="{made.project_id}" async></script>\n'
        "\nThe secret key, for `citewell ingest`, `ask` and the API, until the next start:\n"
        f"  export CITEWELL_URL={url} CITEWELL_API_KEY={made.secret_key}\n"
        "\nCtrl-C stops Citewell."
    )
