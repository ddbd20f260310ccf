"""The stores that can run locally. Each module's `plan` installs its program and says how to run it."""

from collections.abc import Callable

from pushbooster.stack.stores import clickhouse, kafka, mailpit, postgres, redis, temporal
from pushbooster.stack.stores.local_store import LocalStore, Site

# By process name: the setting whose absence makes the store run locally, and its plan. Slowest first.
STORES: dict[str, tuple[str, Callable[[Site], LocalStore]]] = {
    "kafka": ("kafka_servers", kafka.plan),
    "postgres": ("postgres_url", postgres.plan),
    "temporal": ("temporal_address", temporal.plan),
    "clickhouse": ("clickhouse_url", clickhouse.plan),
    "redis": ("redis_url", redis.plan),
    "mailpit": ("smtp_url", mailpit.plan),
}
