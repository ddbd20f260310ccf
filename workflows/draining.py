"""A workflow that works off a queue in PostgreSQL. Its history holds only an id and some waits."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy


class Draining:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        """There is something new in the queue."""
        self._woken = True

    async def drain(self, step: Callable[[Any, str], Awaitable[float | None]], id: str) -> None:
        """`step` is an activity that gives the seconds until there is more to do, or None."""
        while not workflow.info().is_continue_as_new_suggested():
            self._woken = False
            seconds = await workflow.execute_activity_method(
                step,
                id,
                start_to_close_timeout=timedelta(days=1),
                heartbeat_timeout=timedelta(seconds=10),
                retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=30)),
            )
            if seconds is None and not self._woken:
                return
            if seconds:
                with suppress(TimeoutError):
                    await workflow.wait_condition(lambda: self._woken, timeout=seconds)
        workflow.continue_as_new(id)
