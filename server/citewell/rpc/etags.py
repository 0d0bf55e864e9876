"""ETags, which stop two editors from overwriting each other's changes.

An ETag covers only the fields that people edit, so a sync or a citation causes no conflict.
"""

import hashlib
import json

from sqlmodel import SQLModel

from citewell.errors import ConflictError
from citewell.store import tables

_EDITED: dict[type[SQLModel], str] = {
    tables.ApiKey: "name allowed_origins rate_limit_per_minute",
    tables.Check: "question earlier_questions expected_document expected_phrases expect_refusal",
    tables.CuratedAnswer: "kind text enabled passage_document_id",
    tables.Document: "given_title url enabled downloadable trust_score content_digest",
    tables.KnowledgeGap: "status answer",
    tables.Project: "name overrides embedding_provider embedding_model",
    tables.ProviderConfig: "base_url sealed_api_key models",
    tables.Skill: "name title description enabled settings sealed_secret",
    tables.Source: "name options sealed_secrets trust_score tag_ids sync_interval_seconds",
    tables.Tag: "name",
    tables.Webhook: "url event_types description enabled",
}


def of(row: SQLModel, *related: object) -> str:
    return digest([getattr(row, name) for name in _EDITED[type(row)].split()], *related)


def digest(*values: object) -> str:
    # SQLite reads a stored 1 back as 1.0.
    settled = json.loads(json.dumps(values), parse_int=float)
    return hashlib.sha256(json.dumps(settled, sort_keys=True).encode()).hexdigest()[:16]


def check(sent: str, current: str) -> None:
    if sent and sent != current:
        raise ConflictError(
            "Someone else has changed this since you read it. Read it again, then redo your change."
        )
