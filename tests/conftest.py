"""One real stack for the whole run. With TEST_STACK_DATA=DIR, the tests use the one running there."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import httpx
import hypothesis
import pytest

from core.stores import Stores
from pushbooster.simulator.push_service import PushService
from pushbooster.stack.harness import RunningStack, free_port, running_stack
from tests.scene import Scene, catalog_refresh

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

ATTACH_TO = os.environ.get("TEST_STACK_DATA")

# They start first, so that the workers end together.
LONGEST_GROUPS = ("demo", "delivery/test_faults", "stack/test_supervisor")


def group_of(item):
    """A worker takes a file at a time, but all the files that share the demo."""
    folder = item.path.parent.name
    return folder if folder == "demo" else f"{folder}/{item.path.stem}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    items.sort(key=lambda item: group_of(item) not in LONGEST_GROUPS)


@pytest.fixture(scope="session")
def push_port():
    """Where the stack expects the simulated push service."""
    if ATTACH_TO:
        return urlsplit(RunningStack(Path(ATTACH_TO)).settings.extra_push_origins[0]).port
    return free_port()


@pytest.fixture(scope="session")
def second_push_port():
    """For a test that needs another push service beside the first."""
    if ATTACH_TO:
        return urlsplit(RunningStack(Path(ATTACH_TO)).settings.extra_push_origins[1]).port
    return free_port()


@pytest.fixture(scope="session")
def receiver_port():
    """The one loopback port that the address guard lets the stack call."""
    if ATTACH_TO:
        return RunningStack(Path(ATTACH_TO)).settings.allowed_private_addresses[0][1]
    return free_port()


@pytest.fixture(scope="session")
def stack(request, tmp_path_factory):
    if ATTACH_TO:
        yield RunningStack(Path(ATTACH_TO))
        return
    ports = map(request.getfixturevalue, ("push_port", "second_push_port"))
    env = {
        "PUSHBOOSTER_EXTRA_PUSH_ORIGINS": ",".join(f"http://127.0.0.1:{port}" for port in ports),
        "PUSHBOOSTER_TRUSTED_PROXIES": "127.0.0.1",
        "PUSHBOOSTER_RETRY_DELAYS": "1,2,3",
        "PUSHBOOSTER_FANOUT_PAGE_ROWS": "500",
        "PUSHBOOSTER_ALLOWED_PRIVATE_ADDRESSES": f"127.0.0.1:{request.getfixturevalue('receiver_port')}",
        "PUSHBOOSTER_OUTGOING_RETRY_DELAYS": "0.3,0.6",
        "PUSHBOOSTER_ALERT_RETRY_DELAYS": "0.3,0.6",
        "PUSHBOOSTER_TELEGRAM_API_URL": f"http://127.0.0.1:{request.getfixturevalue('receiver_port')}/telegram",
        "PUSHBOOSTER_RULE_PATIENCE_SECONDS": "4",
    }
    with running_stack(tmp_path_factory.mktemp("stack"), env) as running:
        # Tests store facts of years gone by, which the daily retention would take from under them.
        headers = {"Authorization": f"Bearer {running.token()}"}
        url = f"{running.admin_url}/api/v1/settings"
        httpx.patch(url, json={"raw_event_days": 0}, headers=headers, timeout=60).raise_for_status()
        yield running


@pytest.fixture
async def stores(stack):
    async with Stores(stack.settings) as opened:
        yield opened


@pytest.fixture
async def admin(stack, stores):
    """A client of the admin API, signed in as the first admin."""
    from core.auth.bootstrap import issue_admin_token

    headers = {"Authorization": f"Bearer {await issue_admin_token(stores)}"}
    async with httpx.AsyncClient(base_url=f"{stack.admin_url}/api/v1", headers=headers, timeout=30) as client:
        yield client


@pytest.fixture
async def push_service(push_port):
    async with PushService(push_port) as service:
        yield service


@pytest.fixture
async def new_scene(stack, admin, push_service):
    """Makes sources that no other test's campaigns reach. Launches that are left running are cancelled."""
    scenes = []
    async with aiohttp.ClientSession() as http:

        async def make(**source_fields):
            scenes.append(await Scene.create(stack, admin, push_service, http, **source_fields))
            return scenes[-1]

        yield make
    for scene in scenes:
        await scene.cancel_launches()


@pytest.fixture
async def scene(new_scene):
    return await new_scene()


@pytest.fixture
async def system_settings(admin):
    """Changes system settings for one test."""
    before, changed = (await admin.get("/settings")).json(), set()

    async def change(**values):
        changed.update(values)
        (await admin.patch("/settings", json=values)).raise_for_status()
        await catalog_refresh()

    yield change
    (await admin.patch("/settings", json={name: before[name] for name in changed})).raise_for_status()
    await catalog_refresh()
