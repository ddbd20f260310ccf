from uuid import uuid4

import httpx
import pytest
from aiohttp import web
from yarl import URL

from core.auth.sessions import sign_in
from core.resources.context import Context
from core.stores import topics
from core.stores.offsets import wait_until_written
from models.users import User
from pushbooster.stack.harness import free_port
from tests.outgoing.receiver import Receiver
from tests.scene import catalog_refresh, eventually
from tests.web.conftest import console, new_console  # noqa: F401

OPEN = ("queued", "sending", "retrying")


@pytest.fixture
async def receiver(receiver_port):
    async with Receiver(receiver_port, f"/{uuid4().hex}").serving() as serving:
        yield serving


@pytest.fixture
async def off_limits():
    """A second server of ours, on a port that the guard does not allow."""
    async with Receiver(free_port(), "").serving() as serving:
        yield serving


@pytest.fixture
async def new_rule(scene, receiver):
    """Makes rules for the scene's source, whose URLs are the receiver's with `target` added."""
    made = []

    async def make(target="?id={traffic_click_id}", **fields):
        fields = {"name": "Network", "source_id": scene.source["id"], "url": receiver.url + target, **fields}
        made.append(await scene.post("/outgoing-rules", **fields))
        return made[-1]

    yield make
    for rule in made:
        await scene.admin.delete(f"/outgoing-rules/{rule['id']}")


@pytest.fixture
def settled(scene, stores):
    """A rule's postbacks, oldest first, once all that was published so far has been dealt with."""

    async def read(rule):
        for topic in (topics.SUBSCRIBER_CHANGES, topics.POSTBACKS, topics.CONVERSION_CHANGES):
            await wait_until_written(stores, topic)
        page = await eventually(
            lambda: scene.get("/outgoing-postbacks", rule_id=rule["id"], sort="created_at"),
            lambda seen: not any(it["status"] in OPEN for it in seen["items"]),
            60,
        )
        return page["items"]

    return read


@pytest.fixture
async def viewer(stack, stores):
    async with stores.session() as session, session.begin():
        session.add(user := User(email=f"{uuid4().hex}@example.com", role="viewer", status="active"))
        tokens = await sign_in(Context(session, stores.settings), user, "code")
    headers = {"Authorization": f"Bearer {tokens.access_token}"}
    async with httpx.AsyncClient(base_url=f"{stack.admin_url}/api/v1", headers=headers, timeout=30) as client:
        yield client


@pytest.fixture
async def proxy(scene, receiver):
    """The receiver as a proxy in front of the public API, under two names."""

    async def pass_on(request):
        url = URL(scene.stack.public_url + request.raw_path, encoded=True)
        async with scene.http.get(url, allow_redirects=False) as answer:
            headers = {"Location": answer.headers.get("Location", "")}
            return web.Response(status=answer.status, body=await answer.read(), headers=headers)

    receiver.prefix, receiver.standing = "", pass_on
    receiver.first, receiver.second = (
        f"http://{host}:{receiver.port}" for host in ("127.0.0.1", "localhost")
    )
    yield receiver
    for domain in (await scene.get("/click-domains"))["items"]:
        await scene.admin.delete(f"/click-domains/{domain['id']}")
    await catalog_refresh()
