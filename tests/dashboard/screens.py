"""Fills a project, and takes the dashboard through its screens."""

from playwright.sync_api import expect

from tests.support import handoffs, shop
from tests.support.api import ok
from tests.support.checks import add_check, run
from tests.support.curated import curate, passage_with
from tests.support.server import wait_for
from tests.support.site import page

LISTS = [
    *["", "start", "conversations", "gaps", "shares", "sources", "documents", "tags", "playground"],
    *["inbox", "skills", "embed", "webhooks", "settings/answers", "/members", "/audit-log"],
    "checks",
    "answers",
    "review",
]
FORMS = [
    *["sources/new", "widget", "/new", "/providers", "/account", "/nowhere", "gaps/gap_unknown"],
    *[f"settings/{name}" for name in ("general", "privacy", "models", "retrieval", "limits")],
    "settings/handoff",
    "settings/summary",
]
DIALOGS = {
    "documents": "Add text",
    "checks": "New check",
    "answers": "New answer",
    "embed": "New key",
    "webhooks": "New webhook",
    "/members": "Invite",
}


def fill(project, site):
    """Gives every list something to show, and returns the paths of the screens of single things."""
    owner = project.member
    webhook = ok(project.post(f"{project.path}/webhooks", url=f"{site.url}/hook"))
    delivery = ok(project.post(f"/v1/webhooks/{webhook['id']}/test"))
    site.pages["/"] = page("Brewing", "Steep green tea for two minutes.", "/missing")
    source = project.crawl(site.url)
    document = shop.stock(project)
    tag = ok(project.post(f"{project.path}/tags", name="Policies"))
    ok(project.put(f"/v1/documents/{document['id']}/tags", tag_ids=[tag["id"]]))
    ok(project.post(f"{project.path}/identity-secret"))
    ok(owner.post("/v1/invitations", email=f"editor.{owner.email}", role="MEMBER_ROLE_EDITOR"))

    visitor = project.visitor()
    reply = visitor.ask(shop.REFUND_QUESTION)
    visitor.ask(shop.OFF_TOPIC_QUESTION, after=reply)
    conversation, message = (
        reply["conversation"][f"{it}_id"] for it in ("conversation", "message")
    )
    ok(project.post(f"/v1/messages/{message}/feedback", rating="RATING_UP", comment="Thanks"))
    project.rate(visitor.ask("How do I track a parcel?"), "DOWN", comment="There was no email")
    (gap,) = wait_for(lambda: project.list("knowledge-gaps"), "the gap")
    check = add_check(project, shop.REFUND_QUESTION, expected_phrases=["30 days"])
    run(project, check)
    curated = curate(
        project, "Is an opened tin fine?", passage=passage_with(project, document, "30 days")
    )
    edited = shop.REFUNDS.replace("30 days", "14 days")
    ok(project.put(f"/v1/documents/{document['id']}/text", text=edited))
    project.update(confidence_threshold=1, handoff_enabled=True, handoff_recipients=[owner.email])
    handoff = ok(handoffs.leave(visitor, after=reply))
    run(project, check)
    return [
        f"answers/{curated['id']}",
        f"checks/{check['id']}",
        f"conversations/{conversation}",
        f"conversations/{conversation}/{message}",
        f"gaps/{gap['id']}",
        f"review/{next(one for one in project.list('review-items') if one['comments'])['id']}",
        f"inbox/{handoff['handoff_id']}",
        f"sources/{source.id}",
        f"sources/{source.id}/edit",
        f"documents/{document['id']}",
        f"documents?selected={document['id']}",
        "playground?q=refund",
        "?metric=latency",
        f"webhooks/{webhook['id']}",
        f"webhooks/{webhook['id']}?delivery={delivery['id']}",
    ]


def each_screen(dashboard, paths):
    """Yields each path while its screen is shown."""
    for path in paths:
        dashboard.open(path)
        yield path


def each_dialog(dashboard):
    for path, button in DIALOGS.items():
        dashboard.open(path)
        dashboard.button(button).click()
        expect(dashboard.dialog).to_have_css("opacity", "1")
        yield button
