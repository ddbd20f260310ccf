"""What workflows and activities hand each other: ids and cursors, never subscribers or secrets."""

from dataclasses import dataclass
from typing import Literal

from models.launch_status import LaunchStatus

TASK_QUEUE = "pushbooster"
LAUNCH_WORKFLOW = "launch"
SCHEDULE_WORKFLOW = "schedule-slot"


def launch_workflow_id(launch_id: object) -> str:
    return f"launch-{launch_id}"


@dataclass
class Stream:
    """A run of snapshot rows for one push service, in shard order. Rows before `cursor` are queued."""

    service: str
    start: int
    end: int
    cursor: int


@dataclass
class Snapshot:
    launch_id: str
    number: int
    campaign_id: str
    snapshot_id: str
    launched_at: int
    total: int
    # Nothing is pushed from then on. 0 is no deadline.
    send_until: int = 0


@dataclass
class Audience:
    snapshot: Snapshot
    streams: list[Stream]


@dataclass
class Obstacle:
    """`halted` lasts until a resume and `held` until its cause is gone. The other two end the fan-out."""

    kind: Literal["halted", "held", "capped", "lost"]
    reason: str


@dataclass
class FanOutResult:
    cursor: int
    obstacle: Obstacle | None = None


@dataclass
class Reckoning:
    unclaimed: int = 0
    waiting_retries: int = 0
    seconds_to_last_retry: float = 0
    obstacle: Obstacle | None = None


@dataclass
class Status:
    status: LaunchStatus
    reason: str = ""


@dataclass
class LaunchState:
    """All that a launch's workflow knows, and what it continues as new with."""

    launch_id: str
    number: int
    audience: Audience | None = None
    phase: LaunchStatus = "snapshotting"
    paused: str = ""
    held: str = ""
    capped: str = ""
    lost: str = ""
    cancelled: bool = False
    waiting_retries: int = 0


@dataclass
class Progress:
    status: LaunchStatus
    reason: str
    audience_total: int | None
    queued: int
    waiting_retries: int
    streams: list[Stream]
