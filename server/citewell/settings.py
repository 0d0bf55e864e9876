"""The instance's settings, read once from flags, the environment and `.env`, in that order."""

import ipaddress
import logging
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from dotenv import dotenv_values
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    IPvAnyAddress,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from citewell.checks import first_problem, is_web_address
from citewell.errors import StartupError
from citewell.outbound.addresses import AddressGuard
from citewell.provider import Provider

log = logging.getLogger(__name__)

PREFIX = "CITEWELL_"
MAX_RATE_PER_MINUTE = 100_000
NO_CHAT_MODEL = "none"
ENV_FILE_ENCODING = "utf-8-sig"  # Windows editors begin the file with a byte order mark.

# Read by the client commands and the tests, not by the server.
_CLIENT_VARIABLES = {
    "CITEWELL_URL",
    "CITEWELL_API_KEY",
    "CITEWELL_PROJECT",
    "CITEWELL_TEST_BROWSER",
}
# Ignoring one of these would keep data somewhere other than where the owner believes it is.
_EXTERNAL_STORES = {"CITEWELL_DATABASE_URL", "CITEWELL_REDIS_URL", "CITEWELL_STORAGE_ENDPOINT_URL"}


def _web_address(value: str) -> str:
    if value and not is_web_address(value):
        raise ValueError("It must be an address that starts with http:// or https://")
    return value.rstrip("/")


def _with_ollama_defaults(host: str) -> str:
    """Ollama's own variable may be a bare `host` or `host:port`."""
    if not host or "://" in host:
        return host
    return f"http://{host}" if ":" in host else f"http://{host}:11434"


def _allowances(entries: list[str]) -> list[str]:
    AddressGuard(entries)
    return entries


def _currency(code: str) -> str:
    if not re.fullmatch("[A-Z]{3}", code := code.strip().upper()):
        raise ValueError("It must be a code of three letters, such as EUR")
    return code


def _split_commas(value: str | list[str]) -> list[str]:
    items = value.split(",") if isinstance(value, str) else value
    return [item.strip() for item in items if item.strip()]


WebAddress = Annotated[str, AfterValidator(_web_address)]
CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split_commas)]
RatePerMinute = Annotated[int, Field(ge=1, le=MAX_RATE_PER_MINUTE)]


class Tunables(BaseModel):
    """Settings that the instance gives a default for, and each project may override."""

    confidence_threshold: float = Field(0.35, ge=0, le=1)
    retrieval_candidates: int = Field(30, ge=1, le=200)
    retrieval_top_k: int = Field(6, ge=1, le=20)
    fusion: Literal["score", "rank"] = "score"
    rerank_enabled: bool = True
    rerank_model: str = ""
    semantic_cache_enabled: bool = True
    semantic_cache_threshold: float = Field(0.95, ge=0, le=1)
    contextual_embedding_enabled: bool = False
    document_staleness_days: int = Field(180, ge=0, le=36_500)
    embedding_dimensions: int = Field(0, ge=0, le=16_384)
    daily_question_limit: int = Field(10_000, ge=1, le=10_000_000)
    monthly_question_limit: int = Field(0, ge=0, le=1_000_000_000)
    daily_token_limit: int = Field(0, ge=0, le=2_000_000_000)
    monthly_token_limit: int = Field(0, ge=0, le=2_000_000_000)
    input_token_price: float = Field(0, ge=0, le=1_000_000_000)
    output_token_price: float = Field(0, ge=0, le=1_000_000_000)
    currency: Annotated[str, AfterValidator(_currency)] = "USD"


class Settings(BaseSettings, Tunables):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding=ENV_FILE_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    environment: Literal["development", "production"] = "development"
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    data_dir: Path = Path("citewell-data")

    host: IPvAnyAddress = ipaddress.IPv4Address("127.0.0.1")
    port: int = Field(8080, ge=0, le=65_535)
    public_url: WebAddress = ""
    trusted_proxies: int = Field(0, ge=0, le=10)
    cors_origins: CommaList = []
    allow_private_networks: Annotated[CommaList, AfterValidator(_allowances)] = []
    envoy_binary: Path | None = None
    shutdown_grace_seconds: float = Field(20, ge=0, le=600)

    browser_binary: Path | None = None
    notion_api_url: WebAddress = "https://api.notion.com/v1"
    google_drive_api_url: WebAddress = "https://www.googleapis.com/drive/v3"
    google_token_url: WebAddress = "https://oauth2.googleapis.com/token"

    jwt_secret: SecretStr | None = Field(None, min_length=32)
    open_signup: bool = False
    google_client_id: str = ""
    google_client_secret: SecretStr = SecretStr("")
    google_issuer: WebAddress = "https://accounts.google.com"
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_issuer: WebAddress = ""
    oidc_name: str = Field("Single sign-on", max_length=60)
    rate_limit_publishable: RatePerMinute = 120
    rate_limit_secret: RatePerMinute = 1_200
    rate_limit_per_address: RatePerMinute = 60

    default_chat_provider: Provider | Literal["none"] = "none"
    default_chat_model: str = ""
    default_embedding_provider: Provider = Provider.LOCAL
    default_embedding_model: str = ""
    model_runtime: Literal["auto", "onnx", "torch"] = "auto"
    model_cache_dir: Path = platformdirs.user_cache_path("citewell") / "models"

    anthropic_api_key: SecretStr = Field(SecretStr(""), validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: WebAddress = Field("", validation_alias="ANTHROPIC_BASE_URL")
    openai_api_key: SecretStr = Field(SecretStr(""), validation_alias="OPENAI_API_KEY")
    openai_base_url: WebAddress = Field("", validation_alias="OPENAI_BASE_URL")
    ollama_api_key: SecretStr = Field(SecretStr(""), validation_alias="OLLAMA_API_KEY")
    ollama_host: Annotated[WebAddress, BeforeValidator(_with_ollama_defaults)] = Field(
        "", validation_alias="OLLAMA_HOST"
    )

    @model_validator(mode="after")
    def _refuse_half_a_provider(self) -> Self:
        if bool(self.oidc_client_id) != bool(self.oidc_issuer):
            raise ValueError(f"{PREFIX}OIDC_CLIENT_ID and {PREFIX}OIDC_ISSUER must be set together")
        if bool(self.google_client_id) != bool(self.google_client_secret):
            raise ValueError(
                f"{PREFIX}GOOGLE_CLIENT_ID and {PREFIX}GOOGLE_CLIENT_SECRET must be set together"
            )
        return self

    @model_validator(mode="after")
    def _refuse_unsafe_production(self) -> Self:
        if self.environment == "production":
            if "*" in self.cors_origins:
                raise ValueError(f"In production, {PREFIX}CORS_ORIGINS must list origins, not *")
            if "true" in map(str.lower, self.allow_private_networks):
                raise ValueError(
                    f"In production, {PREFIX}ALLOW_PRIVATE_NETWORKS must list hosts or ranges, "
                    "not true"
                )
        return self


def variable_name(field: str) -> str:
    return str(Settings.model_fields[field].validation_alias or PREFIX + field.upper())


def load_settings(**flags: Any) -> Settings:
    """Flags that are None were not given."""
    _check_variable_names({**dotenv_values(".env", encoding=ENV_FILE_ENCODING), **os.environ})
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        field, problem = first_problem(error)
        name = variable_name(field) if field in Settings.model_fields else field
        raise StartupError(f"{name} is not valid. {problem}." if name else f"{problem}.") from None


def _check_variable_names(variables: dict[str, str | None]) -> None:
    known = {variable_name(field) for field in Settings.model_fields} | _CLIENT_VARIABLES
    for name, value in variables.items():
        if name in _EXTERNAL_STORES and value:
            raise StartupError(
                f"{name} is not supported: this version keeps everything in its data folder. "
                "Unset it."
            )
        if name.startswith(PREFIX) and name not in known:
            log.warning("%s is not a setting of this version, and has no effect.", name)
