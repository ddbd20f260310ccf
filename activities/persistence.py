from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from temporalio import activity
from temporalio.exceptions import ApplicationError

from core.stores.outages import is_outage

_ATTEMPTS = 5


@asynccontextmanager
async def giving_up() -> AsyncIterator[None]:
    """An outage is waited out. Any other error ends the activity once it has had a few attempts."""
    try:
        yield
    except Exception as error:
        if is_outage(error) or activity.info().attempt < _ATTEMPTS:
            raise
        raise ApplicationError((str(error) or repr(error))[:300], non_retryable=True) from error
