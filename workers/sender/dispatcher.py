"""From a batch of tasks to requests: checking, claiming and encrypting."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from cryptography.exceptions import InvalidTag

from core.campaigns.resource import MAX_TTL_SECONDS
from core.caps.clock import quiet_until
from core.caps.counters import CampaignCounters
from core.delivery.answers import Judgement, may_attempt
from core.delivery.catalog import CampaignEntry, Catalog
from core.delivery.identity import Delivery, identity_of
from core.launches.claiming import DROP, SEND, Claimer
from core.launches.unwanted import refuse_unwanted
from core.stores import Stores
from core.stores.outages import outlast_outages
from core.system.settings import StoredSettings
from core.webpush.encryption import encrypt, encrypt_with_fresh_key
from core.webpush.endpoints import provider_of
from core.webpush.vapid import VapidSigner
from models.messages import Task, TaskBatch
from models.vapid_keys import VapidKey
from workers.sender.outbox import Outbox
from workers.sender.transport import push_headers
from workers.sender.work import Chunk

Ticket = tuple[Chunk, Task, float]
Request = tuple[Ticket, str, list[str], bytes]

# A browser may ask a little after its push service let the push go.
_TRIGGER_GRACE_SECONDS = 86_400
_QUIET = "quiet_hours"


class Dispatcher:
    def __init__(self, stores: Stores, outbox: Outbox) -> None:
        self.catalog = Catalog(stores)
        self._settings, self._outbox = stores.settings, outbox
        self._claimer = Claimer(stores.redis)
        self._signer = VapidSigner(stores.settings)
        self._identity = identity_of(stores.settings.identity_key)

    async def claim(
        self, chunk: Chunk, tasks: Sequence[Task], entry: CampaignEntry, settings: StoredSettings, stale: str
    ) -> tuple[list[Ticket], dict[str, VapidKey], int]:
        """The pushes that are ours to make, their keys, and how many tasks were dropped unclaimed.

        The other tasks are settled here, all of them if there is a `stale` reason.
        """
        keys = await outlast_outages(partial(self._usable_keys, {task.vapid_key_id for task in tasks}))
        suppressed = await outlast_outages(self.catalog.suppressed)
        at = time.time()
        counters = CampaignCounters(entry, settings, int(at))
        refusals = (
            [stale] * len(tasks)
            if stale
            else self._refusals(chunk.batch, tasks, keys, entry, counters.zone, at)
        )
        refusals = refuse_unwanted(tasks, refusals, entry, suppressed)
        verdicts = await self._claimer.claim(chunk.batch.launch, tasks, refusals, counters, settings, int(at))
        tickets = []
        for task, verdict in zip(tasks, verdicts, strict=True):
            if verdict == SEND:
                tickets.append((chunk, task, at))
            elif verdict == _QUIET and task.attempt > 1:
                wait = _quiet_until(entry, counters.zone, task, at) - at
                self._outbox.put_off(chunk, task, at, verdict, wait, failed=False)
            elif verdict != DROP:
                self._outbox.settle(
                    chunk, task, at, Judgement("skipped" if task.attempt == 1 else "fail", verdict)
                )
        return tickets, keys, verdicts.count(DROP)

    def requests(self, tickets: Sequence[Ticket], keys: Mapping[str, VapidKey], ends: float) -> list[Request]:
        """No push service is asked to keep a push past `ends`."""
        requests = []
        fresh_for = int(max(1, min(ends - time.time(), MAX_TTL_SECONDS)))
        headers: dict[tuple[str, int], list[str]] = {}
        for ticket in tickets:
            chunk, task, at = ticket
            batch, now = chunk.batch, int(at)
            ttl = max(1, batch.ttl_seconds - (now - task.first_at)) if task.first_at else batch.ttl_seconds
            ttl = ttl if ttl < fresh_for else fresh_for
            delivery = Delivery(
                *(batch.launch, task.row, task.subscriber_id, batch.campaign_id, task.creative_id),
                *(now + ttl + _TRIGGER_GRACE_SECONDS, task.profile, task.words),
            )
            plaintext = b'{"trigger_id":"%b"}' % self._identity.trigger(delivery).encode()
            try:
                if task.p256dh:
                    body = encrypt_with_fresh_key(task.endpoint, task.p256dh, task.auth, plaintext)
                else:
                    body = encrypt(task.sender_key, task.secret, plaintext)
                shared = headers.get((task.vapid_key_id, ttl)) or headers.setdefault(
                    (task.vapid_key_id, ttl), self._headers(keys[task.vapid_key_id], batch, ttl, now)
                )
            except (ValueError, InvalidTag):
                self._outbox.settle(chunk, task, at, Judgement("fail", "unusable_key"))
            else:
                requests.append((ticket, task.endpoint, shared, body))
        return requests

    async def _usable_keys(self, ids: set[str]) -> dict[str, VapidKey]:
        keys = {id: await self.catalog.vapid_keys.get(id) for id in ids}
        return {id: key for id, key in keys.items() if key and key.status != "revoked"}

    def _refusals(
        self,
        batch: TaskBatch,
        tasks: Sequence[Task],
        keys: Mapping[str, VapidKey],
        entry: CampaignEntry,
        zone: str,
        at: float,
    ) -> list[str]:
        allowed = provider_of(batch.origin, self._settings.extra_push_origins) is not None
        prefixes = (f"{batch.origin}/", f"{batch.origin}:443/")
        quiet = entry.campaign.quiet_hours

        def refusal(task: Task) -> str:
            if not task.reachable:
                return "left"
            if not (allowed and task.endpoint.startswith(prefixes) and task.endpoint.isprintable()):
                return "origin_not_allowed"
            if task.vapid_key_id not in keys:
                return "key_revoked"
            if task.first_at and not may_attempt(task.attempt, at, task.first_at, batch.ttl_seconds):
                return "expired"
            return _QUIET if quiet and _quiet_until(entry, zone, task, at) else SEND

        return [refusal(task) for task in tasks]

    def _headers(self, key: VapidKey, batch: TaskBatch, ttl: int, now: int) -> list[str]:
        return push_headers(self._signer.authorization(key, batch.origin, now), ttl, batch.urgency)


def _quiet_until(entry: CampaignEntry, campaign_zone: str, task: Task, at: float) -> int:
    quiet = entry.campaign.quiet_hours
    assert quiet is not None
    zone = task.profile.timezone if quiet.zone == "subscriber" else campaign_zone
    return quiet_until(zone, quiet.start, quiet.end, int(at))
