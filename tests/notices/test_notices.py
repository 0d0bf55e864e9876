"""Each notice comes with its cause, and goes with it."""

from tests.support import handoffs, shop
from tests.support.api import Member, ok
from tests.support.fake_service import Refusal
from tests.support.receiver import register
from tests.support.site import Served, page
from tests.support.vendors import RATE_LIMITED


def status_of(project, client=None):
    return ok((client or project).get(f"{project.path}/status"))


def notices_of(project, client=None):
    return {
        (notice["kind"].removeprefix("NOTICE_KIND_"), notice["subject"]): notice
        for notice in status_of(project, client)["notices"]
    }


def test_a_reached_cap_is_noticed_until_it_is_raised(project):
    project.update(daily_question_limit=1, handoff_enabled=True, daily_handoff_limit=1)
    assert status_of(project) == {"notices": [], "open_handoff_count": 0}

    project.visitor().ask(shop.REFUND_QUESTION)
    handoff_id = ok(handoffs.leave(project))["handoff_id"]

    questions, messages = notices_of(project).values()
    assert questions["title"] == "The daily question limit of 1 is reached"
    assert questions["end_time"][:10] > project.list("handoffs")[0]["create_time"][:10]
    assert messages["subject"] == "daily_handoff_limit"
    assert status_of(project)["open_handoff_count"] == 1

    project.update(daily_question_limit=2, daily_handoff_limit=2)
    ok(project.post(f"/v1/handoffs/{handoff_id}/close"))
    assert status_of(project) == {"notices": [], "open_handoff_count": 0}


def test_a_failing_model_is_noticed_only_where_it_is_used(project, vendor):
    shop.stock(project)
    project.update(chat_provider="openai", chat_model=project.id)
    other = project.member.create_project(chat_provider="openai", chat_model=f"other-{project.id}")
    vendor.reply(RATE_LIMITED)
    project.ask(shop.REFUND_QUESTION)

    notice = notices_of(project)["PROVIDER_FAILING", "openai"]
    assert notice["detail"] == (
        "The rate limit was reached (HTTP 429). Visitors get quoted answers meanwhile."
    )
    assert notices_of(other) == {}

    vendor.reply("You have 30 days. [1]")
    project.ask(shop.REFUND_QUESTION)
    assert notices_of(project) == {}


def test_a_failed_sync_is_noticed_until_one_succeeds(project, site):
    site.pages["/"] = Served(status=403)
    source = project.crawl(site.url, name="Help centre")
    notice = notices_of(project)["SYNC_FAILED", source.id]
    assert notice["title"] == "The sync of Help centre failed"
    assert notice["detail"] == ok(project.get(f"/v1/sources/{source.id}"))["error"] != ""

    site.pages["/"] = page("Hours", "The tea room opens at nine every morning.")
    source.sync()
    assert notices_of(project) == {}


def test_a_failing_webhook_is_told_to_those_who_may_see_it(server, receiver):
    project = Member(server).create_project()
    path, _ = register(project, receiver)

    def detail_after(status):
        receiver.fail("hook", Refusal(status, {}), times=1)
        ok(project.post(f"{path}/test"))
        return [notice["detail"] for notice in notices_of(project, project.member).values()]

    assert detail_after(500) == ["It answered with the status 500."]
    assert notices_of(project, project.member.colleague("EDITOR")) == {}
    assert detail_after(200) == []
    assert detail_after(410) == ["It answered that it is gone, so it was turned off."]
    assert detail_after(500) == []  # It is off, so nothing waits for it.
