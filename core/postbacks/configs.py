"""A postback config: one network's URL, secrets and mapping."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, StringConstraints
from sqlalchemy.dialects.postgresql import array
from sqlmodel import col

from core.currencies.amounts import Currency
from core.postbacks.credentials import new_token, seal_secret
from core.postbacks.mapping import ParameterNames
from core.postbacks.presets import MappedField, PresetName
from core.resources.context import Context
from core.resources.fields import Input, Line, Name, RecordView, omittable, patch_of
from core.resources.listing import Expression, Filters, any_of, table_of
from core.resources.references import require_existing
from core.resources.resource import Resource
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.conversions import Status
from models.postbacks import PostbackConfig

ConfigStatus = Literal["active", "paused", "archived"]
Method = Literal["any", "GET", "POST"]
Token = Annotated[str, StringConstraints(min_length=8, max_length=200, pattern=r"^[A-Za-z0-9._~-]+$")]
Secret = Annotated[Line, StringConstraints(min_length=8)]

_SECRETS = ("token", "signature_secret")


class MappingInput(Input):
    preset: PresetName = "generic"
    parameter_mapping: dict[MappedField, ParameterNames] = Field(
        {}, description="Over the preset's. Separate alternatives with commas; `-` reads nothing."
    )
    status_mapping: dict[Name, Status] = Field({}, max_length=100, description="Over the preset's.")
    default_status: Status | None = Field(
        None, description="Of a postback that names none. Null: the preset's."
    )
    currency: Currency = omittable("Of a postback that names none. Default: the reporting currency.")


class PostbackConfigCreate(MappingInput):
    name: Name
    status: ConfigStatus = Field(
        "active", description="A paused config's postbacks are kept, flagged. An archived one refuses them."
    )
    method: Method = "any"
    macros: dict[MappedField, Line] = Field(
        {}, description="The network's macros for the URL; `-` leaves one out."
    )
    campaign_ids: list[UUID] = Field([], max_length=2000, description="The campaigns that it is bound to.")
    campaign_id: UUID | None = Field(None, description="Short for `campaign_ids` with this one alone.")
    publisher_id: UUID | None = Field(None, description="Whom its unresolved postbacks are listed under.")
    token: Token = omittable("Default: a random one.")
    signature_secret: Secret | None = Field(None, description="Lets an HMAC stand in for the token.")


class PostbackConfigView(RecordView):
    name: str
    status: ConfigStatus
    preset: PresetName
    method: Method
    campaign_ids: list[UUID]
    publisher_id: UUID | None
    currency: str
    default_status: Status | None
    parameter_mapping: dict[MappedField, str]
    status_mapping: dict[str, Status]
    macros: dict[MappedField, str]
    signed: bool = Field(description="Whether it has a signature secret.")


class PostbackConfigFilters(Filters):
    status: list[ConfigStatus] = any_of()
    preset: list[PresetName] = any_of()
    campaign_id: list[UUID] = any_of()


class PostbackConfigs(Resource[PostbackConfig, PostbackConfigView]):
    noun = "postback config"
    model = PostbackConfig
    view = PostbackConfigView
    filters = PostbackConfigFilters
    searched = ("name", "preset")
    create_input = PostbackConfigCreate
    update_input = patch_of(PostbackConfigCreate)

    def computed(self) -> Mapping[str, Expression]:
        return {"signed": col(PostbackConfig.sealed_signature_secret).is_not(None)}

    def condition(self, name: str, value: Any) -> Expression:
        if name == "campaign_id":
            bound: Expression = self.table.c.campaign_ids.has_any(array([str(id) for id in value]))
            return bound
        return super().condition(name, value)

    async def build(self, context: Context, values: dict[str, Any]) -> PostbackConfig:
        values["token"] = values["token"] or new_token()
        values["currency"] = values["currency"] or (await read_settings(context.session)).reporting_currency
        return PostbackConfig(**_as_columns(context, values))

    async def change(
        self, context: Context, record: PostbackConfig, values: Mapping[str, Any], action: str = "update"
    ) -> PostbackConfigView:
        columns = _as_columns(context, values)
        # The audit log shows no secret, so the action has to say that one changed.
        if any(f"sealed_{name}" in columns for name in _SECRETS):
            action = "change_secret"
        return await super().change(context, record, columns, action)

    async def check(self, context: Context, record: PostbackConfig, previous: Mapping[str, Any]) -> None:
        if "campaign_ids" in previous:
            added = set(record.campaign_ids) - set(previous["campaign_ids"] or ())
            await require_existing(context.session, table_of(Campaign), [*map(UUID, added)], "campaign_ids")

    async def regenerate_token(self, context: Context, id: UUID) -> PostbackConfigView:
        [record] = await self.lock(context, [id])
        return await self.change(context, record, {"token": new_token()})

    async def bind(self, context: Context, id: UUID, campaign_id: UUID, bound: bool) -> PostbackConfigView:
        [record] = await self.lock(context, [id])
        one = {str(campaign_id)}
        ids = {*record.campaign_ids} | one if bound else {*record.campaign_ids} - one
        return await self.change(context, record, {"campaign_ids": ids})


def _as_columns(context: Context, values: Mapping[str, Any]) -> dict[str, Any]:
    columns = dict(values)
    for name in columns.keys() & _SECRETS:
        secret = columns.pop(name)
        columns[f"sealed_{name}"] = secret and seal_secret(context.settings, secret)
    if "campaign_id" in columns:
        only = columns.pop("campaign_id")
        columns["campaign_ids"] = [*columns.get("campaign_ids", ()), *([str(only)] if only else ())]
    if "campaign_ids" in columns:
        columns["campaign_ids"] = sorted(set(columns["campaign_ids"]))
    return columns


POSTBACK_CONFIGS = PostbackConfigs()
