"""What a publisher's page and its service worker need to know of their source."""

from uuid import UUID

from core.delivery.catalog import SourceEntry
from core.resources.fields import View
from core.settings import Settings
from core.sources.behaviour import SdkSettings, WorkerSettings
from core.sources.scripts import WORKER, script_url


class SdkConfig(View):
    source_id: UUID
    accepts_new_subscribers: bool
    vapid_public_key: str
    subscribe_url: str
    unsubscribe_url: str
    payload_url: str
    events_url: str
    service_worker_url: str
    channel: str
    subid_template: str
    sdk_config: SdkSettings
    service_worker_config: WorkerSettings
    post_subscribe_redirect_url: str | None
    post_denied_redirect_url: str | None
    post_error_redirect_url: str | None


def sdk_config(settings: Settings, entry: SourceEntry) -> SdkConfig:
    base, source = settings.public_url.rstrip("/"), entry.source
    return SdkConfig(
        source_id=source.id,
        accepts_new_subscribers=source.status == "active",
        vapid_public_key=entry.vapid_public_key,
        subscribe_url=f"{base}/v1/subscribe",
        unsubscribe_url=f"{base}/v1/unsubscribe",
        payload_url=f"{base}/v1/push/payload",
        events_url=f"{base}/v1/events",
        service_worker_url=script_url(settings, WORKER),
        channel=source.channel,
        subid_template=source.subid_template or "{subid}",
        sdk_config=source.sdk_config,
        service_worker_config=source.service_worker_config,
        post_subscribe_redirect_url=source.post_subscribe_redirect_url,
        post_denied_redirect_url=source.post_denied_redirect_url,
        post_error_redirect_url=source.post_error_redirect_url,
    )
