"""What a publisher's page needs to know of its source."""

from uuid import UUID

from core.delivery.catalog import SourceEntry
from core.resources.fields import View
from core.settings import Settings


class SdkConfig(View):
    source_id: UUID
    accepts_new_subscribers: bool
    vapid_public_key: str
    subscribe_url: str
    payload_url: str
    events_url: str
    channel: str
    subid_template: str
    post_subscribe_redirect_url: str | None
    post_denied_redirect_url: str | None


def sdk_config(settings: Settings, entry: SourceEntry) -> SdkConfig:
    base, source = settings.public_url.rstrip("/"), entry.source
    return SdkConfig(
        source_id=source.id,
        accepts_new_subscribers=source.status == "active",
        vapid_public_key=entry.vapid_public_key,
        subscribe_url=f"{base}/v1/subscribe",
        payload_url=f"{base}/v1/push/payload",
        events_url=f"{base}/v1/events",
        channel=source.channel,
        subid_template=source.subid_template,
        post_subscribe_redirect_url=source.post_subscribe_redirect_url,
        post_denied_redirect_url=source.post_denied_redirect_url,
    )
