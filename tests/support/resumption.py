"""A resumable reply whose visitor has disconnected."""

from tests.support import shop
from tests.support.api import ok


class LeftReply:
    def __init__(self, project, visitor, vendor, go_on):
        """The model pauses after its first words, until `go_on` is set."""
        self.project = project
        project.update(chat_provider="openai", chat_model="any")
        shop.stock(project)
        vendor.reply("You have", go_on, " 30 days [1].")
        events = visitor.chat(shop.REFUND_QUESTION, resumable=True)
        (_, self.begun), _ = next(events), next(events)
        events.close()
        self.token = {"x-visitor-token": self.begun["visitor_token"]}
        self.path = f"/v1/visitor/messages/{self.begun['message_id']}"

    def follow(self, visitor):
        events = visitor.events("POST", f"{self.path}/resume", self.token, json={})
        return (data for _, data in events)

    def stop(self, visitor):
        return visitor.request("POST", f"{self.path}/stop", headers=self.token, json={})

    def stored(self):
        path = f"/v1/conversations/{self.begun['conversation_id']}"
        return ok(self.project.get(path))["messages"][-1]
