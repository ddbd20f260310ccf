"""Every `PUSHBOOSTER_*` setting."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, IPvAnyAddress, IPvAnyNetwork, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _split_commas(value: Any) -> Any:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def _split_port(value: Any) -> Any:
    if isinstance(value, str):
        parts = urlsplit(f"//{value}")
        if parts.port is None:
            raise ValueError("Write each like 10.0.0.5:8080 or [fd00::5]:8080.")
        return parts.hostname, parts.port
    return value


Commas = BeforeValidator(_split_commas)
AddressAndPort = Annotated[tuple[IPvAnyAddress, int], BeforeValidator(_split_port)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PUSHBOOSTER_", frozen=True, hide_input_in_errors=True)

    postgres_url: SecretStr = Field(description="`postgresql://user:password@host:port/database`")
    redis_url: SecretStr = Field(
        description="`redis://:password@host:port/0`. Needs `noeviction` and `appendfsync always`."
    )
    clickhouse_url: SecretStr = Field(description="`http://user:password@host:port/database`")
    kafka_servers: str = Field(description="Comma list of `host:port` of Kafka or Redpanda brokers.")
    temporal_address: str = Field(description="`host:port` of the Temporal frontend.")
    temporal_namespace: str = Field("default", description="Namespace that holds the workflows.")
    temporal_web_url: str = Field("", description="Base of links to Temporal Web.")
    smtp_url: SecretStr = Field(
        description="`smtp://[user:password@]host:port` (STARTTLS when offered) or `smtps://...`"
    )
    mail_from: str = Field("Push Booster <push-booster@example.com>", description="Sender of emails.")

    secret_key: SecretStr = Field(
        min_length=32, description="Signs sessions and sign-in codes. Changing it signs everybody out."
    )
    identity_key: SecretStr = Field(
        min_length=32, description="Derives subscriber, delivery and click ids. It must never change."
    )
    sealing_public_key: str = Field(description="X25519 key (base64url) that encrypts VAPID private keys.")
    sealing_private_key: SecretStr | None = Field(
        None, description="Opens VAPID private keys. Give it to the sender alone."
    )

    admin_email: str = Field("admin@example.com", description="This address signs in as the first admin.")
    expose_otp: bool = Field(False, description="Put the sign-in code in the answer, for loopback callers.")
    admin_url: str = Field("http://127.0.0.1:8000", description="Base of links to the admin.")
    public_url: str = Field("http://127.0.0.1:8001", description="Base of snippets and click URLs.")
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, Commas] = Field(
        [], description="Comma list of addresses or networks that may set `X-Forwarded-For`."
    )
    subscribes_per_minute: int = Field(1200, ge=1, description="Subscribe calls allowed per client address.")
    page_calls_per_minute: int = Field(
        6000, ge=1, description="The SDK's other calls allowed per client address, in each process."
    )
    geoip_file: str = Field("", description="A City or Country database in MaxMind's format (`.mmdb`).")
    geo_headers: Annotated[list[str], NoDecode, Commas] = Field(
        [],
        max_length=3,
        description="Headers in which a trusted proxy names country, region and city, as a comma list.",
    )

    vapid_subject: str = Field(
        "", description="Contact given to push services. Default: `mailto:` and the admin's email."
    )
    extra_push_origins: Annotated[list[str], NoDecode, Commas] = Field(
        [], description="Comma list of push origins to allow beside the browser vendors', plain http too."
    )
    push_ca_file: str = Field("", description="PEM bundle to trust for push services, instead of certifi's.")
    fresh_key_providers: Annotated[list[str], NoDecode, Commas] = Field(
        [], description="Providers (`fcm`, `mozilla`, `apple`, `wns`, `other`) that get a new key per push."
    )
    push_timeout_seconds: float = Field(15, gt=0, le=60, description="Wait for a push service's answer.")
    retry_delays: Annotated[tuple[int, int, int], NoDecode, Commas] = Field(
        (60, 600, 3600), description="Seconds that the three retry topics wait."
    )
    fanout_page_rows: int = Field(10_000, ge=1, le=100_000, description="Recipients read per query.")

    allowed_private_addresses: Annotated[list[AddressAndPort], NoDecode, Commas] = Field(
        [], description="Comma list of private `address:port` that operators' URLs may lead to."
    )
    outgoing_retry_delays: Annotated[list[Annotated[float, Field(gt=0)]], NoDecode, Commas] = Field(
        [15, 60, 300, 1800, 7200, 21_600, 57_600],
        description="Seconds before each retry of an outgoing postback.",
    )
    alert_retry_delays: Annotated[list[Annotated[float, Field(gt=0)]], NoDecode, Commas] = Field(
        [10, 60, 300, 900, 900, 1800, 1800, 1800], description="Seconds before each retry of an alert."
    )
    telegram_api_url: str = Field("https://api.telegram.org", description="Base of Telegram's Bot API.")
    rule_patience_seconds: float = Field(
        45, gt=0, le=300, description="A rule waits this long for the reports to catch up, then refuses."
    )

    log_level: str = Field("INFO", description="`DEBUG`, `INFO`, `WARNING` or `ERROR`.")
