"""Provider configs, as the admin reads and changes them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import Field
from sqlalchemy import and_, func, select, update
from sqlmodel import col

from core.creatives.compliance import hold_rules
from core.errors import Invalid
from core.partners.endpoints import GivenSecret
from core.partners.resource import Partners, PartnerStatus
from core.providers.mappings import ProviderEndpoint, ProviderType, RequestMapping, ResponseMapping
from core.providers.supply import Interval, latest_sync, require_allowed_interval
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of, table_of
from core.resources.references import describe_rows
from models.campaigns import Campaign, Creative
from models.providers import UNFINISHED, ProviderConfig, ProviderSync


class ProviderSettings(Input):
    provider_type: ProviderType = Field("json", description="`rss` also reads Atom.")
    endpoint_config: ProviderEndpoint
    secret: GivenSecret = omittable(
        "The key or client secret. No answer holds it. Empty keeps the stored one."
    )
    request_mapping: RequestMapping = Field(default_factory=RequestMapping)
    response_mapping: ResponseMapping = Field(default_factory=ResponseMapping)
    require_body: bool = False
    check_images: bool = Field(False, description="Fetch each new icon and image, and refuse broken ones.")


class ProviderConfigCreate(ProviderSettings):
    name: Name
    status: PartnerStatus = "active"
    default_sync_interval: Interval = 3600
    grace_seconds: int = Field(
        86_400, ge=0, le=90 * 86_400, description="How long an item may be missing before it is retired."
    )


class ProviderConfigView(RecordView):
    name: str
    status: PartnerStatus
    provider_type: ProviderType
    host: str
    endpoint_config: ProviderEndpoint
    secret_set_at: datetime | None
    request_mapping: RequestMapping
    response_mapping: ResponseMapping
    require_body: bool
    check_images: bool
    default_sync_interval: int
    grace_seconds: int
    last_sync_at: datetime | None
    last_success_at: datetime | None
    last_error: str = Field(description="Of a campaign whose latest sync did not succeed, or empty.")
    campaign_count: int
    creative_count: int = Field(description="Those that the provider still lists.")


class ProviderConfigFilters(Filters):
    status: list[PartnerStatus] = any_of()
    provider_type: list[ProviderType] = any_of()


class ProviderConfigs(Partners[ProviderConfig, ProviderConfigView]):
    noun = "provider config"
    model = ProviderConfig
    view = ProviderConfigView
    filters = ProviderConfigFilters
    searched = ("name", "host", "provider_type")
    create_input = ProviderConfigCreate
    update_input = patch_of(ProviderConfigCreate)

    def computed(self) -> Mapping[str, Expression]:
        using = and_(
            col(Campaign.creative_provider_config_id) == ProviderConfig.id,
            col(Campaign.creative_source_type) == "provider_api",
            col(Campaign.status) != "archived",
        )
        error = latest_sync(ProviderSync.error, col(ProviderSync.status).not_in(UNFINISHED))
        errors = select(func.max(error)).select_from(Campaign).where(using).correlate(ProviderConfig)
        return {
            **super().computed(),
            "last_error": func.coalesce(errors.scalar_subquery(), ""),
            "campaign_count": count_of(Campaign, using),
            "creative_count": count_of(
                Creative, Creative.provider_config_id == ProviderConfig.id, Creative.sync_status != "retired"
            ),
        }

    async def check(self, context: Context, record: ProviderConfig, previous: Mapping[str, Any]) -> None:
        if "default_sync_interval" in previous:
            await require_allowed_interval(
                context.session, record.default_sync_interval, "default_sync_interval"
            )
        if record.provider_type == "taboola" and record.endpoint_config["auth"]["kind"] != "oauth2":
            raise Invalid("Taboola takes OAuth 2 credentials.", field="endpoint_config.auth.kind")
        if previous.get("name"):
            await hold_rules(context.session)
            own = update(Creative).filter_by(provider_config_id=record.id)
            await context.session.exec(own.values(provider_name=record.name))

    async def dependants(self, context: Context, record: ProviderConfig) -> list[str]:
        synced = await describe_rows(
            context.session, table_of(Creative), Creative.provider_config_id == record.id
        )
        return await super().dependants(context, record) + synced


PROVIDER_CONFIGS = ProviderConfigs()
