"""The shop's orders, kept in memory. Each method starts from the customer who asks."""

import threading
import time
from dataclasses import dataclass
from http import HTTPStatus

CUSTOMERS = "customer-1", "customer-2"

_CARRIER_SECONDS = 8


class RefusalError(Exception):
    """Its message is fit for the customer to read."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Order:
    number: int
    items: list[str]
    total: str
    status: str


class Orders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_customer = {
            "customer-1": [
                Order(1001, ["Sencha, 100 g", "Glass teapot"], "€41.50", "shipped"),
                Order(1002, ["Assam, 250 g"], "€12.00", "packing"),
            ],
            "customer-2": [Order(2001, ["Rooibos, 500 g"], "€18.90", "packing")],
        }

    def of(self, customer: str) -> list[Order]:
        return self._by_customer.get(customer, [])

    def find(self, customer: str, number: int) -> Order:
        """Another customer's order looks like no order."""
        for order in self.of(customer):
            if order.number == number:
                return order
        raise RefusalError(HTTPStatus.NOT_FOUND, f"You have no order {number}.")

    def cancel(self, customer: str, number: int) -> Order:
        with self._lock:
            order = self.find(customer, number)
            if order.status != "packing":
                raise RefusalError(
                    HTTPStatus.CONFLICT, f"Order {number} is already {order.status}."
                )
            order.status = "cancelled"
            return order

    def track(self, customer: str, number: int) -> dict[str, object]:
        order = self.find(customer, number)
        self.wait_for_carrier()
        place = "Sorting centre, Porto" if order.status == "shipped" else "Our warehouse, Lisbon"
        return {"number": number, "last_seen": place}

    def wait_for_carrier(self) -> None:
        """Stands for a slow third party, so that there is a skill to cancel."""
        time.sleep(_CARRIER_SECONDS)
