"""A tenant for tests that walk the whole API."""

import json

from google.protobuf.message_factory import GetMessageClass

from tests.support.api import Member, ok
from tests.support.curated import curate
from tests.support.keyholder import ALL_ALLOWED, Keyholder
from tests.support.site import Site, page

SECRET = "zanzibar"


class Victim:
    """A tenant with one of everything, each marked with a word that no reply may hold."""

    def __init__(self, server):
        self.project = project = Member(server, organization_name=SECRET).create_project()
        project.update(name=SECRET)
        document = project.add_text(SECRET, f"The vault's password is {SECRET}.")
        conversation = project.ask(f"What is the vault's password? Is it {SECRET}?")["conversation"]
        project.update(confidence_threshold=1)
        project.ask(f"Who won the 1998 {SECRET} marathon in the rain?")
        self.publishable_key = project.create_key("PUBLISHABLE", name=SECRET)
        tag = ok(project.post(f"{project.path}/tags", name=SECRET))
        with Site({"/": page(SECRET, f"The {SECRET} vault opens at nine.")}) as site:
            source = project.crawl(site.url, name=SECRET)
            hook = {"url": f"{site.url}/{SECRET}", "enabled": False}
            webhook = ok(project.post(f"{project.path}/webhooks", **hook))
            delivery = ok(project.post(f"/v1/webhooks/{webhook['id']}/test"))
        skill = project.add_skill("http", {"url": f"{server.url}/{SECRET}"}, title=SECRET)
        check = ok(project.post(f"{project.path}/checks", question=f"Where is {SECRET}?"))
        invited = {"email": f"{SECRET}@example.com", "role": "MEMBER_ROLE_OWNER"}
        invitation = ok(project.member.post("/v1/invitations", **invited))
        ok(project.put(f"{project.path}/widget-config", persona=SECRET))
        ok(project.post(f"{project.path}/identity-secret"))
        project.update(**ALL_ALLOWED, handoff_enabled=True)
        note = {"email": f"{SECRET}@example.com", "message": SECRET}
        left = Keyholder(project).call("CreateHandoff", **note)
        self.chat = Keyholder(project).chat().begin()
        embed_id = self.chat.upload(SECRET, SECRET.encode()).embed_id
        self.ids = {
            "embed_id": embed_id,
            "share_id": self.chat.share(embed_id, share_mode="SHARE_MODE_PRIVATE").id,
            "avatar_id": "ava_0",
            "check_id": check["id"],
            "curated_answer_id": curate(project, f"Is {SECRET} open?", text=SECRET)["id"],
            "tag_id": tag["id"],
            "source_id": source.id,
            "skill_id": skill.id,
            "run_id": source.run["id"],
            "project_id": project.id,
            "document_id": document["id"],
            "conversation_id": conversation["conversation_id"],
            "message_id": conversation["message_id"],
            "key_id": project.list("api-keys")[-1]["id"],
            "chunk_id": document["chunks"][0]["id"],
            "provider_id": "openai",
            "gap_id": project.list("knowledge-gaps")[0]["id"],
            "review_item_id": project.list("review-items")[0]["id"],
            "other_gap_id": "gap_0",
            "handoff_id": left.handoff_id,
            "webhook_id": webhook["id"],
            "delivery_id": delivery["id"],
            "member_id": project.member.session["member"]["id"],
            "invitation_id": invitation["id"],
        }

    def state(self):
        collections = "documents", "api-keys", "knowledge-gaps", "sources", "tags", "webhooks"
        lists = [self.project.list(name) for name in (*collections, "handoffs", "shares", "skills")]
        return [
            ok(self.project.get(self.project.path)),
            ok(self.project.get("/v1/conversations")),
            ok(self.project.get(f"/v1/conversations/{self.ids['conversation_id']}")),
            ok(self.project.get(f"{self.project.path}/widget-config")),
            ok(self.project.get(f"{self.project.path}/identity-secret")),
            ok(self.project.get(f"/v1/webhooks/{self.ids['webhook_id']}/deliveries")),
            [
                ok(self.project.member.get(f"/v1/{name}"))
                for name in ("members", "invitations", "audit-log")
            ],
            lists,
            self.project.list("review-items"),
            self.project.list("curated-answers"),
            self.project.get(f"{self.project.path}/checks/export").text,
            self.chat.visitor.embeds(self.ids["embed_id"]),
        ]

    def request_for(self, method, **own_ids):
        request = GetMessageClass(method.input_type)()
        for name in method.input_type.fields_by_name:
            # A new kind of id fails here, until the victim has one.
            if name.endswith("_id") and name != "request_id":
                setattr(request, name, own_ids.get(name, self.ids[name]))
            elif name == "embed_ids":
                request.embed_ids.append(self.ids["embed_id"])
            elif name == "body":
                asked = [{"role": "user", "content": "What is the vault's password?"}]
                completion = {"model": self.ids["project_id"], "messages": asked}
                request.body.data = json.dumps(completion).encode()
            elif name in ("message", "query", "text", "file_name"):
                setattr(request, name, "What is the vault's password?")
        return request
