"""An OpenID Connect provider, as authlib speaks to it. Imported only if one is configured."""

from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.httpx_client import OAuth2Client

from citewell.accounts.single_sign_on import Challenge, Person, SignInProvider
from citewell.errors import UnauthenticatedError

_TIMEOUT_SECONDS = 10


class _Client(OAuth2Mixin[httpx2.Response], OpenIDMixin, BaseApp[httpx2.Response]):
    client_cls = OAuth2Client


class Oidc:
    def __init__(self, provider: SignInProvider, redirect_url: str) -> None:
        self._provider = provider
        self._redirect_url = redirect_url
        self._client = _Client(
            FrameworkIntegration(provider.id),
            client_id=provider.client_id,
            client_secret=provider.client_secret or None,
            server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "timeout": _TIMEOUT_SECONDS,
            },
        )

    def challenge(self) -> tuple[str, Challenge]:
        """The provider's page, and what its answer must match."""
        with self._explained():
            begun = self._client.create_authorization_url(self._redirect_url)
        return begun["url"], Challenge(begun["state"], begun["nonce"], begun["code_verifier"])

    def identify(self, code: str, challenge: Challenge) -> Person:
        with self._explained():
            token = self._client.fetch_access_token(
                self._redirect_url, code=code, code_verifier=challenge.verifier
            )
            issuer = self._client.load_server_metadata()["issuer"]
            # Google's tokens may name it without its scheme.
            spellings = [issuer, issuer.removeprefix("https://")]
            claims = self._client.parse_id_token(
                token, challenge.nonce, claims_options={"iss": {"values": spellings}}
            )
            if claims is None:
                raise ValueError("it sent no ID token")
            if "email" not in claims and "userinfo_endpoint" in self._client.server_metadata:
                claims = self._client.userinfo(token={**token, "userinfo": claims})
        is_vouched_for = claims.get("email_verified") not in (False, "false")
        email = claims.get("email") if is_vouched_for else None
        return Person(issuer, str(claims["sub"]), str(email or ""))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (AuthlibBaseError, httpx2.HTTPError, ValueError, RuntimeError) as error:
            cause = str(error).rstrip(". :")[:300] or type(error).__name__
            raise UnauthenticatedError(
                f"Signing in through {self._provider.name} failed: {cause}."
            ) from None
