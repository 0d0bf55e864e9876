"""An OpenID Connect client, built on authlib. It is imported only if a provider is configured."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.httpx_client import OAuth2Client

from citewell.accounts.single_sign_on import Challenge, ExternalUser, SignInProvider
from citewell.errors import UnauthenticatedError
from citewell.outbound.failures import plain_cause

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
# Microsoft Entra's `/common` and `/organizations` have this in their issuer.
_TENANT = "{tenantid}"
_ANY_TENANT = re.compile(r"(?<=/)(common|organizations)(?=/v2\.0$)")
_TRUE = True, "true", "1"


class _Client(OAuth2Mixin[httpx2.Response], OpenIDMixin, BaseApp[httpx2.Response]):
    client_cls = OAuth2Client


class Oidc:
    def __init__(self, provider: SignInProvider, redirect_url: str) -> None:
        self._provider = provider
        self._redirect_url = redirect_url
        template, self._is_multitenant = _ANY_TENANT.subn(_TENANT, provider.issuer)
        self._client = _Client(
            FrameworkIntegration(provider.id),
            client_id=provider.client_id,
            client_secret=provider.client_secret or None,
            server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
            issuer=template if self._is_multitenant else None,
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "timeout": _TIMEOUT_SECONDS,
            },
        )

    def challenge(self) -> tuple[str, Challenge]:
        """Returns the provider's sign-in URL, and the values that its callback must match."""
        with self._as_sign_in_errors():
            begun = self._client.create_authorization_url(self._redirect_url)
        return begun["url"], Challenge(begun["state"], begun["nonce"], begun["code_verifier"])

    def identify(self, code: str, challenge: Challenge) -> ExternalUser:
        with self._as_sign_in_errors():
            token = self._client.fetch_access_token(
                self._redirect_url, code=code, code_verifier=challenge.verifier
            )
            metadata = self._client.load_server_metadata()
            names_issuer = partial(_names_issuer, metadata["issuer"])
            claims = self._client.parse_id_token(
                token,
                challenge.nonce,
                claims_options={"iss": {"essential": True, "validate": names_issuer}},
            )
            if claims is None:
                raise _BadTokenError("it sent no ID token")
            issuer = _issuer_for(metadata["issuer"], claims)
            # Any tenant's administrator can give a user any email, so its domain must be theirs.
            is_vouched_for = not self._is_multitenant or claims.get("xms_edov") in _TRUE
            if is_vouched_for and "email" not in claims and "userinfo_endpoint" in metadata:
                claims = self._client.userinfo(token={**token, "userinfo": claims})
        is_vouched_for &= claims.get("email_verified") not in (False, "false")
        email = claims.get("email") if is_vouched_for else None
        return ExternalUser(issuer, str(claims["sub"]), str(email or ""))

    @contextmanager
    def _as_sign_in_errors(self) -> Iterator[None]:
        try:
            yield
        except (AuthlibBaseError, httpx2.HTTPError, ValueError, RuntimeError) as error:
            log.warning("Signing in through %s failed: %r", self._provider.name, error)
            raise UnauthenticatedError(
                f"Signing in through {self._provider.name} failed: {_cause(error)}."
            ) from None


class _BadTokenError(ValueError):
    """Its message is ours, and fit to show."""


def _cause(error: Exception) -> str:
    if isinstance(error, _BadTokenError):
        return str(error)
    if isinstance(error, httpx2.RequestError):
        return plain_cause(error)
    if isinstance(error, AuthlibBaseError) and error.error == "invalid_client":
        return "it does not accept this server's client id and secret"
    if isinstance(error, AuthlibBaseError) and error.error == "invalid_grant":
        return "its code has expired, or belongs to another sign-in. Try again"
    return "its reply could not be accepted. The server's log has the cause"


def _issuer_for(published: str, claims: Mapping[str, Any]) -> str:
    if _TENANT in published and not claims.get("tid"):
        raise _BadTokenError("its token names no tenant")
    return published.replace(_TENANT, str(claims.get("tid")))


def _names_issuer(published: str, claims: Mapping[str, Any], named: object) -> bool:
    issuer = _issuer_for(published, claims)
    # Google's tokens may name it without its scheme.
    return named in (issuer, issuer.removeprefix("https://"))
