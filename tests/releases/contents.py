"""Gives an instance some of everything that a release can store."""

from dataclasses import dataclass

from tests.support import applications, checks, handoffs, identities, shop
from tests.support.api import Member, ok
from tests.support.code_runs import Sample
from tests.support.files import pdf_bytes
from tests.support.keyholder import ALL_ALLOWED, MODES, PRIVATE, Keyholder, keyring
from tests.support.pictures import PIXEL
from tests.support.receiver import register
from tests.support.server import wait_for
from tests.support.site import page
from tests.support.skills import WITH_MODEL
from tests.support.vendors import Call

VENDOR_KEY, SHOP_KEY = "key-from-owner", "Bearer shop-key"
SCAN = pdf_bytes(["The shop in Porto opens at nine."])
WHOLESALE = "Do you sell tea by the kilo to restaurants?"
JOBS = "Are you hiring at the moment?"


@dataclass
class Contents:
    owner: Member
    editor: Member
    chats: list
    handles: dict  # What the test needs to put the stored secrets to work.


def fill(server, vendor, receiver, site, mail_server):
    owner = Member(server)
    ok(owner.post("/v1/invitations", email="later@example.com", role="MEMBER_ROLE_VIEWER"))
    ok(owner.patch("/v1/model-providers/anthropic", api_key=VENDOR_KEY))
    project = owner.create_project(**ALL_ALLOWED)
    webhook, webhook_secret = register(project, receiver, event_types=["feedback.received"])
    ok(project.put(f"{project.path}/widget-config", name="Tea guide", persona="Be calm."))
    ok(project.request("PUT", f"{project.path}/widget-config/avatar", content=PIXEL))
    _add_content(project, site)
    _add_insights(project)
    _add_handoff(project, mail_server)
    ok(owner.post(f"{project.path}/summary-subscription/unsubscribe"))
    chats = [_chat_with_embeds(project, mode) for mode in MODES]
    skilled = owner.create_project(**ALL_ALLOWED, privacy_mode=PRIVATE)
    skill = skilled.add_skill("http", {"url": f"{receiver.url}/orders"}, secret=SHOP_KEY)
    chats += _chats_with_skills(skilled, skill, vendor)
    _add_remote_project(owner)
    handles = {
        "project_id": project.id,
        "secret_key": project.credential,
        "publishable_key": project.create_key("PUBLISHABLE"),
        "identity_secret": identities.create_secret(project),
        "webhook": webhook,
        "webhook_secret": webhook_secret,
        "skill_id": skill.id,
    }
    wait_for(lambda: not ok(project.get(f"{project.path}/checks/summary"))["due_count"], "checks")
    return Contents(owner, owner.colleague("EDITOR"), chats, handles)


def _add_content(project, site):
    shop.stock_for_embeds(project)
    tag = ok(project.post(f"{project.path}/tags", name="Shops"))
    scan = project.settled(ok(project.upload("hours.pdf", SCAN)))
    path = f"/v1/documents/{scan['id']}"
    ok(project.patch(path, trust_score=0.9, tag_ids=[tag["id"]]))
    ok(project.patch(f"{path}/chunks/{scan['chunks'][0]['id']}", trust_score=0.8))
    site.pages["/"] = page("Brewing", "Brew green tea at 75 degrees.", "/missing", "/sale")
    site.pages["/sale"] = page("Sale", "All tins are half price this week.")
    source = project.crawl(site.url, name="Site", sync_interval_seconds=0, tag_ids=[tag["id"]])
    (sale,) = (one for one in project.list("documents") if one["url"].endswith("/sale"))
    ok(project.patch(f"/v1/documents/{sale['id']}", trust_score=0.7))
    del site.pages["/sale"]
    source.sync()


def _add_insights(project):
    visitor = project.visitor()
    reply = visitor.ask(shop.REFUND_QUESTION)
    project.rate(visitor.ask("And with gift cards?", after=reply), "DOWN", comment="Too short")
    checks.add_check(project, shop.REFUND_QUESTION, expected_phrases=["30 days"])
    offer = project.add_text("Spring offer", "The spring offer is a free tin.")
    checks.run(
        project, checks.add_check(project, "What is the spring offer?", expected_phrases=["tin"])
    )
    ok(project.delete(f"/v1/documents/{offer['id']}"))
    project.update(confidence_threshold=1)
    for question in shop.OFF_TOPIC_QUESTION, JOBS, WHOLESALE:
        visitor.ask(question)
    project.update(confidence_threshold=None)
    gaps = wait_for(lambda: len(found := project.list("knowledge-gaps")) == 3 and found, "gaps")
    ids = {one["question"]: one["id"] for one in gaps}
    merged = [ids[shop.OFF_TOPIC_QUESTION]]
    ok(project.post(f"/v1/knowledge-gaps/{ids[JOBS]}/merge", other_gap_ids=merged))
    ok(project.post(f"/v1/knowledge-gaps/{ids[WHOLESALE]}/approve", answer="Yes, from five kilos."))
    wait_for(lambda: project.list("review-items"), "the review queue")
    project.wait_until_idle()


def _add_handoff(project, mail_server):
    project.update(handoff_enabled=True, handoff_recipients=["help@example.com"])
    handoffs.confirm(project, mail_server, "help@example.com")
    visitor = project.visitor()
    ok(handoffs.leave(visitor, visitor.ask(shop.REFUND_QUESTION)))
    handoffs.mail_when(project, project.list("handoffs")[0]["id"], "SENT")
    assert mail_server.mails_to("help@example.com")


def _chat_with_embeds(project, mode):
    project.update(privacy_mode=mode)
    sample = Sample.cited_in(project, Keyholder.on_the_site).rewrite("print('An edit')")
    chat = sample.chat
    scan = chat.upload("hours.pdf", SCAN)
    parent, _ = chat.results(chat.ask(shop.PRICE_QUESTION, embed_ids=[scan.embed_id]))
    chat.call("StoreEmbedKeys", items=[keyring(parent.id, parent.id)])
    chat.share(sample.id, scan.embed_id)
    project.update(privacy_mode=None)
    return chat


def _chats_with_skills(project, skill, vendor):
    project.add_text("Developers", shop.DEVELOPERS)
    project.add_skill("code_run", {})
    sample = Sample.cited_in(project, Keyholder.on_the_site)
    sample.rewrite("open('sales.csv', 'w').write('tea,tins\\nSencha,3\\n')").run()

    applications.turn_on(project)
    chat = Keyholder.on_the_site(project).chat()
    application = applications.create(chat, vendor)
    chat.visitor.call("StartPreview", embed_id=application.id)
    vendor.script([Call(skill.read()["name"], {})], ["I have looked it up."])
    chat.results(chat.ask("Where is my order?"))
    vendor.script()
    return [sample.chat, chat]


def _add_remote_project(owner):
    remote = {"embedding_provider": "openai", "embedding_model": "fake-256"}
    project = owner.create_project(**remote, **WITH_MODEL, contextual_embedding_enabled=True)
    shop.stock(project)
    project.add_text("Blends", "\n".join(f"## Blend {n}\n\nLot {n} is smoky." for n in range(8)))
    wait_for(lambda: ok(project.get(project.path))["calibration"].endswith("CONTENT"), "scales")
    project.visitor().ask(shop.REFUND_QUESTION)
