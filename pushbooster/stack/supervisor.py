"""Runs a stack from its first download to its last process's end."""

import asyncio
import logging
import os
import resource
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pushbooster.stack.children import Child, living_children
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder
from pushbooster.stack.keeper import Keeper, Process
from pushbooster.stack.log_files import keep_trimmed
from pushbooster.stack.plan import Options, Plan, make_plan
from pushbooster.stack.probes import require_stores
from pushbooster.stack.stores import STORES
from pushbooster.stack.terminal import say

log = logging.getLogger(__name__)


def run_stack(data: Path, options: Options) -> None:
    """Returns after Ctrl-C, SIGTERM or SIGHUP, once every process has ended."""
    os.umask(0o077)
    _allow_many_open_files()
    for stop_signal in _stop_signals():
        signal.signal(stop_signal, signal.default_int_handler)
    folder = DataFolder(data)
    with suppress(KeyboardInterrupt), folder.held():
        logging.basicConfig(
            filename=folder.logs / "supervisor.log", format="%(asctime)s %(name)s %(message)s", level="INFO"
        )
        logging.captureWarnings(True)
        if leftovers := living_children(folder):
            say(f"Stopping what the last run left behind: {', '.join(child.name for child in leftovers)}")
            asyncio.run(_stop_children(folder))
        asyncio.run(Supervisor(folder, make_plan(folder, options)).run())


class Supervisor:
    def __init__(self, folder: DataFolder, plan: Plan) -> None:
        self._folder = folder
        self._plan = plan
        self._keepers: list[Keeper] = []
        self._started = False
        self._began = time.monotonic()

    async def run(self) -> None:
        self._folder.publish_environment(self._plan.variables)
        work = asyncio.create_task(self._work())
        for stop_signal in _stop_signals():
            asyncio.get_running_loop().add_signal_handler(stop_signal, work.cancel)
        await asyncio.wait([work])
        self._started = False
        self._publish()
        if work.cancelled():
            say("Stopping ...")
        await _stop_children(self._folder)
        if not work.cancelled():
            raise _explain(work.exception())
        say("Stopped.")

    async def _work(self) -> None:
        async with asyncio.TaskGroup() as self._background:
            self._background.create_task(keep_trimmed(self._folder.logs))
            await self._start(self._plan.stores)
            await require_stores(self._plan.settings)
            say("Migrating ...")
            from pushbooster.migrate import migrate

            await migrate(self._plan.settings)
            await self._start(self._plan.services)
            await self._announce()
            if self._plan.simulator:
                await self._start([self._plan.simulator])
            self._started = True
            self._publish()

    async def _start(self, processes: Sequence[Process]) -> None:
        async def start(process: Process) -> None:
            keeper = Keeper(process, Child(self._folder, process.name), self._plan.settings, self._publish)
            self._keepers.append(keeper)
            await keeper.start()
            self._background.create_task(keeper.keep())
            if not process.command.to_terminal:
                say(f"  {process.name} is ready ({time.monotonic() - self._began:.1f} s)")

        if processes:
            say(f"Starting {', '.join(process.name for process in processes)} ...")
        async with asyncio.TaskGroup() as group:
            for process in processes:
                group.create_task(start(process))

    async def _announce(self) -> None:
        addresses = self._plan.addresses
        places = {"Temporal Web": addresses.temporal_url, "Mail": addresses.mail_url}
        if self._plan.services:
            from core.auth.bootstrap import issue_sign_in_link
            from core.stores import Stores

            async with Stores(self._plan.settings) as stores:
                link = await issue_sign_in_link(stores)
            places = {
                "Admin": addresses.admin_url,
                "Sign in once": link,
                "Public API": addresses.public_url,
            } | places
        places["Logs"] = str(self._folder.logs)
        subject = "Push Booster is" if self._plan.services else "The stores are"
        lines = "".join(f"  {name:<13} {place}\n" for name, place in places.items() if place)
        say(f"\n{subject} ready. Ctrl-C stops everything.\n{lines}")

    def _publish(self) -> None:
        status = replace(
            self._plan.addresses,
            ready=self._started and all(keeper.ready for keeper in self._keepers),
            processes={keeper.name: keeper.pid for keeper in self._keepers if keeper.pid},
        )
        try:
            self._folder.publish_status(status)
        except OSError:
            # On a full disk, restarting and stopping processes still matter more than telling of it.
            log.exception("Could not write the status")


async def _stop_children(folder: DataFolder) -> None:
    """Each tier finishes its work in hand while the ones below still answer."""
    children = living_children(folder)
    simulators = [child for child in children if child.name == "simulator"]
    stores = [child for child in children if child.name in STORES]
    services = [child for child in children if child not in simulators + stores]
    for tier in (simulators, services, stores):
        for outcome in await asyncio.gather(*(child.stop() for child in tier), return_exceptions=True):
            if outcome:
                say(str(outcome))


def _explain(error: BaseException | None) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error or StackError("The supervisor ended by itself.")


def _stop_signals() -> list[signal.Signals]:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([] if under_nohup else [signal.SIGHUP])]


def _allow_many_open_files() -> None:
    """Kafka and ClickHouse keep more files open than a desktop session's limit allows."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(65_536, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
