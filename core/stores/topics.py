"""The Kafka topics, and the consumer groups that read them."""

from datetime import timedelta

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

TASKS = "push.delivery.tasks"
RETRIES = ("push.delivery.retry.1m", "push.delivery.retry.10m", "push.delivery.retry.1h")
DEAD_LETTERS = "push.delivery.dlq"
RESULTS = "push.delivery.results"
SUBSCRIBER_CHANGES = "subscriber.changes"
TRACKING = "tracking.events"
FUNNEL = "funnel.events"
CUSTOM_EVENTS = "custom.events"
TEST_PUSHES = "push.delivery.tests"
POSTBACKS = "postbacks.incoming"
CONVERSION_CHANGES = "conversion.changes"
DSP_EVENTS = "dsp.events"

SENDERS = "senders"
TEST_SENDERS = "test-senders"
RETRY_MOVERS = "retry-movers"

# Tasks hold push credentials, and reconciliation queues again whatever expired unsent.
_TASK_RETENTION = timedelta(days=1)
_FACT_RETENTION = timedelta(days=7)

# A keyed topic's partition count must never change: it decides which writer owns a key.
PARTITIONS_AND_RETENTION = {
    TASKS: (64, _TASK_RETENTION),
    **dict.fromkeys(RETRIES, (4, _TASK_RETENTION)),
    DEAD_LETTERS: (1, timedelta(days=14)),
    RESULTS: (8, _FACT_RETENTION),
    SUBSCRIBER_CHANGES: (8, _FACT_RETENTION),
    TRACKING: (8, _FACT_RETENTION),
    FUNNEL: (4, _FACT_RETENTION),
    CUSTOM_EVENTS: (2, _FACT_RETENTION),
    DSP_EVENTS: (4, _FACT_RETENTION),
    TEST_PUSHES: (1, _TASK_RETENTION),
    POSTBACKS: (8, timedelta(days=30)),
    CONVERSION_CHANGES: (4, _FACT_RETENTION),
}


def writers_of(topic: str) -> str:
    """Each topic has a group of its own, so that a backlog in one holds up no other."""
    return f"writers.{topic}"


def movers_of(topic: str) -> str:
    return f"{RETRY_MOVERS}.{topic}"


def readers() -> list[tuple[str, str]]:
    """Each consumer group, with its topic. The writers read every topic that has no other reader."""
    others = {TASKS: SENDERS, TEST_PUSHES: TEST_SENDERS, **{topic: movers_of(topic) for topic in RETRIES}}
    read = (topic for topic in PARTITIONS_AND_RETENTION if topic != DEAD_LETTERS)
    return [(others.get(topic) or writers_of(topic), topic) for topic in read]


def partitions_of(topic: str) -> list[TopicPartition]:
    return [TopicPartition(topic, number) for number in range(PARTITIONS_AND_RETENTION[topic][0])]


async def create_topics(admin: AIOKafkaAdminClient) -> None:
    copies = min(3, len((await admin.describe_cluster())["brokers"]))
    present = await admin.list_topics()
    missing = [
        NewTopic(name, count, copies, topic_configs=_configuration(name, kept, copies))
        for name, (count, kept) in PARTITIONS_AND_RETENTION.items()
        if name not in present
    ]
    if missing:
        for name, code, *_ in (await admin.create_topics(missing)).topic_errors:
            if code and for_code(code) is not TopicAlreadyExistsError:
                raise for_code(code)(f"Could not create the topic {name}")


def _configuration(topic: str, kept: timedelta, copies: int) -> dict[str, str]:
    values = {"retention.ms": int(kept.total_seconds() * 1000), "min.insync.replicas": max(1, copies - 1)}
    # Only a closed segment expires, and on a quiet topic one would stay open for a week.
    values["segment.ms"] = values["retention.ms"] // 7
    # Kafka acknowledges from memory. With no second copy, a power cut would lose what callers were told is
    # stored. Reconciliation makes up for the delivery topics.
    if copies < 3 and not topic.startswith("push.delivery."):
        values["flush.messages"] = 1
    return {name: str(value) for name, value in values.items()}
