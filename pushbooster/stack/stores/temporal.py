from functools import partial

from pushbooster.stack import programs
from pushbooster.stack.children import Command
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK, http_url
from pushbooster.stack.probes import local_store_answers
from pushbooster.stack.stores.local_store import LocalStore, Site


def plan(site: Site) -> LocalStore:
    cli = programs.ensure("temporal") / "bin" / "temporal"
    port, web_port = site.ports["temporal"], site.ports["temporal-web"]
    command = Command(
        [
            *(cli, "server", "start-dev", f"--ip={LOOPBACK}", f"--port={port}", f"--ui-port={web_port}"),
            *("--db-filename=temporal.db", "--sqlite-pragma=journal_mode=WAL", "--log-level=warn"),
        ],
        directory=site.folder.store_folder("temporal"),
    )
    return LocalStore(
        Process("temporal", command, partial(local_store_answers, "temporal", port)),
        f"{LOOPBACK}:{port}",
        http_url(LOOPBACK, web_port),
    )
