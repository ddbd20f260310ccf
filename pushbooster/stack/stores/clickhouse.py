import sys
from functools import partial

from pushbooster.stack.children import Command
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK
from pushbooster.stack.probes import local_store_answers
from pushbooster.stack.stores.local_store import LocalStore, Site

# By default the allocator keeps freed memory for five seconds, which doubles the peak under load.
_ALLOCATOR = "dirty_decay_ms:100,background_thread:true"


def plan(site: Site) -> LocalStore:
    port = site.ports["clickhouse"]
    url = f"http://pushbooster:{site.credentials['clickhouse']}@{LOOPBACK}:{port}/pushbooster"
    command = Command(
        [sys.executable, "-m", "pushbooster.stack.clickhouse_host"],
        {"CLICKHOUSE_URL": url, "TZ": "UTC", "JE_MALLOC_CONF": _ALLOCATOR},
        site.folder.store_folder("clickhouse"),
    )
    return LocalStore(Process("clickhouse", command, partial(local_store_answers, "clickhouse", port)), url)
