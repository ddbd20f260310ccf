"""Apart from the table, so that workflow code can use it without loading a database library."""

from typing import Literal

LaunchStatus = Literal[
    "pending", "snapshotting", "sending", "paused", "retrying", "cancelling",
    "completed", "cancelled", "failed",
]  # fmt: skip
ENDED_STATUSES = ("completed", "cancelled", "failed")
# While a launch may still make first attempts.
BUSY_STATUSES = ("pending", "snapshotting", "sending", "paused", "cancelling")
