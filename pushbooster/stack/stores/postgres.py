import os
import pwd
import shutil
import signal
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil

from pushbooster.stack import programs
from pushbooster.stack.children import Child, Command
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK
from pushbooster.stack.probes import local_store_answers
from pushbooster.stack.stores.local_store import LocalStore, Site

_NAME = "pushbooster"


def plan(site: Site) -> LocalStore:
    binaries = programs.ensure("postgres") / "bin"
    port, password = site.ports["postgres"], site.credentials["postgres"]
    cluster = site.folder.store_folder("postgres") / "data"
    options = {"listen_addresses": LOOPBACK, "port": port, "unix_socket_directories": "", "timezone": "UTC"}
    server = _command(
        cluster, binaries / "postgres", *(f"--{name}={value}" for name, value in options.items())
    )

    async def prepare(child: Child) -> None:
        if not cluster.exists():
            await _create_cluster(child, binaries, cluster, password)
        _forget_dead_server(cluster)

    return LocalStore(
        # On SIGTERM PostgreSQL would wait for every client to leave.
        Process(
            "postgres",
            replace(server, stop_signal=signal.SIGINT),
            partial(local_store_answers, "postgres", port),
            prepare,
        ),
        f"postgresql://{_NAME}:{password}@{LOOPBACK}:{port}/{_NAME}",
    )


def _account() -> tuple[int, int] | None:
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return None
    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid


def _command(cluster: Path, *arguments: str | Path) -> Command:
    account = _account()
    # The other account may not pass through the folders above the cluster, /root for one. It is put
    # inside before it gives up root, and this link leads there without passing through them.
    location = "/proc/self/cwd" if account else str(cluster)
    return Command(arguments, {"PGDATA": location, "LC_ALL": "C"}, cluster, account)


async def _create_cluster(child: Child, binaries: Path, cluster: Path, password: str) -> None:
    # Built aside, so that an interrupted first start leaves nothing that looks finished.
    draft = cluster.with_name("unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    initdb = [
        *(f"--username={_NAME}", "--pwfile=/dev/stdin", "--auth=scram-sha-256", "--no-instructions"),
        *("--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
    ]
    steps = [
        (_command(draft, binaries / "initdb", *initdb), password),
        (_command(draft, binaries / "postgres", "--single", "postgres"), f"CREATE DATABASE {_NAME}"),
    ]
    for command, line in steps:
        with tempfile.TemporaryFile() as stdin:
            stdin.write(f"{line}\n".encode())
            stdin.seek(0)
            if command.account:
                os.chown(stdin.fileno(), *command.account)
                os.chown(draft, *command.account)
            await child.run(command, stdin)
    draft.rename(cluster)


def _forget_dead_server(cluster: Path) -> None:
    """After a crash PostgreSQL takes any process with the old pid, even a zombie, for a running server."""
    lock = cluster / "postmaster.pid"
    with suppress(FileNotFoundError, IndexError, ValueError, psutil.NoSuchProcess):
        holder = psutil.Process(int(lock.read_text().split()[0]))
        if holder.name() == "postgres" and holder.status() != psutil.STATUS_ZOMBIE:
            return
    lock.unlink(missing_ok=True)
