"""What an operator pastes into a network."""

from urllib.parse import quote
from uuid import UUID

from pydantic import Field
from sqlmodel.ext.asyncio.session import AsyncSession

from core.postbacks.configs import PostbackConfigView
from core.postbacks.credentials import open_secret
from core.postbacks.intake import PATH, load_entry
from core.postbacks.mapping import NONE, Mapping
from core.postbacks.presets import PRESETS, MappedField
from core.resources.fields import View
from core.settings import Settings


class PostbackUrl(View):
    status: str = Field(description="Empty, unless the network takes a URL for each status.")
    url: str


class PostbackConfigDetail(PostbackConfigView):
    """Whoever knows the token can report money, so only those who may edit the config are shown it."""

    token: str | None = None
    urls: list[PostbackUrl] = Field(default_factory=list)


async def describe_config(
    settings: Settings, session: AsyncSession, id: UUID, *, with_token: bool = True
) -> PostbackConfigDetail:
    entry = await load_entry(session, str(id))
    detail = PostbackConfigDetail(**entry.config.model_dump())
    if with_token:
        detail.token = open_secret(settings, entry.sealed_token)
        detail.urls = postback_urls(settings.public_url, entry.config, detail.token)
    return detail


def postback_urls(public_url: str, config: PostbackConfigView, token: str) -> list[PostbackUrl]:
    preset, names = PRESETS[config.preset], Mapping.of(config).parameters
    macros = preset.macros | {field: macro for field, macro in config.macros.items() if macro}
    urls = []
    for status in ([] if "status" in macros else preset.fixed_statuses) or [""]:
        values: dict[MappedField, str] = {**macros, "status": status} if status else macros
        pairs = [] if config.signed else [f"token={token}"]
        pairs += [
            f"{quote(names[field][0])}={value}"
            for field, value in values.items()
            if names.get(field) and value != NONE
        ]
        urls.append(PostbackUrl(status=status, url=f"{public_url}{PATH}/{config.id}?{'&'.join(pairs)}"))
    return urls
