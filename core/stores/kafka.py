"""Kafka clients with the library's lossy defaults switched off."""

from aiokafka import AIOKafkaProducer

from core.settings import Settings


def new_producer(settings: Settings) -> AIOKafkaProducer:
    return AIOKafkaProducer(
        bootstrap_servers=settings.kafka_servers,
        acks="all",
        enable_idempotence=True,
        max_batch_size=256 * 1024,
        request_timeout_ms=10_000,
    )
