import uuid
from functools import partial

from core.security import base64url
from pushbooster.stack.children import Child, Command
from pushbooster.stack.folder import write_private
from pushbooster.stack.kafka_jars import ensure_jars, java_home
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK
from pushbooster.stack.probes import local_store_answers
from pushbooster.stack.stores.local_store import LocalStore, Site

_JAVA_OPTIONS = [
    *("-Xms64m", "-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"),
    # The broker mostly copies bytes. The optimising compiler would cost more time than it wins back.
    "-XX:TieredStopAtLevel=1",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ssXXX",
]

_PROPERTIES = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "log.dirs": "data",
    "auto.create.topics.enable": "false",
    "offsets.topic.num.partitions": 2,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 3000,
    # Otherwise an idle controller writes and syncs an empty record twice a second.
    "metadata.max.idle.interval.ms": 0,
    "num.network.threads": 2,
    "num.io.threads": 4,
    "background.threads": 2,
    "log.cleaner.dedupe.buffer.size": 8 * 2**20,
    # Small segments keep recovery after a crash short, and let retention free the disk sooner.
    "log.segment.bytes": 64 * 2**20,
    "log.index.size.max.bytes": 2**20,
}


def plan(site: Site) -> LocalStore:
    java = [str(java_home() / "bin" / "java"), *_JAVA_OPTIONS, "-cp", f"{ensure_jars()}/*"]
    port = site.ports["kafka"]
    broker, controller = f"{LOOPBACK}:{port}", f"{LOOPBACK}:{site.ports['kafka-controller']}"
    folder = site.folder.store_folder("kafka")
    properties = {
        **_PROPERTIES,
        "listeners": f"PLAINTEXT://{broker},CONTROLLER://{controller}",
        "controller.quorum.voters": f"1@{controller}",
    }
    write_private(folder / "server.properties", "".join(f"{k}={v}\n" for k, v in properties.items()))

    async def prepare(child: Child) -> None:
        if not (folder / "data" / "meta.properties").exists():
            cluster_id = base64url.encode(uuid.uuid4().bytes)
            arguments = ["format", "--config=server.properties", f"--cluster-id={cluster_id}"]
            await child.run(Command([*java, "kafka.tools.StorageTool", *arguments], directory=folder))

    command = Command([*java, "kafka.Kafka", "server.properties"], directory=folder)
    return LocalStore(Process("kafka", command, partial(local_store_answers, "kafka", port), prepare), broker)
