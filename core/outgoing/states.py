"""The two ways in which a postback's status changes."""

from datetime import timedelta

from models.base import utc_now
from models.outgoing import OutgoingPostback, PostbackStatus

# A postback that is this late has lost its worker or its workflow, and is taken up again.
OVERDUE = timedelta(seconds=30)


def set_due(postback: OutgoingPostback, status: PostbackStatus, seconds: float, reason: str = "") -> None:
    postback.status, postback.reason = status, reason
    postback.next_attempt_at = utc_now() + timedelta(seconds=seconds)
    postback.wake_at = postback.next_attempt_at + OVERDUE


def close(postback: OutgoingPostback, status: PostbackStatus, reason: str = "") -> None:
    postback.status, postback.reason = status, reason
    postback.next_attempt_at = postback.wake_at = None
