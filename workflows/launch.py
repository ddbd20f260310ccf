"""A launch: snapshot, fan-out and reconciliation, steered by the signals `pause`, `resume` and `cancel`."""

import asyncio
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy, SearchAttributeKey
from temporalio.exceptions import ActivityError

with workflow.unsafe.imports_passed_through():
    from activities.launches import LaunchActivities
    from models.workflows import LAUNCH_WORKFLOW, Audience, LaunchState, Obstacle, Progress, Status, Stream

_RETRIES = RetryPolicy(initial_interval=timedelta(milliseconds=250), maximum_interval=timedelta(seconds=5))
_SHORT: dict[str, Any] = {"start_to_close_timeout": timedelta(seconds=5), "retry_policy": _RETRIES}
_LONG: dict[str, Any] = {
    "start_to_close_timeout": timedelta(days=8),
    "heartbeat_timeout": timedelta(seconds=10),
    "retry_policy": _RETRIES,
}
_STATUS_ATTRIBUTE = SearchAttributeKey.for_keyword("LaunchStatus")
_HELD_WATCH_SECONDS = 3600.0
_MIN_RETRY_WATCH_SECONDS, _MAX_RETRY_WATCH_SECONDS = 1.0, 300.0


@workflow.defn(name=LAUNCH_WORKFLOW)
class LaunchWorkflow:
    @workflow.init
    def __init__(self, state: LaunchState) -> None:
        self._state = state
        self._ending: Status | None = None
        self._resumes = 0
        self._halt_in_redis = self._halt()
        self._shown: Status | None = None

    @workflow.run
    async def run(self, state: LaunchState) -> Status:
        # Two followers, so that a pause reaches the senders while PostgreSQL is down.
        followers = [asyncio.create_task(self._follow_halt()), asyncio.create_task(self._follow_status())]
        work = asyncio.create_task(self._work())
        try:
            self._ending = await asyncio.shield(work)
        except asyncio.CancelledError:
            # Temporal's own Cancel button means the same as the signal.
            self.cancel()
            self._ending = await work
        await workflow.wait_condition(self._has_caught_up)
        for follower in followers:
            follower.cancel()
        if self._ending is None:
            workflow.continue_as_new(state)
        await workflow.execute_activity_method(
            LaunchActivities.finish, args=[state.launch_id, state.number, self._ending], **_LONG
        )
        workflow.upsert_search_attributes([_STATUS_ATTRIBUTE.value_set(self._ending.status)])
        return self._ending

    @workflow.signal
    def pause(self, reason: Any = None) -> None:
        self._state.paused = str(reason)[:300] if reason else "Paused by a workflow signal."

    @workflow.signal
    def resume(self, _: Any = None) -> None:
        self._state.paused = ""
        self._resumes += 1

    @workflow.signal
    def cancel(self, _: Any = None) -> None:
        self._state.cancelled = True

    @workflow.query
    def progress(self) -> Progress:
        audience, status = self._state.audience, self._ending or self._status()
        streams = audience.streams if audience else []
        return Progress(
            status=status.status,
            reason=status.reason,
            audience_total=audience.snapshot.total if audience else None,
            queued=sum(stream.cursor - stream.start for stream in streams),
            waiting_retries=self._state.waiting_retries,
            streams=streams,
        )

    async def _work(self) -> Status | None:
        """How the launch ends, or None to go on with a new history."""
        state = self._state
        try:
            state.audience = state.audience or await workflow.execute_activity_method(
                LaunchActivities.snapshot_audience, state.launch_id, **_LONG
            )
        except ActivityError as error:
            return Status("failed", f"The audience could not be selected: {error.cause}")
        if state.audience is None:
            return Status("cancelled", "The launch is not there to be run.")
        audience = state.audience
        while not workflow.info().is_continue_as_new_suggested():
            await asyncio.gather(*(self._fan_out(audience, stream) for stream in audience.streams))
            if not await self._may_send(audience) and workflow.info().is_continue_as_new_suggested():
                break
            if ending := await self._reconcile(audience):
                return ending
        return None

    async def _may_send(self, audience: Audience) -> bool:
        """Waits out pauses and holds. False if the launch is to end, or its history is full."""
        state = self._state
        while True:
            await workflow.wait_condition(
                lambda: self._halt_in_redis == self._halt() and (state.cancelled or not state.paused)
            )
            if state.cancelled or state.lost or workflow.info().is_continue_as_new_suggested():
                return False
            if not state.held:
                return True
            await self._watch(audience, _HELD_WATCH_SECONDS)

    async def _fan_out(self, audience: Audience, stream: Stream) -> None:
        while stream.cursor < stream.end and await self._may_send(audience) and not self._state.capped:
            self._state.phase, resumes = "sending", self._resumes
            result = await workflow.execute_activity_method(
                LaunchActivities.fan_out,
                args=[audience.snapshot, stream],
                summary=f"{stream.service}: rows {stream.cursor} to {stream.end}",
                **_LONG,
            )
            stream.cursor = result.cursor
            self._meet(result.obstacle, resumes)

    async def _reconcile(self, audience: Audience) -> Status | None:
        state, resumes, cancelled = self._state, self._resumes, self._state.cancelled
        reckoning = await workflow.execute_activity_method(
            LaunchActivities.reconcile, args=[audience.snapshot, cancelled], **_LONG
        )
        state.waiting_retries = reckoning.waiting_retries
        unclaimed = 0 if state.capped else reckoning.unclaimed
        if reckoning.obstacle and reckoning.obstacle.kind == "lost":
            return Status("failed", reckoning.obstacle.reason)
        if cancelled:
            return Status("cancelled")
        if not unclaimed and not reckoning.waiting_retries:
            empty = "" if audience.snapshot.total else "No subscriber is in the audience."
            return Status("completed", state.capped or empty)
        self._meet(reckoning.obstacle, resumes)
        if unclaimed:
            for stream in audience.streams:
                stream.cursor = stream.start
        elif reckoning.obstacle is None:
            state.phase = "retrying"
            seconds = max(reckoning.seconds_to_last_retry, _MIN_RETRY_WATCH_SECONDS)
            await self._watch(audience, min(seconds, _MAX_RETRY_WATCH_SECONDS))
        return None

    async def _watch(self, audience: Audience, seconds: float) -> None:
        resumes = self._resumes
        obstacle = await workflow.execute_activity_method(
            LaunchActivities.watch, args=[audience.snapshot, self._state.held, seconds], **_LONG
        )
        self._state.held = ""
        self._meet(obstacle, resumes)

    def _meet(self, obstacle: Obstacle | None, resumes: int) -> None:
        """`resumes` is the count from before the activity began: a halt that it saw may be lifted since."""
        state = self._state
        match obstacle:
            case Obstacle("halted", reason) if resumes == self._resumes and not state.cancelled:
                state.paused = state.paused or reason
            case Obstacle("held", reason):
                state.held = reason
            case Obstacle("capped", reason):
                state.capped = reason
            case Obstacle("lost", reason):
                state.lost = reason

    def _halt(self) -> tuple[str, int]:
        """With the count of resumes, since a resume also clears a flag that a sender or the API set."""
        return "Cancelled." if self._state.cancelled else self._state.paused, self._resumes

    def _status(self) -> Status:
        state = self._state
        if state.cancelled:
            return Status("cancelling")
        if state.paused or state.held:
            return Status("paused", state.paused or f"{state.held} The launch goes on when that changes.")
        return Status(state.phase)

    def _has_caught_up(self) -> bool:
        return self._halt_in_redis == self._halt() and self._shown == self._status()

    async def _follow_halt(self) -> None:
        while True:
            await workflow.wait_condition(lambda: self._halt_in_redis != self._halt())
            halt = self._halt()
            await workflow.execute_activity_method(
                LaunchActivities.set_halt, args=[self._state.number, halt[0]], **_SHORT
            )
            self._halt_in_redis = halt

    async def _follow_status(self) -> None:
        while True:
            await workflow.wait_condition(lambda: self._shown != self._status())
            status = self._status()
            workflow.upsert_search_attributes([_STATUS_ATTRIBUTE.value_set(status.status)])
            await workflow.execute_activity_method(
                LaunchActivities.show_status,
                args=[self._state.launch_id, status],
                summary=status.status,
                **_SHORT,
            )
            self._shown = status
