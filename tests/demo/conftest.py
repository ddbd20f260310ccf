"""One demo for this folder's tests, started twice in one data folder as a user would."""

import os
from contextlib import contextmanager

import pytest

from pushbooster.stack.harness import free_port, running_stack
from tests.demo.waiting import wait_until
from tests.web.conftest import new_console  # noqa: F401

READY = "The demo is ready"


@contextmanager
def running_demo(data, port):
    """Gives the stack and what this start printed."""
    log = data / "logs" / "up.log"
    log.unlink(missing_ok=True)
    with running_stack(data, demo=True, port=port) as stack:
        wait_until(lambda: READY in log.read_text() or "Restarting" in log.read_text())
        assert READY in log.read_text(), (data / "logs" / "simulator.log").read_text()
        yield stack, log.read_text()


@pytest.fixture(scope="package")
def starts(tmp_path_factory):
    data, port = tmp_path_factory.mktemp("demo"), free_port()
    with running_demo(data, port) as (_, first_output):
        pass
    with running_demo(data, port) as (stack, second_output):
        yield stack, first_output, second_output


@pytest.fixture(scope="module")
def demo(request):
    """TEST_STACK_DATA may name a running demo."""
    if os.environ.get("TEST_STACK_DATA"):
        return request.getfixturevalue("stack")
    return request.getfixturevalue("starts")[0]
