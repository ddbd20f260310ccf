"""What a sender has in hand."""

import time
from dataclasses import dataclass, field

from aiokafka import ConsumerRecord

from models.messages import Task, TaskBatch

# With one more batch on top, this is the most that a killed sender can leave unknown.
MAX_CLAIMED = 1900
# The rest is kept for services that have little in flight, so that slow ones cannot use it all.
SHARED_CLAIMED = 1400


@dataclass(eq=False, slots=True)
class Chunk:
    """A record of the task topic. Its offset may be committed when nothing of it is `unsettled`."""

    record: ConsumerRecord
    batch: TaskBatch
    service: str
    waiting: list[Task]
    unsettled: int
    arrived: float = field(default_factory=time.monotonic)


@dataclass(slots=True)
class Load:
    """Counts of tasks: those not yet claimed, and those claimed whose result is not yet stored."""

    waiting: int = 0
    claimed: int = 0
