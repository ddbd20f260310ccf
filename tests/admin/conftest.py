"""The admin app in this process, on the real stores, for tests that need their own settings or address."""

import re
import secrets
from contextlib import AsyncExitStack
from uuid import uuid4

import httpx
import pytest
from pydantic import SecretStr
from sqlalchemy import text

from api.admin.role import create_role
from core.auth.sessions import sign_in
from core.resources.context import Context
from core.service.app import create_app
from core.stores import Stores
from core.stores.postgres_schema import upgrade
from models.users import User


@pytest.fixture(scope="session")
def shared_app():
    return create_app("admin", None, [create_role(None)])


@pytest.fixture
def app(shared_app, stores):
    shared_app.state.stores = stores
    return shared_app


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def configure(app, cleanup):
    """Change the app's settings for this test."""

    async def change(**values):
        settings = app.state.stores.settings.model_copy(update=values)
        app.state.stores = await cleanup.enter_async_context(Stores(settings))
        return app.state.stores

    return change


@pytest.fixture
async def blank_database(stores, configure):
    """Moves the app to a database with no tables."""
    name = f"test_{uuid4().hex}"
    server = stores.postgres.execution_options(isolation_level="AUTOCOMMIT")
    async with server.connect() as connection:
        await connection.execute(text(f"CREATE DATABASE {name}"))
        url = stores.postgres.url.set(database=name).render_as_string(hide_password=False)
        own = await configure(postgres_url=SecretStr(url))
        yield own
        await own.postgres.dispose()
        await connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))


@pytest.fixture
async def empty_system(blank_database):
    await upgrade(blank_database.postgres)
    return blank_database


@pytest.fixture
def visitor(app, cleanup):
    """Makes clients. Each appears to come from its own documentation address, and so has its own limits."""

    def connect(address=None):
        address = address or f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"
        transport = httpx.ASGITransport(app, client=(address, 50000))
        client = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1/api/v1")
        cleanup.push_async_callback(client.aclose)
        return client

    return connect


@pytest.fixture
def member(app, visitor):
    """Makes a user and its signed-in client, which has the sign-in's answer as `tokens`."""

    async def join(role, status="active"):
        stores = app.state.stores
        async with stores.session() as session, session.begin():
            user = User(email=f"{uuid4().hex}@example.com", role=role, status=status)
            session.add(user)
            tokens = await sign_in(Context(session, stores.settings), user, "code")
        client = visitor()
        client.headers["Authorization"] = f"Bearer {tokens.access_token}"
        client.tokens = tokens
        return client

    return join


@pytest.fixture
def tag():
    """A word that no other test's rows hold."""
    return uuid4().hex[:12]


@pytest.fixture
def email(tag):
    return f"{tag}@example.com"


@pytest.fixture
async def last_mail(stack):
    async with httpx.AsyncClient(base_url=stack.status()["mail_url"]) as mailpit:

        async def read(address):
            found = (await mailpit.get("/api/v1/search", params={"query": f"to:{address}"})).json()
            return (await mailpit.get(f"/api/v1/message/{found['messages'][0]['ID']}")).json()["Text"]

        yield read


@pytest.fixture
def mailed_code(last_mail):
    async def ask(client, address):
        (await client.post("/auth/otp/request", json={"email": address})).raise_for_status()
        return re.search(r"\b\d{6}\b", await last_mail(address))[0]

    return ask


@pytest.fixture
def create(admin):
    async def post(plural, **fields):
        answer = await admin.post(f"/{plural}", json=fields)
        assert answer.status_code == 201, answer.text
        return answer.json()

    return post


@pytest.fixture
async def publisher(create, tag):
    return await create("publishers", name=f"Publisher {tag}")


@pytest.fixture
async def campaign(create, tag):
    return await create("campaigns", name=f"Campaign {tag}")
