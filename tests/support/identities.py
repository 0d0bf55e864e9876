"""Signs identities as a site's server would, without the library that Citewell verifies with."""

import base64
import hmac
import json
import time

from tests.support.api import ok


def create_secret(project, **fields):
    return ok(project.post(f"{project.path}/identity-secret", **fields))["secret"]


def sign(secret, subject, algorithm="HS256", **claims):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = {"sub": subject, "exp": int(time.time()) + 600, **claims}
    body = b".".join(encode(json.dumps(part).encode()) for part in ({"alg": algorithm}, claims))
    signature = b"" if algorithm == "none" else hmac.digest(secret.encode(), body, "sha256")
    return (body + b"." + encode(signature)).decode()
