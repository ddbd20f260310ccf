from pathlib import Path
from uuid import uuid4

import pytest
from temporalio import activity
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer, Worker

from models.workflows import Audience, FanOutResult, LaunchState, Reckoning, Snapshot, Status, Stream
from workers.temporal_worker import WORKFLOWS
from workflows.launch import LaunchWorkflow

HISTORIES = Path(__file__).with_name("histories")


@pytest.mark.parametrize("name", ["paused_and_retried", "held_and_cancelled"])
async def test_todays_code_replays_the_history_of_a_launch_begun_under_earlier_code(name):
    history = WorkflowHistory.from_json(name, (HISTORIES / f"{name}.json").read_text())
    replayed = await Replayer(workflows=WORKFLOWS).replay_workflow(history, raise_on_replay_failure=False)
    assert replayed.replay_failure is None


async def test_a_launch_to_100_million_continues_as_new_and_queues_each_row_once(stores):
    """The real workflow and server. Its activities only count, as nothing here could send so many."""
    total, turn, queued = 100_000_000, 1_000_000, []
    # The server asks for a new run at 4 MB of history, which this reaches in a few dozen activities.
    bulky_id = "x" * 100_000
    client, queue = await stores.temporal(), f"test-{uuid4()}"

    @activity.defn
    async def snapshot_audience(launch_id: str) -> Audience:
        streams = [Stream("fcm", start, start + total // 10, start) for start in range(0, total, total // 10)]
        return Audience(Snapshot(launch_id, 1, "", bulky_id, 0, total), streams)

    @activity.defn
    async def fan_out(snapshot: Snapshot, stream: Stream) -> FanOutResult:
        queued.append((stream.cursor, activity.info().workflow_run_id))
        return FanOutResult(stream.cursor + turn)

    @activity.defn
    async def reconcile(snapshot: Snapshot, cancelled: bool) -> Reckoning:
        return Reckoning()

    @activity.defn
    async def show_status(launch_id: str, status: Status) -> None: ...

    @activity.defn
    async def finish(launch_id: str, number: int, status: Status) -> None: ...

    activities = [snapshot_audience, fan_out, reconcile, show_status, finish]
    async with Worker(client, task_queue=queue, workflows=[LaunchWorkflow], activities=activities):
        ending = await client.execute_workflow(
            LaunchWorkflow.run, LaunchState("", 1), id=queue, task_queue=queue
        )

    assert ending == Status("completed")
    assert sorted(cursor for cursor, _ in queued) == list(range(0, total, turn))
    assert len({run for _, run in queued}) > 1
