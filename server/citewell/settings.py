"""The instance's settings, read once from flags, the environment and `.env`, in that order."""

import ipaddress
import logging
import os
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from dotenv import dotenv_values
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    FilePath,
    IPvAnyAddress,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from citewell.errors import StartupError
from citewell.outbound.addresses import AddressGuard
from citewell.validation import first_problem, is_mail_address, is_web_address

log = logging.getLogger(__name__)

PREFIX = "CITEWELL_"
MAX_RATE_PER_MINUTE = 100_000
MAX_DIMENSIONS = 16_000  # The most that pgvector stores.
NO_CHAT_MODEL = "none"
ENV_FILE_ENCODING = "utf-8-sig"  # Windows editors begin the file with a byte order mark.

# Read by the client commands and the tests, not by the server.
_CLIENT_VARIABLES = {
    "CITEWELL_URL",
    "CITEWELL_API_KEY",
    "CITEWELL_PROJECT",
    "CITEWELL_TEST_BROWSER",
}
_SET_TOGETHER = (
    ("oidc_client_id", "oidc_issuer"),
    ("google_client_id", "google_client_secret"),
    ("smtp_host", "smtp_from"),
    ("smtp_username", "smtp_password"),
    ("storage_access_key_id", "storage_secret_access_key"),
    ("tls_certificate", "tls_key"),
)
_NEEDS = {
    "queue_enabled": "database_url",
    "database_url": "jwt_secret",  # Servers that share a database must sign alike.
    "smtp_username": "smtp_host",
    "storage_endpoint_url": "storage_bucket",
}
_MIN_DISTINCT_CHARACTERS = 10
_PLACEHOLDER = re.compile("change.?me|example|password|secret", re.IGNORECASE)
_ORIGIN = re.compile(r"https?://[a-z0-9.-]+(:\d+)?")
_HOST_NAME = re.compile(r"([\w-]{1,63}(\.|$))*", re.ASCII)
_LOOPBACK_HOST = re.compile(r"localhost|127\.0\.0\.1|::1")
_BALANCER_NOTICES_IN_SECONDS = 3


class Provider(StrEnum):
    """Where a model runs."""

    LOCAL = "local"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"
    OLLAMA = "ollama"


def _web_address(value: str) -> str:
    if value and not is_web_address(value):
        raise ValueError("It must be an address that starts with http:// or https://")
    return value.rstrip("/")


def _origin(address: str) -> str:
    if address and not _ORIGIN.fullmatch(address.lower()):
        raise ValueError("It must be an origin with no path, such as https://apps.example.net")
    return address.lower()


def _host(value: str) -> str:
    if not _HOST_NAME.fullmatch(value):
        try:
            ipaddress.IPv6Address(value)
        except ValueError:
            raise ValueError("It must be a host's name or address, with no port") from None
    return value


def _mail_address(value: str) -> str:
    if not is_mail_address(value := value.strip()):
        raise ValueError("An address must be like team@example.com, with no name before it")
    return value


def _with_ollama_defaults(host: str) -> str:
    """Adds the scheme and port, since OLLAMA_HOST may be a bare `host` or `host:port`."""
    if not host or "://" in host:
        return host
    return f"http://{host}" if ":" in host else f"http://{host}:11434"


def _allowed_networks(entries: list[str]) -> list[str]:
    AddressGuard(entries)
    return entries


def _currency(code: str) -> str:
    if not re.fullmatch("[A-Z]{3}", code := code.strip().upper()):
        raise ValueError("It must be a code of three letters, such as EUR")
    return code


def _embedding_provider(provider: Provider) -> Provider:
    if provider is Provider.ANTHROPIC:
        raise ValueError("Anthropic has no embedding models. Choose local, openai or ollama")
    return provider


def _postgres_url(url: SecretStr) -> SecretStr:
    """Normalises the URL for libpq, dropping a driver suffix such as `+asyncpg`."""
    address = re.sub(r"^postgres(ql)?(\+\w+)?://", "postgresql://", url.get_secret_value())
    if address and not address.startswith("postgresql://"):
        raise ValueError("It must start with postgresql://. Leave it unset for SQLite")
    return SecretStr(address)


def _valkey_url(url: SecretStr) -> SecretStr:
    address = re.sub("^valkey", "redis", url.get_secret_value())
    if address and not address.startswith(("redis://", "rediss://")):
        raise ValueError("It must start with redis:// or rediss://")
    return SecretStr(address)


def _is_guessable(secret: SecretStr) -> bool:
    text = secret.get_secret_value()
    return len(set(text)) < _MIN_DISTINCT_CHARACTERS or bool(_PLACEHOLDER.search(text))


def _split_commas(value: str | list[str]) -> list[str]:
    items = value.split(",") if isinstance(value, str) else value
    return [item.strip() for item in items if item.strip()]


WebAddress = Annotated[str, AfterValidator(_web_address)]
MailAddress = Annotated[str, AfterValidator(_mail_address)]
CommaList = Annotated[list[str], NoDecode, BeforeValidator(_split_commas)]
RatePerMinute = Annotated[int, Field(ge=1, le=MAX_RATE_PER_MINUTE)]


class AnswerTunables(BaseModel):
    """The tunables that change what a visitor is told."""

    confidence_threshold: float = Field(0.35, ge=0, le=1)
    retrieval_candidates: int = Field(30, ge=1, le=200)
    retrieval_top_k: int = Field(16, ge=1, le=20)
    chat_when_unsure: bool = True
    second_search_enabled: bool = True
    fusion: Literal["score", "rank"] = "score"
    rerank_enabled: bool = True
    rerank_model: str = ""
    contextual_embedding_enabled: bool = False
    document_staleness_days: int = Field(180, ge=0, le=36_500)
    embedding_dimensions: int = Field(0, ge=0, le=MAX_DIMENSIONS)


class Tunables(AnswerTunables):
    """Settings that the instance gives a default for, and each project may override."""

    first_token_seconds: int = Field(20, ge=1, le=240)
    semantic_cache_enabled: bool = True
    semantic_cache_threshold: float = Field(0.95, ge=0, le=1)
    conversation_retention_days: int = Field(0, ge=0, le=36_500)
    daily_question_limit: int = Field(10_000, ge=1, le=10_000_000)
    monthly_question_limit: int = Field(0, ge=0, le=1_000_000_000)
    daily_token_limit: int = Field(0, ge=0, le=2_000_000_000)
    monthly_token_limit: int = Field(0, ge=0, le=2_000_000_000)
    daily_skill_call_limit: int = Field(10_000, ge=1, le=10_000_000)
    monthly_skill_call_limit: int = Field(0, ge=0, le=1_000_000_000)
    input_token_price: float = Field(0, ge=0, le=1_000_000_000)
    output_token_price: float = Field(0, ge=0, le=1_000_000_000)
    currency: Annotated[str, AfterValidator(_currency)] = "USD"
    privacy_mode: Literal["standard", "private"] = "standard"
    visitor_uploads_enabled: bool = False
    visitor_shares_enabled: bool = False
    visitor_edits_enabled: bool = False
    visitor_search_enabled: bool = False
    visitor_storage_limit_mb: int = Field(1_000, ge=1, le=1_000_000)
    handoff_enabled: bool = False
    daily_handoff_limit: int = Field(200, ge=1, le=10_000)
    weekly_summary_enabled: bool = True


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
    log_format: Literal["text", "json"] | None = None
    metrics_host: IPvAnyAddress = ipaddress.IPv4Address("127.0.0.1")
    metrics_port: int | None = Field(None, ge=1, le=65_535)
    otlp_endpoint: WebAddress = Field("", validation_alias="OTEL_EXPORTER_OTLP_ENDPOINT")
    sentry_dsn: SecretStr = SecretStr("")

    data_dir: Path = Path("citewell-data")
    database_url: Annotated[SecretStr, AfterValidator(_postgres_url)] = SecretStr("")
    search_backend: Literal["sqlite", "postgres"] | None = None
    database_pool_size: int = Field(16, ge=2, le=200)
    queue_enabled: bool = False
    redis_url: Annotated[SecretStr, AfterValidator(_valkey_url)] = SecretStr("")
    storage_bucket: str = ""
    storage_endpoint_url: WebAddress = ""
    storage_region: str = "us-east-1"
    storage_access_key_id: str = ""
    storage_secret_access_key: SecretStr = SecretStr("")

    host: IPvAnyAddress = ipaddress.IPv4Address("127.0.0.1")
    port: int = Field(8080, ge=0, le=65_535)
    public_url: WebAddress = ""
    trusted_proxies: int | None = Field(None, ge=0, le=10)
    cors_origins: CommaList = []
    allow_private_networks: Annotated[CommaList, AfterValidator(_allowed_networks)] = []
    envoy_binary: Path | None = None
    tls_certificate: FilePath | None = None
    tls_key: FilePath | None = None
    max_open_calls: int = Field(2_000, ge=1, le=10_000)
    max_question_wait_seconds: float = Field(10, ge=1, le=600)
    shutdown_delay_seconds: float | None = Field(None, ge=0, le=600)
    shutdown_grace_seconds: float = Field(20, ge=0, le=600)

    browser_binary: Path | None = None
    application_preview_origin: Annotated[WebAddress, AfterValidator(_origin)] = ""
    sandbox_bubblewrap: Path | None = None
    sandbox_python: Path | None = None
    sandbox_node: Path | None = None
    notion_api_url: WebAddress = "https://api.notion.com/v1"
    google_drive_api_url: WebAddress = "https://www.googleapis.com/drive/v3"
    google_token_url: WebAddress = "https://oauth2.googleapis.com/token"

    smtp_host: Annotated[str, AfterValidator(_host)] = ""
    smtp_port: int | None = Field(None, ge=1, le=65_535)
    smtp_security: Literal["starttls", "tls", "none"] = "starttls"
    smtp_username: str = ""
    smtp_password: SecretStr = SecretStr("")
    smtp_from: MailAddress = Field("", validate_default=False)

    jwt_secret: SecretStr | None = Field(None, min_length=32)
    encryption_secret: SecretStr | None = Field(None, min_length=32)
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
    default_embedding_provider: Annotated[Provider, AfterValidator(_embedding_provider)] = (
        Provider.LOCAL
    )
    default_embedding_model: str = ""
    model_runtime: Literal["auto", "onnx", "torch"] = "auto"
    model_cache_dir: Path = platformdirs.user_cache_path("citewell") / "models"
    prepare_optional_models: bool = True

    anthropic_api_key: SecretStr = Field(SecretStr(""), validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: WebAddress = Field("", validation_alias="ANTHROPIC_BASE_URL")
    openai_api_key: SecretStr = Field(SecretStr(""), validation_alias="OPENAI_API_KEY")
    openai_base_url: WebAddress = Field("", validation_alias="OPENAI_BASE_URL")
    ollama_api_key: SecretStr = Field(SecretStr(""), validation_alias="OLLAMA_API_KEY")
    ollama_host: Annotated[WebAddress, BeforeValidator(_with_ollama_defaults)] = Field(
        "", validation_alias="OLLAMA_HOST"
    )

    @property
    def is_production(self) -> bool:
        return self.environment == "production"

    @property
    def logs_json(self) -> bool:
        return self.log_format == "json" if self.log_format else self.is_production

    @property
    def shutdown_delay(self) -> float:
        """The seconds to wait before stopping, so that a load balancer notices first."""
        if self.shutdown_delay_seconds is not None:
            return self.shutdown_delay_seconds
        return _BALANCER_NOTICES_IN_SECONDS if self.database_url else 0

    @property
    def preview_origin(self) -> str:
        """The origin of application previews, or "". Browsers map `*.localhost` to loopback."""
        own = urlsplit(self.public_url or f"http://localhost:{self.port}")
        is_local = self.host.is_loopback and _LOOPBACK_HOST.fullmatch(own.hostname or "")
        if self.application_preview_origin or not is_local:
            return self.application_preview_origin
        return f"{own.scheme}://preview.localhost{f':{own.port}' if own.port else ''}"

    @model_validator(mode="after")
    def _refuse_a_shared_preview_host(self) -> Self:
        """Requires a separate host for previews, since a host's ports share its cookies."""
        own = urlsplit(self.public_url).hostname or str(self.host)
        if urlsplit(self.application_preview_origin).hostname == own:
            raise ValueError(
                f"{PREFIX}APPLICATION_PREVIEW_ORIGIN needs another host name than {own}, since "
                "nothing else is served there"
            )
        return self

    @model_validator(mode="after")
    def _refuse_incomplete_settings(self) -> Self:
        for pair in _SET_TOGETHER:
            if sum(bool(getattr(self, field)) for field in pair) == 1:
                raise ValueError(f"{' and '.join(map(variable_name, pair))} must be set together")
        for field, needed in _NEEDS.items():
            if getattr(self, field) and not getattr(self, needed):
                raise ValueError(f"{variable_name(field)} needs {variable_name(needed)} too")
        return self

    @model_validator(mode="after")
    def _refuse_an_unusable_smtp_login(self) -> Self:
        if self.smtp_username and self.smtp_security == "none":
            raise ValueError(f"{PREFIX}SMTP_SECURITY must be starttls or tls to send a password")
        if not (self.smtp_username + self.smtp_password.get_secret_value()).isascii():
            raise ValueError(f"{PREFIX}SMTP_USERNAME and {PREFIX}SMTP_PASSWORD must be ASCII")
        return self

    @model_validator(mode="after")
    def _refuse_a_mismatched_search_backend(self) -> Self:
        if self.search_backend not in (None, "postgres" if self.database_url else "sqlite"):
            raise ValueError(
                f"{PREFIX}SEARCH_BACKEND is {self.search_backend}, but the index lives with the "
                f"rows. {'Unset' if self.database_url else 'Set'} {PREFIX}DATABASE_URL"
            )
        return self

    @model_validator(mode="after")
    def _refuse_unsafe_production(self) -> Self:
        if self.is_production:
            if "*" in self.cors_origins:
                raise ValueError(f"In production, {PREFIX}CORS_ORIGINS must list origins, not *")
            if AddressGuard(self.allow_private_networks).is_blanket:
                raise ValueError(
                    f"In production, {PREFIX}ALLOW_PRIVATE_NETWORKS must list hosts or ranges, "
                    "and not allow them all"
                )
            for field in "jwt_secret", "encryption_secret":
                secret = getattr(self, field) or self.jwt_secret
                if not secret or _is_guessable(secret):
                    raise ValueError(
                        f"In production, {variable_name(field)} must be a random secret. Make one "
                        "with `openssl rand -hex 32`"
                    )
        return self


def variable_name(field: str) -> str:
    return str(Settings.model_fields[field].validation_alias or PREFIX + field.upper())


def load_settings(**flags: Any) -> Settings:
    """Loads the settings, or raises `StartupError`. Flags that are None are ignored."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        field, problem = first_problem(error)
        name = variable_name(field) if field in Settings.model_fields else field
        raise StartupError(f"{name} is not valid. {problem}." if name else f"{problem}.") from None


def warn_of_unknown_variables() -> None:
    known = {variable_name(field) for field in Settings.model_fields} | _CLIENT_VARIABLES
    for name in {**dotenv_values(".env", encoding=ENV_FILE_ENCODING), **os.environ}:
        if name.startswith(PREFIX) and name not in known:
            log.warning("%s is not a setting of this version, and has no effect.", name)
