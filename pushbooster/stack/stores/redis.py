from functools import partial

from pushbooster.stack import programs
from pushbooster.stack.children import Command
from pushbooster.stack.folder import write_private
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK
from pushbooster.stack.probes import local_store_answers
from pushbooster.stack.stores.local_store import LocalStore, Site


def plan(site: Site) -> LocalStore:
    server = programs.ensure("redis") / "bin" / "redis-server"
    port, password = site.ports["redis"], site.credentials["redis"]
    folder = site.folder.store_folder("redis")
    options = {
        "bind": LOOPBACK,
        "port": port,
        "requirepass": password,
        # Redis holds the claims that keep a push from going out twice, so it may forget none.
        "maxmemory-policy": "noeviction",
        "appendonly": "yes",
        "appendfsync": "always",
        "save": '""',
    }
    write_private(folder / "redis.conf", "".join(f"{name} {value}\n" for name, value in options.items()))
    command = Command([server, "redis.conf"], {"LC_ALL": "C"}, folder)
    return LocalStore(
        Process("redis", command, partial(local_store_answers, "redis", port)),
        f"redis://:{password}@{LOOPBACK}:{port}/0",
    )
