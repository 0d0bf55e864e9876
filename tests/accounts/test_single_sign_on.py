import re
import uuid
from urllib.parse import unquote

import httpx2
import pytest

from tests.support import oidc
from tests.support.api import PASSWORD, Client, Member, error_of, ok
from tests.support.server import Server


class Browser:
    """Keeps cookies, and follows a sign-in one step at a time."""

    def __init__(self, server):
        self.server = server
        self.http = httpx2.Client(base_url=server.url, trust_env=False)

    def begin(self, path="/auth/oauth/oidc", member=None, **body):
        """Returns the address to which the provider sends the browser back."""
        headers = {"authorization": f"Bearer {member.credential}"} if member else {}
        url = ok(self.http.post(path, json=body, headers=headers))["url"]
        return self.http.get(url).headers["location"]

    def finish(self, way_back):
        response = self.http.get(way_back)
        assert response.status_code == 303, response.text
        return response.headers["location"]

    def sign_in(self, *path, **options):
        return self.finish(self.begin(*path, **options))

    @property
    def notice(self):
        return unquote(self.http.cookies.get("citewell_notice", ""))

    @property
    def session(self):
        return self.http.post("/auth/refresh", json={}).json().get("member")

    def as_member(self):
        return Client(self.server, ok(self.http.post("/auth/refresh", json={}))["access_token"])


def new_person():
    name = uuid.uuid4().hex
    return {"sub": name, "email": f"{name}@example.com", "email_verified": True}


@pytest.fixture(scope="module")
def shared_provider():
    with oidc.FakeProvider() as provider:
        yield provider


@pytest.fixture
def provider(shared_provider):
    shared_provider.reset()
    shared_provider.person = new_person()
    return shared_provider


@pytest.fixture(scope="module")
def server(tmp_path_factory, shared_provider):
    """Closed to sign-ups. Its owner came in through the provider, with the setup link."""
    client = {"ISSUER": shared_provider.url, "CLIENT_ID": oidc.CLIENT_ID}
    variables = {
        f"CITEWELL_{provider}_{name}": value
        for provider in ("OIDC", "GOOGLE")
        for name, value in {**client, "CLIENT_SECRET": oidc.CLIENT_SECRET}.items()
    }
    server = Server(tmp_path_factory.mktemp("sso"), CITEWELL_OIDC_NAME="Acme ID", **variables)
    shared_provider.person = server.first_person = new_person()
    browser = Browser(server)
    browser.sign_in(setup_token=re.search(r"/setup#(\S+)", server.output)[1])
    server.owner = browser.as_member()
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def browser(server):
    return Browser(server)


def invite(server, email):
    invitation = server.owner.post("/v1/invitations", email=email, role="MEMBER_ROLE_EDITOR")
    return ok(invitation)["url"].partition("#")[2]


def test_the_options_name_each_provider(server):
    assert ok(server.http.get("/auth/providers")) == {
        "providers": [{"id": "google", "name": "Google"}, {"id": "oidc", "name": "Acme ID"}],
        "needs_setup": False,
        "open_signup": False,
        "public_url": server.url,
    }
    error_of(server.http.get("/auth/oauth/other"), 404, "NOT_FOUND")


def test_a_member_is_known_by_subject_though_their_email_has_changed(server, provider, browser):
    provider.person = {**server.first_person, "email": "renamed@example.com"}

    at_provider = browser.http.get("/auth/oauth/google").headers["location"]
    assert browser.finish(browser.http.get(at_provider).headers["location"]) == "/dashboard/"

    member = browser.session
    assert member["email"] == server.first_person["email"]
    assert (member["instance_owner"], member["has_password"]) == (True, False)


def test_an_invitation_lets_a_stranger_in(server, provider, browser):
    assert browser.sign_in() == "/dashboard/login"
    assert ("invitation" in browser.notice, browser.session) == (True, None)

    browser.sign_in(invitation_token=invite(server, provider.person["email"]))

    assert browser.session["role"] == "MEMBER_ROLE_EDITOR"
    assert browser.session["sign_in_provider_ids"] == ["oidc"]


def test_an_email_opens_no_account_until_its_member_links_it(server, provider, browser):
    member = Member(server, invitation_token=invite(server, provider.person["email"]))
    browser.sign_in()
    assert ("has not linked" in browser.notice, browser.session) == (True, None)

    assert browser.sign_in("/auth/oauth/oidc/link", member=member) == "/dashboard/account"
    browser.sign_in()
    assert browser.session["email"] == provider.person["email"]

    assert ok(member.delete("/auth/oauth/oidc/link"))["sign_in_provider_ids"] == []
    assert Browser(server).sign_in() == "/dashboard/login"


def test_the_last_way_of_signing_in_stays(server, provider, browser):
    browser.sign_in(invitation_token=invite(server, provider.person["email"]))
    member = browser.as_member()
    refused = member.delete("/auth/oauth/oidc/link")
    assert "Set a password" in error_of(refused, 400, "FAILED_PRECONDITION")

    ok(member.post("/auth/password", new_password=PASSWORD))
    ok(member.delete("/auth/oauth/oidc/link"))


@pytest.mark.parametrize(
    "claims",
    [{"nonce": "other"}, {"aud": "other"}, {"iss": "https://other.example"}, {"exp": 1}, None],
    ids=["nonce", "audience", "issuer", "expiry", "signature"],
)
def test_an_id_token_that_does_not_hold_signs_nobody_in(server, provider, browser, claims):
    provider.person = {**server.first_person, **(claims or {})}
    if claims is None:
        provider.signing_key = oidc.new_key()
    assert browser.sign_in() == "/dashboard/login"
    assert ("Acme ID failed" in browser.notice, browser.session) == (True, None)


def test_a_sign_in_ends_only_in_the_browser_that_began_it(server, provider, browser):
    provider.person = server.first_person
    way_back, other = browser.begin(), Browser(server)
    other.begin()

    other.finish(way_back)

    assert ("another browser" in other.notice, other.session) == (True, None)
    assert not provider.asked_for("/token")


def test_a_code_from_another_sign_in_fails_its_proof_key(server, provider, browser):
    provider.person = server.first_person
    code = httpx2.URL(Browser(server).begin()).params["code"]
    browser.finish(httpx2.URL(browser.begin()).copy_set_param("code", code))
    assert ("belongs to another sign-in" in browser.notice, browser.session) == (True, None)


def test_declining_at_the_provider_is_explained(provider, browser):
    provider.person = None
    browser.sign_in()
    assert "access denied" in browser.notice


def test_entras_common_issuer_admits_each_tenant_under_its_own_name(start_server, provider):
    server = start_server(
        CITEWELL_OPEN_SIGNUP="true",
        CITEWELL_OIDC_ISSUER=f"{provider.url}/common/v2.0",
        CITEWELL_OIDC_CLIENT_ID=oidc.CLIENT_ID,
        CITEWELL_OIDC_CLIENT_SECRET=oidc.CLIENT_SECRET,
    )

    def sign_in(tenant, **claims):
        own = {"sub": "same", "tid": tenant, "iss": f"{provider.url}/{tenant}/v2.0"}
        provider.person = own | {"email": f"someone@{tenant}.example"} | claims
        (browser := Browser(server)).sign_in()
        return member["email"] if (member := browser.session) else browser.notice

    assert sign_in("one", xms_edov=True) == sign_in("one") == "someone@one.example"
    assert "no verified email" in sign_in("two")
    assert "failed" in sign_in("two", iss=f"{provider.url}/one/v2.0")
    assert "failed" in sign_in("{tenantid}", tid=None)
