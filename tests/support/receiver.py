"""The far end of webhooks."""

from standardwebhooks import Webhook

from tests.support.api import ok
from tests.support.fake_service import FakeService


class Receiver(FakeService):
    def answer(self, request):
        return {}

    def events(self, secret):
        return [Webhook(secret).verify(one.body, one.headers) for one in self.requests]


def register(project, receiver, **fields):
    webhook = ok(project.post(f"{project.path}/webhooks", url=f"{receiver.url}/hook", **fields))
    return f"/v1/webhooks/{webhook['id']}", webhook["secret"]
