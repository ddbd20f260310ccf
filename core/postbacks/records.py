"""What travels to the writer. The config's id is the key, so one writer owns all of its conversions."""

import secrets
from datetime import UTC, datetime, timedelta
from uuid import UUID

from msgspec import Struct

from core.stores import topics
from core.stores.publishing import Outgoing
from models.conversions import RawRequest
from models.messages import Id

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)


class Received(Struct, array_like=True, tag="received"):
    config_id: Id
    postback_id: Id
    request: RawRequest
    test: bool = False
    while_paused: bool = False


class Reread(Struct, array_like=True, tag="reread"):
    """Convert and attribute a stored postback again, and with `remap` apply today's mapping first."""

    config_id: Id
    postback_id: Id
    remap: bool


PostbackRecord = Received | Reread


def postback_record(record: PostbackRecord) -> Outgoing:
    return Outgoing(topics.POSTBACKS, record, record.config_id)


def new_postback_id(at: datetime, tail: int | None = None) -> str:
    """It begins with its time, which is how the table is ordered."""
    return str(UUID(int=microseconds(at) << 72 | (tail or secrets.randbits(72))))


def microseconds_of(postback_id: str) -> int:
    return UUID(postback_id).int >> 72


def time_of(postback_id: str) -> datetime:
    return _EPOCH + microseconds_of(postback_id) * _TICK


def microseconds(at: datetime) -> int:
    return (at - _EPOCH) // _TICK
