"""Serves the database in the working directory at the address in CLICKHOUSE_URL."""

import os
import sys

import uvloop
from aiohttp import web
from yarl import URL


def main() -> None:
    # chDB loads Arrow if it can, for results that nobody asks for here.
    sys.modules["pyarrow"] = None  # type: ignore[assignment]
    from pushbooster.stack.clickhouse_host.engine import Engine
    from pushbooster.stack.clickhouse_host.server import MAX_URL_BYTES, create_app

    url = URL(os.environ["CLICKHOUSE_URL"])
    assert url.user and url.password
    engine = Engine(url.name)
    web.run_app(
        create_app(engine, url.user, url.password),
        host=url.host,
        port=url.port,
        loop=uvloop.new_event_loop(),
        access_log=None,
        handler_cancellation=True,
        max_line_size=MAX_URL_BYTES,
        shutdown_timeout=5,
    )
    engine.close()


if __name__ == "__main__":
    main()
