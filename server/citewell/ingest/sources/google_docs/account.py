"""A service account: its key file, and the access tokens that it is exchanged for."""

import time
from typing import Literal

from cryptography.exceptions import UnsupportedAlgorithm
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import RSAKey
from pydantic import BaseModel, Field, SecretStr, ValidationError

from citewell.errors import CitewellError
from citewell.ingest.sources.protocol import Sync, SyncFailedError
from citewell.outbound.fetcher import RetryPolicy

RETRIES = RetryPolicy(pauses=(1, 2, 4), max_retry_afters=8, longest_wait=900)
NEW_KEY_ADVICE = (
    "In the Google Cloud console, check that the account is enabled, create a new JSON key for "
    "it, and set the file's text as the source's service account key."
)

_SCOPE = "https://www.googleapis.com/auth/drive.readonly"
_GRANT = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_ASSERTION_SECONDS = 3_600
_RENEW_AFTER = 0.9  # Of a token's life.


class _KeyFile(BaseModel):
    """The fields used. `token_uri` is not, or a source's creator could choose where requests go."""

    type: Literal["service_account"]
    client_email: str = Field(pattern=r"^[\w.+-]+@[\w.-]+$", max_length=254)
    private_key: SecretStr = Field(max_length=4_000)  # 4,096 bits. Longer keys are slow to check.


def read_key_file(text: SecretStr) -> tuple[str, RSAKey]:
    """Returns the account's e-mail address and private key. No error quotes the file."""
    try:
        file = _KeyFile.model_validate_json(text.get_secret_value().lstrip("\ufeff"))
    except ValidationError:
        raise ValueError(
            "It must be the whole text of a service account's JSON key file, with its type, "
            "client_email and private_key"
        ) from None
    try:
        key = RSAKey.import_key(file.private_key.get_secret_value())
    except (ValueError, TypeError, JoseError, UnsupportedAlgorithm):
        key = None
    if key is None or not key.is_private:
        raise ValueError("Its private key is damaged, or is no RSA private key. Create a new key")
    return file.client_email, key


class ServiceAccount:
    def __init__(self, sync: Sync, key_file: SecretStr) -> None:
        self.email, self._key = read_key_file(key_file)
        self._sync = sync
        self._token = ""
        self._renew_at = 0.0

    def token(self) -> str:
        if not self._token or time.monotonic() >= self._renew_at:
            self.sign_in()
        return self._token

    def sign_in(self) -> None:
        url, issued_at = self._sync.settings.google_token_url, int(time.time())
        claims = {"iss": self.email, "scope": _SCOPE, "aud": url}
        times = {"iat": issued_at, "exp": issued_at + _ASSERTION_SECONDS}
        assertion = jwt.encode({"alg": "RS256"}, claims | times, self._key)
        form = {"grant_type": _GRANT, "assertion": assertion}
        try:
            response = self._sync.http.request("POST", url, RETRIES, data=form)
        except CitewellError as error:
            raise SyncFailedError(f"Google's sign-in could not be reached. {error}") from None
        if response.status in (400, 401, 403):
            raise SyncFailedError(
                f"Google refused the key of {self.email}. It was revoked, or this server's clock "
                f"is wrong. {NEW_KEY_ADVICE}"
            )
        reply = response.json_object()
        if "access_token" not in reply:
            raise SyncFailedError(
                f"Google's sign-in answered {response.status}, without a token. Sync again later."
            )
        self._token = reply["access_token"]
        self._renew_at = time.monotonic() + reply["expires_in"] * _RENEW_AFTER
