"""The example shop on loopback, joined to a project as docs/example-shop.md does it."""

import threading

from examples.shop.orders import Orders
from examples.shop.web import Settings, Shop
from tests.support import identities
from tests.support.api import Skill, ok

API_KEY = "shop-key-0123456789"


class WatchedOrders(Orders):
    def __init__(self):
        super().__init__()
        self.cancellations = []  # Every attempt, as (customer, number), also those that fail.
        self.carrier_asked = threading.Event()
        self.carrier_answers = threading.Event()

    def cancel(self, customer, number):
        self.cancellations.append((customer, number))
        return super().cancel(customer, number)

    def wait_for_carrier(self):
        self.carrier_asked.set()
        self.carrier_answers.wait()


class ExampleShop:
    def __init__(self, project):
        self.project = project
        self.orders = WatchedOrders()
        key, secret = project.create_key("PUBLISHABLE"), identities.create_secret(project)
        self._server = Shop(Settings(project.server.url, key, secret, API_KEY), self.orders, port=0)
        self.url = self._server.url
        self.identity_of = self._server.identity_of

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.orders.carrier_answers.set()
        self._server.shutdown()
        self._server.server_close()

    def add_skills(self, *names):
        """Imports these operations, or all, and returns their skills by name."""
        project, skills = self.project, {}
        read = ok(project.post(f"{project.path}/read-openapi", url=f"{self.url}/openapi.yaml"))
        for skill in (operation["skill"] for operation in read["operations"]):
            if not names or skill["name"] in names:
                created = ok(project.post(f"{project.path}/skills", **skill, secret=API_KEY))
                skills[skill["name"]] = Skill(project, created["id"])
        return skills

    def sign_in(self, page, customer):
        """Leaves a browser's page on the shop, whoever was signed in before."""
        page.goto(self.url)
        if (sign_out := page.get_by_role("button", name="Sign out")).count():
            sign_out.click()
        page.get_by_role("button", name=f"Sign in as {customer}").click()
        page.get_by_text(f"You are signed in as {customer}").wait_for()
