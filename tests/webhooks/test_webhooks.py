import json
import re
import signal

import pytest
from standardwebhooks import WebhookVerificationError

from tests.support import shop
from tests.support.api import Member, error_of, ok
from tests.support.fake_service import Refusal, leaks
from tests.support.files import pdf_bytes
from tests.support.receiver import register
from tests.support.server import wait_for
from tests.support.site import page


def deliveries(project, path):
    return ok(project.get(f"{path}/deliveries"))["items"]


def test_every_event_arrives_signed(project, receiver, site):
    _, secret = register(project, receiver)
    listed = {one["type"] for one in ok(project.get("/v1/webhook-events"))["items"]}
    # These are tested with their features.
    listed -= {"check.failed", "check.recovered", "handoff.created", "weekly_summary.created"}
    site.pages["/"] = page("Shipping", "Orders leave within two days.")
    source = project.crawl(site.url)
    ok(project.upload("scan.pdf", pdf_bytes([""])))
    project.update(daily_question_limit=1)
    project.rate(project.visitor().ask(shop.OFF_TOPIC_QUESTION), "DOWN", comment="Pity")

    wait_for(lambda: len(receiver.requests) >= len(listed), "the events")

    data = {event["type"]: event["data"] for event in receiver.events(secret)}
    assert (data.keys(), len(listed)) == (listed, 6)
    assert {one["project_id"] for one in data.values()} == {project.id}
    assert data["document.indexed"]["source_id"] == data["source.synced"]["source_id"] == source.id
    assert data["document.failed"]["error"]
    assert data["knowledge_gap.created"]["question"] == shop.OFF_TOPIC_QUESTION
    assert data["feedback.received"]["comment"] == "Pity"
    assert data["cap.reached"]["cap"] == "daily_question_limit"


def test_only_chosen_events_are_kept_and_none_while_it_is_off(project, receiver):
    path, _ = register(project, receiver, event_types=["feedback.received"])
    project.add_text("Shipping", shop.SHIPPING)
    project.rate(project.ask("Hello"), "UP")
    project.rate(project.visitor("SANDBOX").ask("Hello"), "UP")
    ok(project.patch(path, enabled=False))
    project.rate(project.ask("Hello"), "UP")
    assert [one["event_type"] for one in deliveries(project, path)] == ["feedback.received"]


def test_both_secrets_sign_during_a_rotation_and_neither_is_kept_readable(project, receiver):
    path, first = register(project, receiver)
    second = ok(project.post(f"{path}/rotate-secret"))["secret"]
    ok(project.post(f"{path}/test"))
    assert receiver.events(first) == receiver.events(second) != []

    third = ok(project.post(f"{path}/rotate-secret", overlap_seconds=0))["secret"]
    receiver.reset()
    ok(project.post(f"{path}/test"))

    assert receiver.events(third)[0]["type"] == "webhook.test"
    with pytest.raises(WebhookVerificationError):
        receiver.events(second)
    replies = [ok(project.get(path)), ok(project.member.get("/v1/audit-log"))]
    assert leaks(project.server, [first, second, third], replies) == []


def test_a_failure_is_logged_and_can_be_redelivered_with_the_same_id(project, receiver):
    path, _ = register(project, receiver)
    receiver.fail("hook", Refusal(302, b"", {"location": f"{receiver.url}/elsewhere"}), times=1)
    failed = ok(project.post(f"{path}/test"))
    assert failed["status"] == "DELIVERY_STATUS_FAILED"

    again = ok(project.post(f"{path}/deliveries/{failed['id']}/redeliver"))

    assert again["status"] == "DELIVERY_STATUS_SUCCEEDED"
    assert [attempt["status_code"] for attempt in again["attempts"]] == [302, 200]
    assert [one.headers["webhook-id"] for one in receiver.requests] == [failed["id"]] * 2
    assert receiver.requests[0].body.decode() == again["payload"]


def test_a_receiver_that_is_gone_turns_its_webhook_off(project, receiver):
    path, _ = register(project, receiver)
    receiver.fail("hook", Refusal(410, b""))
    ok(project.post(f"{path}/test"))
    assert ok(project.get(path))["enabled"] is False


@pytest.mark.parametrize(
    "fields",
    [{"url": ""}, {"url": "ftp://example.com"}, {"event_types": ["gap"]}, {"events": []}],
    ids=str,
)
def test_a_bad_webhook_names_its_field(project, receiver, fields):
    response = project.post(f"{project.path}/webhooks", **{"url": receiver.url, **fields})
    assert next(iter(fields)) in error_of(response, 400, "INVALID_ARGUMENT")


def test_an_event_is_retried_after_a_crash(start_server, receiver):
    allowed = {"CITEWELL_ALLOW_PRIVATE_NETWORKS": "127.0.0.1"}
    server = start_server(**allowed)
    owner = Member(server, setup_token=re.search(r"/setup#(\S+)", server.output)[1])
    project = owner.create_project()
    path, secret = register(project, receiver, event_types=["feedback.received"])
    receiver.fail("hook", Refusal(503, b""))
    project.rate(project.ask("Hello"), "UP")
    wait_for(lambda: deliveries(project, path)[0]["attempts"], "the first attempt")
    (pending,) = deliveries(project, path)
    assert pending["status"] == "DELIVERY_STATUS_PENDING"
    server.stop(signal.SIGKILL)
    receiver.reset()

    project.server = start_server(**allowed)

    wait_for(lambda: deliveries(project, path)[0]["status"].endswith("SUCCEEDED"), "the retry")
    assert receiver.events(secret) == [json.loads(pending["payload"])]

    # The address is checked at each delivery, not only when it is given.
    project.server.stop()
    project.server = start_server()
    (attempt,) = ok(project.post(f"{path}/test"))["attempts"]
    assert "CITEWELL_ALLOW_PRIVATE_NETWORKS" in attempt["error"]
    error_of(project.post(f"{project.path}/webhooks", url=receiver.url), 400, "ADDRESS_NOT_ALLOWED")
    assert len(receiver.requests) == 1


def test_sending_again_by_hand_uses_up_no_retry(project, receiver):
    path, _ = register(project, receiver)
    receiver.fail("hook", Refusal(503, b""))
    project.rate(project.ask("Hello"), "UP")
    (failed,) = wait_for(
        lambda: [one for one in deliveries(project, path) if one["attempts"]], "it"
    )
    for _ in range(10):
        again = ok(project.post(f"{path}/deliveries/{failed['id']}/redeliver"))
    assert again["status"] == "DELIVERY_STATUS_PENDING"
