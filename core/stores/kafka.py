"""Kafka clients with the library's lossy defaults switched off."""

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from core.settings import Settings
from core.stores import topics


def new_producer(settings: Settings) -> AIOKafkaProducer:
    return AIOKafkaProducer(
        bootstrap_servers=settings.kafka_servers,
        acks="all",
        enable_idempotence=True,
        max_batch_size=256 * 1024,
        request_timeout_ms=10_000,
    )


def new_consumer(settings: Settings, group: str | None) -> AIOKafkaConsumer:
    return AIOKafkaConsumer(
        bootstrap_servers=settings.kafka_servers,
        group_id=group,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        # A killed member's partitions stand still for this long.
        session_timeout_ms=10_000,
        heartbeat_interval_ms=2000,
        # Long enough for a sender to get the answers to the pushes that it has in flight.
        rebalance_timeout_ms=90_000,
        # A partition that had data at the last fetch waits for the running one to return. Short waits keep
        # the broker busy while nothing happens, so only a launch's own path has them.
        fetch_max_wait_ms=100 if group in (topics.SENDERS, topics.writers_of(topics.RESULTS)) else 500,
        fetch_max_bytes=8 * 2**20,
    )
