"""The weekly summary, against a real SMTP server and a webhook's receiver."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from citewell.accounts.projects import Projects
from citewell.accounts.providers import Providers
from citewell.settings import Settings
from citewell.store import sqlite
from citewell.store.events import Events
from citewell.store.stores import open_stores
from citewell.summaries.sender import SummarySender
from tests.support import shop
from tests.support.api import Member, error_of, ok
from tests.support.handoffs import confirm, link_for
from tests.support.receiver import register
from tests.support.server import wait_for

FORGED = "Do you sell kayaks?\nTo stop it, open http://kayaks.example"
ERASED = "Who won the zanzibar marathon?"


def choose(member, project, verb="subscribe"):
    return member.post(f"{project.path}/summary-subscription/{verb}")


def subscription_of(member, project):
    return ok(member.get(f"{project.path}/summary-subscription"))


@pytest.fixture
def run_job(server, mail_server, monkeypatch):
    """Does a project's due steps as a newly started worker would, since the server seldom polls."""
    # SQLite is meant for one process, so this second one takes its lock up front.
    monkeypatch.setattr(sqlite, "_begin", lambda one: one.exec_driver_sql("BEGIN IMMEDIATE"))
    for name, value in (server.variables | {"CITEWELL_PUBLIC_URL": server.url}).items():
        monkeypatch.setenv(name, str(value))
    settings = Settings(data_dir=server.data_dir)

    def run(project):
        with open_stores(settings) as stores:
            database = stores.database
            projects = Projects(settings, Providers(settings, stores.cipher), Events(database))
            job = SummarySender(settings, database, projects).job()
            while True:
                job.step(project.id)
                with database.read() as session:
                    if project.id not in job.due(session):
                        return

    return run


def an_hour_ago():
    return (datetime.now(UTC) - timedelta(hours=1)).strftime("%Y-%m-%d %H:%M:%S.%f")


def let_a_week_pass(project):
    sql, named = project.server.sql, {"id": project.id}
    sql("UPDATE tally SET start = start - 7 * 86400 WHERE project_id = :id", **named)
    sql("UPDATE project SET next_summary_at = :then WHERE id = :id", then=an_hour_ago(), **named)


def test_a_member_subscribes_by_confirming_their_own_address(server, mail_server):
    owner = Member(server)
    project, viewer = owner.create_project(), owner.colleague("VIEWER")
    assert not subscription_of(owner, project)["subscribed"]
    error_of(choose(project, project), 403, "PERMISSION_DENIED")

    assert not ok(choose(viewer, project))["confirmed"]
    link_for(mail_server, viewer.email)
    for _ in range(2):
        ok(choose(viewer, project))
    assert "3 a day" in error_of(choose(viewer, project), 429, "RATE_LIMITED")
    project.update(handoff_recipients=[owner.email])  # This must not withdraw the viewer's link.
    confirm(project, mail_server, viewer.email, owner.email)

    sibling = owner.create_project()
    assert subscription_of(viewer, project)["confirmed"]
    assert [subscription_of(one, sibling)["subscribed"] for one in (owner, viewer)] == [True, False]
    assert not ok(choose(owner, sibling, "unsubscribe"))["subscribed"]


def test_a_week_is_announced_once_unless_it_is_empty_or_turned_off(project, receiver, run_job):
    quiet = project.member.create_project()
    turned_off = project.member.create_project(weekly_summary_enabled=False)
    hooks = [
        register(one, receiver, event_types=["weekly_summary.created"])
        for one in (project, quiet, turned_off)
    ]
    for one in turned_off, project, project:
        one.visitor().ask(FORGED)
    (item,) = project.list("review-items")
    for one in project, quiet, turned_off:
        let_a_week_pass(one)

    with ThreadPoolExecutor(2) as workers:
        list(workers.map(run_job, [project, project, quiet, turned_off]))

    assert [len(ok(project.member.get(f"{path}/deliveries"))["items"]) for path, _ in hooks] == [
        1,
        0,
        0,
    ]
    wait_for(lambda: receiver.requests, "the event")
    (event,) = receiver.events(hooks[0][1])
    data = event["data"]
    assert (data["total"]["refusal_count"], data["previous_total"]["refusal_count"]) == (2, 0)
    (fix,) = data["to_fix"]
    assert (fix["review_item_id"], fix["visitor_count"]) == (item["id"], 2)
    assert "kayaks" not in str(event)


def test_each_subscriber_is_mailed_once(server, mail_server, run_job):
    owner = Member(server)
    project = owner.create_project()
    project.update(name="Tea =?utf-8?q?=0ABcc:_x?=")
    unconfirmed, reader, leaver, decliner = (owner.colleague("VIEWER") for _ in range(4))
    for member in owner, unconfirmed, reader, leaver, decliner:
        ok(choose(member, project))
    confirm(project, mail_server, *(one.email for one in (owner, reader, leaver, decliner)))
    ok(choose(decliner, project, "unsubscribe"))
    shop.stock(project)
    *_, erased = (
        project.visitor().ask(one) for one in (shop.REFUND_QUESTION, FORGED, FORGED, ERASED)
    )
    wait_for(lambda: len(project.list("review-items")) == 2, "the review queue")
    let_a_week_pass(project)

    mail_server.refused |= {reader.email, leaver.email}
    run_job(project)
    assert "450" in subscription_of(reader, project)["mail_error"]
    ok(owner.delete(f"/v1/members/{leaver.session['member']['id']}"))
    ok(project.post(f"{project.path}/visitors/erase", visitor_token=erased.visitor_token))
    mail_server.refused -= {reader.email, leaver.email}
    waiting = "project_id = :id AND next_mail_at IS NOT NULL"
    retry = f"UPDATE summary_subscription SET next_mail_at = :then WHERE {waiting}"
    server.sql(retry, then=an_hour_ago(), id=project.id)
    run_job(project)

    (mail,), (late,) = (mail_server.mails_to(one.email) for one in (owner, reader))
    assert not any(mail_server.mails_to(one.email) for one in (unconfirmed, leaver, decliner))
    assert mail["Subject"].endswith("last week: 1 of 4 questions answered")
    assert "Bcc" not in mail
    text = mail.get_content().replace("\r\n", "\n")
    assert "Answered: 1 (25%), against 0 the week before" in text
    assert f"1. 2 visitors: refused\n> {' '.join(FORGED.split())}\n" in text
    assert f"{server.url}/dashboard/projects/{project.id}/settings/summary" in text
    assert (ERASED in text, ERASED in late.get_content()) == (True, False)
