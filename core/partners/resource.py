"""A config that holds a credential. It is stored encrypted, and no view has it."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, TypeVar

from sqlalchemy import String, func

from core.errors import Invalid
from core.partners.endpoints import Endpoint
from core.postbacks.credentials import open_secret, seal_secret
from core.resources.context import Context
from core.resources.listing import Expression, ViewT
from core.resources.resource import Resource
from core.settings import Settings
from models.base import utc_now
from models.partners import Partner

PartnerStatus = Literal["active", "paused", "archived"]
PartnerT = TypeVar("PartnerT", bound=Partner)


def secret_of(settings: Settings, partner: Partner) -> str:
    return open_secret(settings, partner.sealed_secret) if partner.sealed_secret else ""


def secret_for(
    settings: Settings, endpoint: Mapping[str, Any], given: str | None, stored: Partner | None
) -> str:
    """A stored secret goes only where it went before, or editing the URL would be a way to read it."""
    wanted = _endpoint(endpoint)
    if wanted.auth.kind == "none":
        if given:
            raise Invalid("Choose how the secret is sent.", field="endpoint_config.auth.kind")
        return ""
    if given:
        return given
    if not (stored and stored.sealed_secret):
        raise Invalid("This kind of authentication needs a secret.", field="secret")
    before = _endpoint(stored.endpoint_config)
    if (wanted.recipients, wanted.auth.token_url) != (before.recipients, before.auth.token_url):
        raise Invalid("The secret would go to another host. Enter it again.", field="secret")
    return secret_of(settings, stored)


def _endpoint(config: Mapping[str, Any]) -> Endpoint:
    return Endpoint(url=config["url"], auth=config["auth"])


class Partners(Resource[PartnerT, ViewT], Generic[PartnerT, ViewT]):
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {
            "host": func.substring(self.table.c.endpoint_config["url"].astext, "//([^/?#]+)", type_=String)
        }

    async def build(self, context: Context, values: dict[str, Any]) -> PartnerT:
        return self.model(**_sealed(context.settings, values, None))

    async def change(
        self, context: Context, record: PartnerT, values: Mapping[str, Any], action: str = "update"
    ) -> ViewT:
        return await super().change(context, record, _sealed(context.settings, values, record), action)


def _sealed(settings: Settings, values: Mapping[str, Any], stored: Partner | None) -> dict[str, Any]:
    changes = {"endpoint_config": stored.endpoint_config if stored else {}, **values}
    given = changes.pop("secret", None)
    if not (secret := secret_for(settings, changes["endpoint_config"], given, stored)):
        return changes | {"sealed_secret": "", "secret_set_at": None}
    return changes | (
        {"sealed_secret": seal_secret(settings, secret), "secret_set_at": utc_now()} if given else {}
    )
