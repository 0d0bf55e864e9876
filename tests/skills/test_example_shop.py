"""The example shop, with the skills that its own description gives."""

import json
import re

import httpx2
import pytest

from tests.support import shop as content
from tests.support.example_shop import ExampleShop


@pytest.fixture
def shop(project):
    with ExampleShop(project) as shop:
        yield shop


def test_a_customer_reaches_only_their_own_orders(shop):
    skills = shop.add_skills()
    assert list(skills) == [
        "list_orders",
        "get_order",
        "track_parcel",
        "cancel_order",
        "list_stores",
    ]

    def get(number, **fields):
        return skills["get_order"].test({"number": number, "X-Customer": "customer-2"}, **fields)

    (card,) = get(1001, subject="customer-1")["results"]
    assert "Sencha, 100 g, Glass teapot" in card["content"]
    assert "You have no order 2001." in get(2001, subject="customer-1")["error"]
    assert "signed in" in get(2001)["error"]
    (sheet,) = skills["list_orders"].test(subject="customer-2")["results"]
    assert json.loads(sheet["text_preview"])["rows"] == [
        ["2001", "Rooibos, 500 g", "€18.90", "packing"]
    ]
    shop.orders.carrier_answers.set()
    assert (
        "Porto" in skills["track_parcel"].test({"number": 1001}, subject="customer-1")["model_text"]
    )
    assert "Lisbon" in skills["list_stores"].test()["model_text"]
    without_key = httpx2.get(f"{shop.url}/api/orders", headers={"x-customer": "customer-1"})
    assert without_key.status_code == 401


def test_an_order_is_cancelled_only_once_confirmed(shop):
    (cancel,) = shop.add_skills("cancel_order").values()
    call = {"arguments": {"number": 1002}, "subject": "customer-1"}

    assert not cancel.test(**call)["ran"]
    assert shop.orders.cancellations == []
    assert "cancelled" in cancel.test(**call, confirmed=True)["model_text"]
    assert shop.orders.cancellations == [("customer-1", 1002)]
    assert "already cancelled" in cancel.test(**call, confirmed=True)["error"]


def test_the_page_gives_the_widget_an_identity_that_citewell_accepts(shop, project):
    def identity(page):
        return json.loads(re.search(r'"identify", (.*)\]', page.text)[1])

    with httpx2.Client(base_url=shop.url, follow_redirects=True) as browser:
        assert identity(browser.get("/")) is None
        token = identity(browser.post("/session", data={"customer": "customer-2"}))
        assert identity(browser.post("/session")) is None

    reply = project.ask(content.OFF_TOPIC_QUESTION, headers={"x-visitor-identity": token})
    conversation = project.get(f"/v1/conversations/{reply['conversation']['conversation_id']}")
    assert '"customer-2"' in conversation.text
