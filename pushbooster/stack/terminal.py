"""Messages for the person who started the stack."""

import sys
from contextlib import suppress


def say(message: str) -> None:
    # A closed terminal must not keep the supervisor from stopping its processes.
    with suppress(OSError):
        print(message, file=sys.stdout, flush=True)
