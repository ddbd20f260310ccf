"""What an operator hands to a publisher, and how the source's subscribers stand."""

from html import escape
from json import dumps

from pydantic import Field

from core.resources.fields import View
from core.settings import Settings
from core.sources.resource import SourceView
from core.sources.scripts import PAGE, WORKER, script_url
from core.stores import Stores
from core.stores.clickhouse import select
from core.subscribers.places import GeoMethod, geo_methods

_AUDIENCE = """
SELECT count(), countIf(vapid_key_id != {key:UUID}) FROM subscribers_current FINAL
WHERE source_id = {source:UUID} AND status = 'active'
"""


class Installation(View):
    snippet: str
    worker_path: str
    worker_file: str
    geo_methods: list[GeoMethod] = Field(description="How a visitor's country is found, in the order tried.")


class SourceAudience(View):
    active_subscribers: int
    on_earlier_keys: int = Field(description="They move to the source's VAPID key on their next visit.")


def installation_of(settings: Settings, source: SourceView) -> Installation:
    return Installation(
        snippet=(
            f'<script async src="{escape(script_url(settings, PAGE))}"\n'
            f'  data-source-id="{source.id}"\n'
            f'  data-public-key="{source.public_key}"></script>'
        ),
        worker_path=source.service_worker_config.path,
        worker_file=f"importScripts({dumps(script_url(settings, WORKER))});\n",
        geo_methods=geo_methods(settings),
    )


async def audience_of(stores: Stores, source: SourceView) -> SourceAudience:
    parameters = {"source": source.id, "key": source.vapid_key_id}
    [(active, earlier)] = await select(stores, tuple[int, int], _AUDIENCE, parameters)
    return SourceAudience(active_subscribers=active, on_earlier_keys=earlier)
