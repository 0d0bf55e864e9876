"""An instance with some of everything, to compare with its copy."""

from tests.support import handoffs, shop
from tests.support.api import Client, Member, ok
from tests.support.files import pdf_bytes
from tests.support.keyholder import ALL_ALLOWED, PRIVATE, Keyholder
from tests.support.receiver import register

QUESTIONS = shop.REFUND_QUESTION, "How do I track a parcel?", shop.OFF_TOPIC_QUESTION
SHOP_KEY = "Bearer shop-key"
SCAN = pdf_bytes(["The shop in Porto opens at nine."])


class Stocked:
    def __init__(self, server, receiver):
        self.project = project = Member(server).create_project(semantic_cache_enabled=False)
        shop.stock(project)
        self.upload = project.settled(ok(project.upload("hours.pdf", SCAN)))
        self.webhook, self.secret = register(project, receiver, event_types=["feedback.received"])
        self.skill = project.add_skill("http", {"url": f"{receiver.url}/orders"}, secret=SHOP_KEY)
        self.remote = project.member.create_project(
            embedding_provider="openai", embedding_model="fake-256"
        )
        shop.stock(self.remote)
        replies = [project.ask(one) for one in QUESTIONS]
        self.conversations = [reply["conversation"] for reply in replies]
        project.update(handoff_enabled=True)
        self.handoff_id = ok(handoffs.leave(project, after=replies[0]))["handoff_id"]
        project.update(privacy_mode=PRIVATE, **ALL_ALLOWED)
        self.chat = chat = Keyholder(project).chat()
        parent, _ = chat.results(chat.ask(shop.REFUND_QUESTION))
        self.embed_ids = parent.id, *parent.embed.embed_ids, chat.upload("a.pdf", SCAN).embed_id
        chat.share(*self.embed_ids)
        # A row that is stored before its parent, as an edited application's files are on Postgres.
        later, _ = chat.results(chat.ask(shop.REFUND_QUESTION))
        nest = "UPDATE embed SET parent_id = :parent WHERE id = :child"
        server.sql(nest, child=parent.id, parent=later.embed.embed_ids[0])
        project.update(privacy_mode=None)

    def state(self, server):
        self.chat.visitor.server = server
        embeds = list(map(self.chat.open, self.chat.visitor.embeds(*self.embed_ids)))
        project, remote = (Client(server, one.credential) for one in (self.project, self.remote))
        listed = ok(project.get(f"{self.project.path}/documents"))["items"]
        documents = [ok(project.get(f"/v1/documents/{one['id']}")) for one in listed]
        replies = [project.ask(question) for question in QUESTIONS]
        found = ok(remote.post(f"{self.remote.path}/search", query=shop.REFUND_QUESTION))
        return {
            "private": [self.chat.said(), embeds, self.chat.file_of(embeds[-1])],
            "shares": self.chat.call("ListOwnShares"),
            "handoff": handoffs.read(project, self.handoff_id),
            "skills": ok(project.get(f"{self.project.path}/skills")),
            "documents": [one | {"citation_count": "grows"} for one in documents],
            "conversations": [
                ok(project.get(f"/v1/conversations/{one['conversation_id']}"))["messages"]
                for one in self.conversations
            ],
            "answers": [(reply.text, reply.answered) for reply in replies],
            "cited": [[one["quote"] for one in reply.citations] for reply in replies[:2]],
            "found": [hit["text"] for hit in found["hits"]],
            "files": {
                name: data
                for name, data in server.stored_files().items()
                if any(one["id"] in name for one in documents)
            },
        }

    def check_copy(self, copy, original_state, receiver, vendor):
        """The copy gives the same, embedded nothing to get there, and can go on."""
        assert self.state(copy) == original_state
        assert not any("Lisbon" in str(request.json) for request in vendor.requests)
        self.project.server = self.project.member.server = copy
        ok(self.project.post(f"{self.webhook}/test"))
        assert receiver.events(self.secret)
        self.skill.test()
        assert receiver.requests.pop().headers["authorization"] == SHOP_KEY
        self.project.add_text("Teapots", "A teapot has a warranty of five years.")
        assert "five years" in self.project.ask("How long is a teapot's warranty?").text
