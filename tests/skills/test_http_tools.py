"""What an HTTP tool sends, and what it makes of the reply."""

import gzip
import json
import random
import threading
import unicodedata
from itertools import count
from urllib.parse import parse_qsl, unquote

import ada_url
import pytest
import toon_format

from citewell.skills.http_tools.requests import request_of
from citewell.skills.http_tools.settings import HttpSettings
from citewell.skills.protocol import Invocation, SkillError
from tests.support.api import error_of, ok
from tests.support.fake_service import FakeService, Refusal, leaks

SECRET = "Bearer open/sesame-0123"
TEXT = {"type": "string"}


class Api(FakeService):
    reply = b"{}"

    def answer(self, request):
        if isinstance(self.reply, Refusal):
            raise self.reply
        return self.reply() if callable(self.reply) else self.reply


@pytest.fixture
def api():
    with Api() as api:
        yield api


@pytest.fixture
def tool(project, api):
    numbers = count()

    def tool(path="/", **settings):
        settings |= {"url": api.url + path}
        fields = {"name": f"tool_{next(numbers)}", "title": "Orders", "secret": SECRET}
        return project.add_skill("http", settings, **fields)

    return tool


def schema(**properties):
    return {"type": "object", "properties": properties}


def identity(place, name):
    return {"identity_place": f"IDENTITY_PLACE_{place}", "identity_name": name}


def mapping(kind, items_path="", **paths):
    fields = [{"name": name, "path": path} for name, path in paths.items()]
    return {"type": f"RESULT_TYPE_{kind}", "items_path": items_path, "fields": fields}


def test_a_read_sends_its_declared_arguments_and_nothing_else(api, tool):
    parameters = schema(number={"type": "integer"}, q=TEXT, open={"type": "boolean"}, note={})
    skill = tool("/orders/{number}?v=2", parameters=parameters, headers={"X-Shop": "tea"})
    words = "a&v=3#\r\nX-Admin: 1 ü"

    reply = skill.test({"number": 7, "q": words, "open": True, "note": None, "admin": True})

    (sent,) = api.requests
    assert (reply["ran"], reply["request"], reply["error"]) == (True, "", "")
    assert (sent.method, sent.path, sent.body) == ("GET", "/orders/7", b"")
    assert sent.params == {"v": "2", "q": words, "open": "true"}
    assert (sent.headers["authorization"], sent.headers["x-shop"]) == (SECRET, "tea")
    assert not {"x-admin", "idempotency-key"} & sent.headers.keys()
    for arguments, cause in ({}, 'needs "number"'), ({"number": "7"}, 'type "integer"'):
        assert cause in skill.test(arguments)["error"]
    assert len(api.requests) == 1


def test_a_write_sends_exactly_what_it_showed_and_succeeds_whatever_the_reply(api, tool):
    parameters = schema(notify=TEXT, lines={"items": schema(count={"type": "integer"})})
    skill = tool(method="patch", parameters=parameters, query_parameters=["notify"])
    arguments = {"notify": "é", "lines": [{"count": 2, "price": 0}], "paid": True}

    shown = skill.test(arguments)
    assert (shown["ran"], api.requests) == (False, [])
    assert json.loads(shown["request"]) == {
        "action": "PATCH",
        "url": f"{api.url}/?notify=%C3%A9",
        "body": '{"lines": [{"count": 2}]}',
        "identity": "",
    }
    for api.reply in b"", b"<p>Thank you</p>":
        done = skill.test(arguments, confirmed=True)
        audited = ok(skill.project.member.get("/v1/audit-log"))["items"][0]
        assert audited["action"] == "skill.write_tested"
        assert (done["request"], done["model_text"]) == (shown["request"], "It was done.")
    first, second = api.requests
    assert (first.method, first.params) == ("PATCH", {"notify": "é"})
    assert first.body.decode() == json.loads(shown["request"])["body"]
    assert first.headers["content-type"] == "application/json"
    assert first.headers["idempotency-key"] != second.headers["idempotency-key"]
    for api.reply, is_in_doubt in [
        (lambda: 1 / 0, True),  # It hangs up.
        (Refusal(504, b""), True),
        (b" " * 1_000_001, True),
        (Refusal(409, b""), False),
    ]:
        error = skill.test(arguments, confirmed=True)["error"]
        assert ("may still have taken effect" in error) == is_in_doubt, error
    assert tool(method="POST", writes=False).test()["ran"]
    assert not tool(writes=True).test()["ran"]


def test_the_server_fills_in_the_identity_and_no_argument_replaces_it(api, tool):
    subject, usual = "id|é 7", {"method": "POST", "parameters": schema(who=TEXT, Who=TEXT)}
    skills = [
        tool("/{who}", **usual, **identity("PATH", "who")),
        tool(**usual, **identity("QUERY", "who"), query_parameters=["who"]),
        tool(**usual, **identity("BODY", "who")),
        tool(method="POST", **identity("HEADER", "who")),
    ]
    for skill in skills:
        assert skill.read()["tools"][0]["parameters"]["properties"] == {}
        assert "signed in" in skill.test({"who": "other"}, confirmed=True)["error"]
        reply = skill.test({"who": "other", "Who": "other"}, subject=subject, confirmed=True)
        assert json.loads(reply["request"])["identity"] == subject

    path, query, body, header = api.requests
    assert unquote(path.path) == f"/{subject}"
    assert query.params == json.loads(body.body) == {"who": subject}
    assert header.headers["who"].encode("latin-1").decode() == subject
    assert "other" not in repr(api.requests)
    assert "part of an address" in skills[0].test(subject="a/../b", confirmed=True)["error"]


def test_no_argument_changes_the_origin_or_leaves_its_segment():
    settings = HttpSettings(
        url="https://shop.example/orders/{a}/{b}.json?v=1", parameters=schema(a={}, b={}, q={})
    )
    pieces = [*"./\\%?#&=;@: \t\n\0{}2eEfa．／‥", "..", "%2e", "%2F", "%252e", "//x.example", "{b}"]
    chance, accepted = random.Random(1), 0
    for _ in range(3_000):
        a, b, q = ("".join(chance.choices(pieces, k=chance.randrange(3))) for _ in "abq")
        try:
            request = request_of(settings, Invocation("id", {"a": a, "b": b, "q": q}))
        except SkillError:
            continue
        accepted += 1
        url = ada_url.URL(request.url)
        assert (url.origin, url.hash) == ("https://shop.example", "")
        assert parse_qsl(url.search[1:], keep_blank_values=True) == [("v", "1"), ("q", q)]
        # As a gateway would that decodes twice, folds Unicode and takes a backslash for a slash.
        folded = unicodedata.normalize("NFKC", unquote(unquote(url.pathname))).replace("\\", "/")
        _, orders, first, _ = folded.split("/")
        assert (orders, first) == ("orders", unicodedata.normalize("NFKC", a))
        assert first.partition(";")[0].strip() not in ("", ".", "..")
    assert accepted > 100
    for value in None, [], {"a": 1}:
        with pytest.raises(SkillError, match="a cannot be part"):
            request_of(settings, Invocation("id", {"a": value, "b": 1}))


def test_a_failure_says_why_and_holds_no_secret(server, api, tool):
    skill, replies, released = tool(), [], threading.Event()
    echo = json.dumps({"error": {"message": f"No {SECRET}"}}).replace("/", "\\/").encode()
    for reply, cause in [
        (Refusal(422, echo), "refused the request (422). No [secret]"),
        (Refusal(404, b"<h1>Gone</h1>"), "found nothing (404)"),
        (Refusal(401, echo), "did not accept this site's credential"),
        (Refusal(500, b"Fault near open/sesame-0123"), "failed (500). Fault near [secret]"),
        (Refusal(307, b"", {"location": f"{api.url}/elsewhere"}), "not followed"),
        (b"<html>", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[" * 300 + b"]" * 300, "100 levels"),
        (b" " * 1_000_001, "larger than 1 MB"),
        (Refusal(200, gzip.compress(b" " * 2_000_000), {"content-encoding": "gzip"}), "larger"),
    ]:
        api.reply = reply
        replies.append(skill.test())
        assert cause in replies[-1]["error"]
    api.reply = lambda: released.wait() and b"{}"
    replies.append(tool(time_limit_seconds=1).test())
    assert "more than 1 seconds" in replies[-1]["error"]
    released.set()
    api.reply = echo
    replies.append(skill.test())
    assert "No [secret]" in replies[-1]["model_text"]
    assert api.asked_for("elsewhere") == []
    assert leaks(server, ["sesame-0123"], replies) == []


def test_a_reply_becomes_cards_or_a_sheet_of_the_chosen_fields(api, tool):
    order = {"note": "[x](javascript:1)\n# <b>", "lines": [{"tea": "Assam"}, {"tea": "Sencha"}]}
    api.reply = {"orders": [{"id": number, "margin": "hidden", **order} for number in range(250)]}
    paths = {"Number": "id", "Teas": "join(' + ', lines[].tea)", "Note": "note", "Gone": "none"}

    cards = tool(result=mapping("CARD", "orders", **paths)).test()
    assert [card["type"] for card in cards["results"]] == ["document"] * 10
    assert cards["results"][0]["content"].splitlines() == [
        "- **Number:** 0",
        "- **Teas:** Assam + Sencha",
        r"- **Note:** \[x\](javascript:1) # \<b>",
    ]
    assert json.loads(cards["results"][1]["text_preview"])["text"].startswith("Number: 1 · Teas")
    assert cards["model_text"].startswith("total: 250\nshown: 10")
    assert "hidden" not in json.dumps(cards)

    (sheet,) = tool(result=mapping("SHEET", "orders")).test()["results"]
    content = toon_format.decode(sheet["content"])
    assert (content["columns"], len(content["rows"])) == (["id", "margin", "note", "lines"], 200)
    assert content["rows"][0]["c4"] == "tea: Assam; tea: Sencha"

    nothing = tool(result=mapping("CARD", "orders[?id > `999`]")).test()
    assert (nothing["model_text"], nothing["results"]) == ("Nothing was found.", [])
    assert "not as expected" in tool(result=mapping("CARD", Sum="sum(orders)")).test()["error"]

    odd = b'{"half": "\\ud83d", "large": 1e999, "deep": ' + b'{"a":' * 99 + b"1" + b"}" * 100
    for api.reply in odd, Refusal(200, b"In stock", {"content-type": "text/plain"}):
        assert len(tool().test()["results"]) == 1

    api.reply = json.dumps([{"text": "x" * 4_000}] * 200).encode()
    (sheet,) = tool(result=mapping("SHEET")).test()["results"]
    assert [len(row["c1"]) for row in toon_format.decode(sheet["content"])["rows"]] == [2_000] * 24


def test_a_reply_becomes_places_or_events(api, tool):
    api.reply = {
        "name": "Tasting",
        "at": ["38.7", 999],
        "link": "javascript:1",
        "day": "2031-05-01",
    }
    paths = {"name": "name", "latitude": "at[0]", "longitude": "at[1]", "url": "link"}

    (place,) = tool(result=mapping("PLACE", **paths, hours="'Mo 9-17'")).test()["results"]
    (event,) = tool(result=mapping("EVENT", start="day")).test()["results"]

    assert (place["type"], event["type"]) == ("place", "event")
    given = {name: value for name, value in toon_format.decode(place["content"]).items() if value}
    assert given == {"name": "Tasting", "hours": ["Mo 9-17"], "latitude": 38.7}
    preview = json.loads(event["text_preview"])
    assert (preview["title"], preview["start"]) == ("Orders", "2031-05-01")


def test_settings_that_could_not_be_kept_to_are_refused(project, api):
    own = {"parameters": schema(a=TEXT)}
    for settings, cause in [
        ({"url": "ftp://127.0.0.1/"}, "http.url is not valid. It must start with http"),
        ({"url": "http://{a}/", **own}, "Only its path"),
        ({"url": api.url + "/?q={a}", **own}, "Only its path"),
        ({"url": api.url.replace("//", "//user:word@")}, "no password"),
        ({"url": api.url + "/{b}", **own}, "no property b"),
        ({"url": api.url + "/?a=1", **own}, "already has a"),
        ({"method": "TRACE"}, "http.method"),
        ({"headers": {"Host": "x"}}, "sets Host itself"),
        ({"headers": {"X-A": "1\r\nX-B: 2"}}, "http.headers.X-A is not valid. It may have"),
        ({"headers": {"authorization": "x"}}, "named twice"),
        (identity("HEADER", "Authorization"), "named twice"),
        (identity("PATH", "who"), "needs {who}"),
        (identity("BODY", "who"), "GET has no body"),
        ({"identity_name": "who"}, "go together"),
        ({"parameters": {"type": "array"}}, 'must be "object"'),
        ({"result": mapping("CARD", A="order-id")}, "http.result.fields.0.path"),
        ({"result": mapping("CARD", A="|".join(["[@,@]"] * 5))}, "builds too much"),
        ({"result": mapping("CARD", A="join(text, lines)")}, "needs a literal"),
        ({"result": mapping("PLACE", colour="a")}, "latitude"),
        ({"time_limit_seconds": 301}, "300"),
    ]:
        refused = project.post(
            f"{project.path}/skills", kind="http", http={"url": api.url} | settings
        )
        assert cause in error_of(refused, 400, "INVALID_ARGUMENT")
