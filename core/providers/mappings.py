"""How a provider is asked, and where its answer has each field."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, field_validator, model_validator

from core.campaigns.target_urls import check_macros
from core.delivery.macros import MACRO_NAMES
from core.partners.documents import Path, Unreadable, masked
from core.partners.endpoints import Document, Endpoint, FieldName, check_header_name, refuse_open_secrets
from core.resources.fields import Line, Name

MAX_ITEMS = 1000

ProviderType = Literal["json", "rss", "taboola"]
HeaderValue = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500, pattern=r"^[ -~]*$")]
WithMacros = Annotated[Line, AfterValidator(lambda text: check_macros(text, MACRO_NAMES))]


class ProviderEndpoint(Endpoint):
    requests_per_minute: int = Field(120, ge=1, le=60_000, description="For all of its campaigns together.")
    timeout_seconds: float = Field(20, ge=0.1, le=60, description="For each request.")

    @field_validator("url")
    @classmethod
    def _known_macros(cls, url: str) -> str:
        return check_macros(url, {"feed", "secret"})


class ProviderPaging(Document):
    kind: Literal["none", "page", "offset", "cursor", "next_url", "link_header"] = "none"
    parameter: FieldName = Field("", description="Carries the page, offset or cursor. Default: the kind.")
    first_page: int = Field(1, ge=0, le=1)
    size_parameter: FieldName = ""
    size: int = Field(100, ge=1, le=MAX_ITEMS, description="Sent as `size_parameter`, if that is named.")
    next: Path = Field("", description="Where the answer has the next cursor or URL.")
    total: Path = Field("", description="Where it has the number of all items. With fewer it is partial.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind in ("cursor", "next_url") and not self.next:
            raise ValueError("Say where the answer has the next cursor or URL.")
        return self


class RequestMapping(Document):
    method: Literal["GET", "POST"] = "GET"
    headers: dict[Annotated[str, AfterValidator(check_header_name)], HeaderValue] = Field({}, max_length=20)
    body: dict[str, Any] = Field({}, max_length=50, description="JSON for a POST. Paging is added to it.")
    paging: ProviderPaging = Field(default_factory=ProviderPaging)
    limit: int | None = Field(None, ge=1, le=MAX_ITEMS, description="Take only this many items.")

    @field_validator("headers", "body")
    @classmethod
    def _without_secrets(cls, given: dict[str, Any]) -> Any:
        refuse_open_secrets(given)
        try:
            return masked(given, ())
        except Unreadable:
            raise ValueError("This is nested too deeply.") from None


class ResponseMapping(Document):
    """The paths are JMESPath, and are for the `json` type. An empty one leaves its field alone."""

    items: Path = Field("", description="Empty if the answer itself is the list.")
    external_id: Path = "id"
    title: Path = "title"
    body: Path = "body || description"
    target_url: Path = "url"
    icon_url: Path = "icon"
    image_url: Path = "image"
    status: Path = ""
    active_values: list[Name] = Field(["active", "true", "1"], max_length=20, description="In any case.")
    daily_cap: Path = ""
    total_cap: Path = ""
    valid_from: Path = ""
    valid_to: Path = ""
    updated_at: Path = ""
    url_replacements: dict[Name, WithMacros] = Field(
        {},
        max_length=30,
        description='For the provider\'s placeholders, such as `{"[clickid]": "{click_id}"}`.',
    )
    url_suffix: WithMacros = Field("", description="Parameters for each link, such as `sub1={click_id}`.")

    @field_validator("external_id", "title", "target_url")
    @classmethod
    def _required(cls, path: str) -> str:
        if not path:
            raise ValueError("Every item needs this field. Say where it is.")
        return path
