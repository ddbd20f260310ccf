from collections.abc import Callable
from typing import Any
from uuid import UUID

from temporalio import activity

from activities.heartbeats import heartbeating
from core.alerts import sending
from core.autopilot import checking
from core.stores import Stores


class AutopilotActivities:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def all(self) -> list[Callable[..., Any]]:
        return [self.check_rules, self.send_next_alert]

    @activity.defn
    async def check_rules(self, rule_id: str) -> None:
        async with heartbeating():
            await checking.check_rules(self._stores, UUID(rule_id) if rule_id else None)

    @activity.defn
    async def send_next_alert(self, subscription_id: str) -> float | None:
        async with heartbeating():
            return await sending.send_next(self._stores, UUID(subscription_id))
