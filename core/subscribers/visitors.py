"""Who is calling from a publisher's page, and where they came from."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from core.delivery.catalog import Catalog, SourceEntry
from core.errors import Forbidden, NotFound
from core.security.client_address import Address
from core.settings import Settings
from core.sources.resource import SourceView
from core.subscribers.devices import ClientHints, describe_device
from core.subscribers.places import Place, locate
from core.subscribers.validation import Label, LongText, read_language, read_zone
from models.messages import Profile


@dataclass(frozen=True)
class Visitor:
    address: Address
    origin: str | None
    headers: Mapping[str, str]
    through_trusted_proxy: bool


class VisitDetails(BaseModel):
    """Unknown fields are ignored, since pages keep old and new scripts in their caches."""

    publisher_key: Label = Field(description="The source's `public_key`.")
    source_id: UUID | None = None
    channel: Label | None = None
    subid: Label | None = None
    tokens: dict[Literal["token1", "token2", "token3", "token4", "token5"], Label] = {}
    timezone: Label | None = None
    language: Label | None = None
    touch: bool = Field(False, description="The screen is a touch screen. It tells an iPad from a Mac.")
    user_agent: LongText | None = Field(None, description="Default: the header. It is parsed, not stored.")


async def find_source(catalog: Catalog, id: UUID | None, public_key: str | None) -> SourceEntry:
    id = id or await catalog.source_ids_by_key.get(public_key or "")
    entry = await catalog.sources.get(str(id)) if id else None
    if entry is None:
        raise NotFound("There is no such source.", code="unknown_source")
    return entry


def wrong_key() -> Forbidden:
    return Forbidden("This is not the source's public key.", code="wrong_key", field="publisher_key")


def describe_visit(
    settings: Settings, source: SourceView, details: VisitDetails, visitor: Visitor
) -> tuple[Profile, Place]:
    """The profile has no push provider yet."""
    headers, zone = visitor.headers, read_zone(details.timezone)
    place = locate(settings, visitor.address, headers if visitor.through_trusted_proxy else {}, zone)
    # A caller that names a user agent speaks for another browser, which its own hints do not describe.
    hints = ClientHints.of({} if details.user_agent else headers)
    device = describe_device(
        (details.user_agent or headers.get("user-agent", ""))[:512], hints, details.touch
    )
    profile = Profile(
        source_id=str(source.id),
        publisher_id=str(source.publisher_id),
        channel=details.channel or source.channel,
        subid=details.subid or "",
        country=place.country,
        language=read_language(details.language) or read_language(source.default_language),
        device=device.device,
        platform=device.platform,
        browser=device.browser,
        provider="",
        timezone=zone or source.default_timezone,
        subscribed_at=int(time.time()),
        token1=details.tokens.get("token1", ""),
        token2=details.tokens.get("token2", ""),
        token3=details.tokens.get("token3", ""),
        token4=details.tokens.get("token4", ""),
        token5=details.tokens.get("token5", ""),
    )
    return profile, place
