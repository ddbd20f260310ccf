"""One process's store clients."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from redis.asyncio import BlockingConnectionPool, Redis
from sqlalchemy import make_url, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlmodel.ext.asyncio.session import AsyncSession

from core.settings import Settings
from core.stores import kafka

if TYPE_CHECKING:
    from clickhouse_connect.driver.asyncclient import AsyncClient
    from temporalio.client import Client

StoreName = Literal["postgres", "redis", "clickhouse", "kafka", "temporal"]
T = TypeVar("T")


class Stores:
    """Connects to each store on first use, so a service runs while a store it can spare is down."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._clients: dict[str, Any] = {}
        self._connecting: dict[str, asyncio.Lock] = {}
        self._cleanup = AsyncExitStack()

    async def __aenter__(self) -> "Stores":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    def close_with(self, client: AbstractAsyncContextManager[Any]) -> None:
        """For another client that lasts as long as the process."""
        self._cleanup.push_async_exit(client)

    @cached_property
    def postgres(self) -> AsyncEngine:
        url = make_url(self.settings.postgres_url.get_secret_value()).set(drivername="postgresql+asyncpg")
        engine = create_async_engine(
            url, pool_pre_ping=True, hide_parameters=True, connect_args={"timeout": 3}
        )
        self._cleanup.push_async_callback(engine.dispose)
        return engine

    def session(self) -> AsyncSession:
        """A PostgreSQL session. The caller commits."""
        return AsyncSession(self.postgres, expire_on_commit=False)

    @cached_property
    def redis(self) -> Redis:
        pool = BlockingConnectionPool.from_url(
            self.settings.redis_url.get_secret_value(),
            max_connections=64,
            timeout=5,
            socket_connect_timeout=2,
            socket_timeout=10,
        )
        self._cleanup.push_async_callback(pool.aclose)
        return Redis(connection_pool=pool)

    async def clickhouse(self) -> "AsyncClient":
        return await self._shared("clickhouse", self._connect_clickhouse)

    async def producer(self) -> AIOKafkaProducer:
        return await self._shared("producer", self._connect_producer)

    async def kafka_admin(self) -> AIOKafkaAdminClient:
        return await self._shared("kafka_admin", self._connect_kafka_admin)

    async def offset_reader(self) -> AIOKafkaConsumer:
        """A consumer in no group, for asking where partitions begin and end."""
        return await self._shared("offset_reader", self._connect_offset_reader)

    async def temporal(self) -> "Client":
        return await self._shared("temporal", self._connect_temporal)

    async def ping(self, store: StoreName) -> None:
        """Raise unless the store answers."""
        match store:
            case "postgres":
                async with self.postgres.connect() as connection:
                    await connection.execute(text("SELECT 1"))
            case "redis":
                await self.redis.ping()
            case "clickhouse":
                await (await self.clickhouse()).command("SELECT 1")
            case "kafka":
                await (await self.kafka_admin()).describe_cluster()
            case "temporal":
                await (await self.temporal()).service_client.check_health()

    async def _shared(self, name: str, connect: Callable[[], Awaitable[T]]) -> T:
        if name not in self._clients:
            async with self._connecting.setdefault(name, asyncio.Lock()):
                if name not in self._clients:
                    self._clients[name] = await connect()
        return cast(T, self._clients[name])

    async def _connect_clickhouse(self) -> "AsyncClient":
        import clickhouse_connect

        client = await clickhouse_connect.get_async_client(
            dsn=self.settings.clickhouse_url.get_secret_value(),
            compress=False,
            form_encode_query_params=True,
            connect_timeout=3,
            send_receive_timeout=3600,
        )
        self._cleanup.push_async_callback(client.close)
        return client

    async def _connect_producer(self) -> AIOKafkaProducer:
        producer = kafka.new_producer(self.settings)
        await self._start(producer.start, producer.stop)
        return producer

    async def _connect_kafka_admin(self) -> AIOKafkaAdminClient:
        admin = AIOKafkaAdminClient(bootstrap_servers=self.settings.kafka_servers, request_timeout_ms=10_000)
        await self._start(admin.start, admin.close)
        return admin

    async def _connect_offset_reader(self) -> AIOKafkaConsumer:
        reader = kafka.new_consumer(self.settings, None)
        await self._start(reader.start, reader.stop)
        return reader

    async def _start(self, start: Callable[[], Awaitable[None]], stop: Callable[[], Awaitable[None]]) -> None:
        try:
            await start()
        except BaseException:
            await stop()
            raise
        self._cleanup.push_async_callback(stop)

    async def _connect_temporal(self) -> "Client":
        from temporalio.client import Client

        return await Client.connect(
            self.settings.temporal_address, namespace=self.settings.temporal_namespace
        )
