"""These tests start and break stacks of their own, with real processes."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from functools import partial

import httpx
import psutil
import pytest
from aiokafka import AIOKafkaConsumer
from aiokafka.admin import NewTopic
from sqlalchemy import text

from core.stores import Stores
from pushbooster.stack.configuration import other_variables
from pushbooster.stack.folder import DataFolder
from pushbooster.stack.harness import COMMAND, RunningStack, free_port, running_stack

STORES = {"postgres", "redis", "temporal", "kafka", "clickhouse", "mailpit"}
SERVICES = {"admin", "public", "worker", "sender", "writer"}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def descendants(stack):
    return psutil.Process(stack.status()["supervisor_pid"]).children(recursive=True)


@contextmanager
def starting(data, *arguments):
    command = [*COMMAND, "up", f"--data={data}", *arguments]
    # Under nohup the signal is ignored, and the supervisor would inherit that.
    heed_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    with subprocess.Popen(
        command, env=other_variables(), stdout=subprocess.PIPE, text=True, preexec_fn=heed_hangups
    ) as supervisor:
        try:
            yield supervisor
        finally:
            supervisor.terminate()


async def write_everywhere(settings):
    async with Stores(settings) as stores:
        async with stores.postgres.begin() as connection:
            await connection.execute(text("CREATE TABLE kept AS SELECT 'in postgres' AS note"))
        await stores.redis.set("kept", "in redis")
        clickhouse = await stores.clickhouse()
        await clickhouse.command("CREATE TABLE kept (note String) ENGINE MergeTree ORDER BY note")
        await clickhouse.insert("kept", [["in clickhouse"]])
        await (await stores.kafka_admin()).create_topics([NewTopic("kept", 1, 1)])
        await (await stores.producer()).send_and_wait("kept", b"in kafka")
        await (await stores.temporal()).start_workflow("in temporal", id="kept", task_queue="nobody")


async def read_everywhere(settings):
    consumer = AIOKafkaConsumer(
        "kept", bootstrap_servers=settings.kafka_servers, auto_offset_reset="earliest"
    )
    async with asyncio.timeout(60), Stores(settings) as stores, consumer, stores.postgres.connect() as sql:
        return [
            await sql.scalar(text("SELECT note FROM kept")),
            (await stores.redis.get("kept")).decode(),
            await (await stores.clickhouse()).command("SELECT note FROM kept"),
            (await consumer.getone()).value.decode(),
            (await (await stores.temporal()).get_workflow_handle("kept").describe()).workflow_type,
        ]


EVERYTHING = ["in postgres", "in redis", "in clickhouse", "in kafka", "in temporal"]


@pytest.mark.long
def test_data_outlives_killed_stores_and_a_killed_supervisor(tmp_path):
    data = tmp_path / "a folder's name? {odd}"
    with running_stack(data, stores_only=True) as first:
        asyncio.run(write_everywhere(first.settings))
        killed = first.status()["processes"]
        assert killed.keys() == STORES
        for pid in killed.values():
            os.kill(pid, signal.SIGKILL)
        wait_until(lambda: (now := first.status())["ready"] and not now["processes"].items() & killed.items())
        assert asyncio.run(read_everywhere(first.settings)) == EVERYTHING

        orphans = descendants(first)
        os.kill(first.status()["supervisor_pid"], signal.SIGKILL)
        wait_until(lambda: not first.status()["ready"])
        assert any(map(is_alive, orphans))

    with running_stack(data, stores_only=True) as second:
        assert not any(map(is_alive, orphans))
        assert second.env["PUSHBOOSTER_POSTGRES_URL"] == first.env["PUSHBOOSTER_POSTGRES_URL"]
        assert second.settings.identity_key == first.settings.identity_key
        assert asyncio.run(read_everywhere(second.settings)) == EVERYTHING
        processes = descendants(second)
    assert not any(map(is_alive, processes))


@pytest.mark.long
def test_ctrl_c_stops_the_services_and_then_the_stores(tmp_path):
    with starting(tmp_path, f"--port={free_port()}") as supervisor:
        wait_until(lambda: supervisor.poll() is not None or DataFolder(tmp_path).status().ready)
        stack = RunningStack(tmp_path)
        everything = descendants(stack)
        named = {name: psutil.Process(pid) for name, pid in stack.status()["processes"].items()}

        supervisor.send_signal(signal.SIGINT)
        wait_until(lambda: not all(is_alive(named[name]) for name in STORES))
        services_left = [name for name in SERVICES if is_alive(named[name])]
        output, _ = supervisor.communicate()

    assert services_left == []
    assert supervisor.returncode == 0
    assert stack.admin_url in output
    assert not any(map(is_alive, everything))
    assert stack.status()["processes"] == {}


def test_a_closed_terminal_during_the_first_start_leaves_nothing_running(tmp_path):
    with starting(tmp_path, "--stores-only") as supervisor:
        wait_until(lambda: "redis" in DataFolder(tmp_path).status().processes)
        started = psutil.Process(supervisor.pid).children(recursive=True)
        supervisor.stdout.close()
        supervisor.send_signal(signal.SIGHUP)
        supervisor.wait()

    assert started
    assert not any(map(is_alive, started))


def test_stores_with_an_address_are_left_alone_and_so_is_a_stranger_with_an_old_pid(stack, tmp_path):
    given = ["POSTGRES_URL", "CLICKHOUSE_URL", "KAFKA_SERVERS", "TEMPORAL_ADDRESS", "SMTP_URL"]
    env = {f"PUSHBOOSTER_{name}": stack.env[f"PUSHBOOSTER_{name}"] for name in given}
    (tmp_path / "run").mkdir()
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger,
        socket.socket() as taken,
    ):
        (tmp_path / "run" / "redis.pid").write_text(f"{stranger.pid} 15")
        taken.bind(("127.0.0.1", 0))
        taken.listen()
        (tmp_path / "ports.json").write_text(json.dumps({"redis": taken.getsockname()[1]}))

        with running_stack(tmp_path, {**env, "PUSHBOOSTER_LOG_LEVEL": "ERROR"}, stores_only=True) as own:
            assert own.status()["processes"].keys() == {"redis"}
            assert own.settings.log_level == "ERROR"

        assert stranger.poll() is None


def test_every_process_is_listed_and_every_service_is_ready(stack):
    printed = subprocess.check_output([*COMMAND, "status", f"--data={stack.data}", "--json"])
    status = json.loads(printed)

    assert status["ready"] is True
    assert status["processes"].keys() == STORES | SERVICES
    assert {name: httpx.get(f"{url}/readyz").status_code for name, url in status["service_urls"].items()} == (
        dict.fromkeys(SERVICES, 200)
    )
    assert httpx.get(status["temporal_url"]).status_code == 200


def test_only_the_sender_is_given_the_sealing_private_key(stack):
    pids = stack.status()["processes"]

    holders = [
        name for name in SERVICES if "PUSHBOOSTER_SEALING_PRIVATE_KEY" in psutil.Process(pids[name]).environ()
    ]

    assert holders == ["sender"]


def test_the_printed_token_opens_the_admin_api(stack):
    answer = httpx.get(
        f"{stack.admin_url}/api/v1/publishers", headers={"Authorization": f"Bearer {stack.token()}"}
    )

    assert answer.status_code == 200


def test_the_inbox_needs_its_password(stack):
    url = httpx.URL(f"{stack.status()['mail_url']}/api/v1/messages")

    assert httpx.get(url).status_code == 200
    assert httpx.get(url.copy_with(userinfo=b"")).status_code == 401


@pytest.mark.parametrize("name", ["secrets.json", "run/environment.json", "redis/redis.conf"])
def test_secrets_are_readable_by_their_owner_alone(stack, name):
    assert (stack.data / name).stat().st_mode & 0o777 == 0o600


async def test_redis_forgets_nothing(stores):
    assert await stores.redis.config_get("maxmemory-policy", "appendonly", "appendfsync") == {
        "maxmemory-policy": "noeviction",
        "appendonly": "yes",
        "appendfsync": "always",
    }
