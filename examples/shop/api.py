"""The orders API, which Citewell calls and openapi.yaml describes."""

import hmac
import re
from dataclasses import asdict
from email.message import Message
from http import HTTPStatus

from examples.shop.orders import Orders, RefusalError

_STORES = [
    {
        "name": "Tea shop, Lisbon",
        "address": "Rua do Chá 1, Lisbon",
        "hours": ["Mo-Fr 10:00-19:00", "Sa 10:00-14:00"],
        "latitude": 38.711,
        "longitude": -9.139,
    }
]


def answer(orders: Orders, api_key: str, method: str, path: str, headers: Message) -> object:
    # Only Citewell has the key, so only Citewell can say who the customer is.
    if not hmac.compare_digest(headers.get("X-Api-Key", "").encode(), api_key.encode()):
        raise RefusalError(HTTPStatus.UNAUTHORIZED, "X-Api-Key is missing or wrong.")
    customer = headers.get("X-Customer", "")
    match method, *path.removeprefix("/api/").split("/"):
        case "GET", "stores":
            return _STORES
        case "GET", "orders":
            return [asdict(order) for order in orders.of(customer)]
        case "GET", "orders", number:
            return asdict(orders.find(customer, _number(number)))
        case "GET", "orders", number, "parcel":
            return orders.track(customer, _number(number))
        case "POST", "orders", number, "cancel":
            return asdict(orders.cancel(customer, _number(number)))
    raise RefusalError(HTTPStatus.NOT_FOUND, "The API has no such operation.")


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise RefusalError(HTTPStatus.BAD_REQUEST, "An order's number has up to 9 digits.")
    return int(text)
