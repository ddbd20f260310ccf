"""What each kind of template may hold. It is never a field that no answer shows, such as a secret."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from core.autopilot.definition import Definition, check_definition
from core.autopilot.rules import AUTOMATION_RULES
from core.campaigns.resource import CAMPAIGNS
from core.errors import Invalid
from core.postbacks.configs import POSTBACK_CONFIGS
from core.providers.configs import PROVIDER_CONFIGS
from core.resources.fields import Input, patch_of
from core.resources.resource import Resource
from core.sources.resource import SOURCES

KindName = Literal["source", "campaign", "postback_mapping", "provider", "caps", "rule"]

_CAP_FIELDS = ("caps", "frequency_caps", "quiet_hours", "timezone", "rate_per_second", "spread_seconds")


@dataclass(frozen=True)
class Kind:
    resource: Resource[Any, Any]
    # Beside the name and the status, these belong to one record alone.
    without: Collection[str] = ()
    only: Collection[str] = ()

    @cached_property
    def fields(self) -> set[str]:
        shown = self.resource.create_input.model_fields.keys() & self.resource.view.model_fields.keys()
        return set(self.only or shown - {"name", "status", *self.without})

    @cached_property
    def defaults(self) -> dict[str, Any]:
        fields = self.resource.create_input.model_fields
        optional = (name for name in sorted(self.fields) if not fields[name].is_required())
        return {
            name: to_jsonable_python(fields[name].get_default(call_default_factory=True)) for name in optional
        }

    @cached_property
    def _model(self) -> type[Input]:
        if self.resource is AUTOMATION_RULES:
            return Definition
        create = self.resource.create_input
        return patch_of(create, without=create.model_fields.keys() - self.fields)

    def read(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Checked as a new record's fields are. A rule must be whole, as its parts depend on each other."""
        if unfit := values.keys() - self.fields:
            message = f"It cannot hold “{min(unfit)[:100]}”, nor any secret."
            raise Invalid(message, field="values")
        try:
            checked = self._model.model_validate(values)
            if isinstance(checked, Definition):
                check_definition(checked)
                return checked.model_dump(mode="json")
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, ("values", *first["loc"])))
            raise Invalid(first["msg"].removeprefix("Value error, "), field=field) from None
        except Invalid as error:
            raise Invalid(error.message, field=f"values.{error.field}") from None
        return checked.model_dump(mode="json", include=checked.model_fields_set)


KINDS: dict[str, Kind] = {
    "source": Kind(SOURCES, without=("slug", "vapid_key_id")),
    "campaign": Kind(CAMPAIGNS, without=("expires_at",)),
    "postback_mapping": Kind(POSTBACK_CONFIGS, without=("campaign_ids", "publisher_id")),
    "provider": Kind(PROVIDER_CONFIGS),
    "caps": Kind(CAMPAIGNS, only=_CAP_FIELDS),
    "rule": Kind(AUTOMATION_RULES),
}
