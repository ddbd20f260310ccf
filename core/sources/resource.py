import re
import secrets
import unicodedata
from collections.abc import Mapping
from itertools import count
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, StringConstraints
from sqlmodel import col, select

from core.resources.context import Context
from core.resources.fields import Input, Line, Name, RecordView, TimeZone, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.resource import Resource
from core.resources.urls import WebUrl
from core.sources.behaviour import SdkSettings, Template, WorkerSettings
from core.sources.domains import DomainAllowlist
from core.vapid.resource import VAPID_KEYS
from models.publishers import Publisher
from models.sources import Source
from models.vapid_keys import VapidKey

SourceStatus = Literal["active", "paused", "archived"]
Slug = Annotated[str, StringConstraints(max_length=80, pattern=r"^[a-z0-9]+([-_][a-z0-9]+)*$")]
LanguageOrBlank = Annotated[str, StringConstraints(pattern=r"^([A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,3})?$")]


class SourceCreate(Input):
    name: Name
    publisher_id: UUID
    slug: Slug = omittable("Default: made from the name.")
    vapid_key_id: UUID = omittable("An active key. Default: the oldest one, generated if there is none.")
    status: SourceStatus = "active"
    channel: Line = ""
    subid_template: Template = Field(
        "", description="Each `{name}` becomes that parameter of the landing URL. Blank means `{subid}`."
    )
    domain_allowlist: DomainAllowlist = Field(
        [], description="Hosts or URLs. `*.example.com` covers subdomains. An empty list admits no site."
    )
    default_language: LanguageOrBlank = ""
    default_timezone: TimeZone = "UTC"
    post_subscribe_redirect_url: WebUrl | None = None
    post_denied_redirect_url: WebUrl | None = None
    post_error_redirect_url: WebUrl | None = None
    sdk_config: SdkSettings = Field(SdkSettings(), description="Replaced as a whole.")
    service_worker_config: WorkerSettings = Field(WorkerSettings(), description="Replaced as a whole.")


class SourceView(RecordView):
    name: str
    slug: str
    status: SourceStatus
    public_key: str = Field(description="Names the source in its snippet.")
    publisher_id: UUID
    publisher_name: str
    vapid_key_id: UUID
    vapid_key_name: str
    channel: str
    subid_template: str
    domain_allowlist: list[str]
    default_language: str
    default_timezone: str
    post_subscribe_redirect_url: str | None
    post_denied_redirect_url: str | None
    post_error_redirect_url: str | None
    sdk_config: SdkSettings
    service_worker_config: WorkerSettings


class SourceFilters(Filters):
    status: list[SourceStatus] = any_of()
    publisher_id: list[UUID] = any_of()
    vapid_key_id: list[UUID] = any_of()
    channel: list[Line] = any_of()


class Sources(Resource[Source, SourceView]):
    """Archived, never deleted: subscribers and events outside PostgreSQL name their source."""

    noun = "source"
    model = Source
    view = SourceView
    filters = SourceFilters
    searched = ("name", "slug", "public_key", "publisher_name", "channel", "domain_allowlist")
    create_input = SourceCreate
    update_input = patch_of(SourceCreate)

    def computed(self) -> Mapping[str, Expression]:
        return {
            "publisher_name": name_of(Publisher, Source.publisher_id),
            "vapid_key_name": name_of(VapidKey, Source.vapid_key_id),
        }

    async def build(self, context: Context, values: dict[str, Any]) -> Source:
        values["slug"] = values["slug"] or await _free_slug(context, values["name"])
        values["vapid_key_id"] = values["vapid_key_id"] or await VAPID_KEYS.default_id(context)
        return Source(**values, public_key=_new_public_key())

    async def check(self, context: Context, record: Source, previous: Mapping[str, Any]) -> None:
        if "vapid_key_id" in previous:
            await VAPID_KEYS.require_active(context, record.vapid_key_id)

    async def clone(self, context: Context, id: UUID) -> SourceView:
        original = await self.get(context.session, id)
        copied = original.model_dump(include=SourceCreate.model_fields.keys() - {"slug", "status"})
        fields = SourceCreate.model_validate(copied | {"name": f"{original.name[:190]} (copy)"})
        return await self.create(context, fields, "clone")

    async def regenerate_key(self, context: Context, id: UUID) -> SourceView:
        [record] = await self.lock(context, [id])
        return await self.change(context, record, {"public_key": _new_public_key()}, "regenerate_key")


def _new_public_key() -> str:
    return f"pk_{secrets.token_hex(12)}"


async def _free_slug(context: Context, name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode().lower()
    stem = re.sub(r"[^a-z0-9]+", "-", letters)[:60].strip("-") or "source"
    await context.take_turn("source slugs")
    taken = set(await context.session.exec(select(Source.slug).where(col(Source.slug).startswith(stem))))
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


SOURCES = Sources()
