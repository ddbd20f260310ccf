"""The `pushbooster` command. Each subcommand imports what it needs, so that the light ones start at once."""

import gc
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from core.errors import ProductError
from pushbooster import on_call
from pushbooster.on_call import RunningData
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DEFAULT_FOLDER, DEMO_FOLDER, DataFolder, default_folder

app = typer.Typer(
    help="Push Booster, the self-hosted web-push advertising platform.",
    no_args_is_help=True,
    add_completion=False,
    # A decorated traceback can show local variables, and those hold secrets.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(on_call.launch, name="launch")
app.add_typer(on_call.sending, name="sending")

Data = Annotated[Path, typer.Option(help="Folder for the stores' data, the secrets and the logs.")]
Host = Annotated[str, typer.Option(help="Address to listen on.")]
AdminPort = Annotated[
    int, typer.Option(min=1, max=65534, help="Port of the admin. The public APIs take the next one.")
]


@app.command()
def up(
    data: Data = DEFAULT_FOLDER,
    port: AdminPort = 8000,
    host: Host = "127.0.0.1",
    stores_only: Annotated[bool, typer.Option("--stores-only", help="Start no services.")] = False,
) -> None:
    """Run the stores and the services until Ctrl-C."""
    from pushbooster.stack.plan import Options
    from pushbooster.stack.supervisor import run_stack

    run_stack(data, Options(host, port, stores_only=stores_only))


@app.command()
def demo(data: Data = DEMO_FOLDER, port: AdminPort = 8000) -> None:
    """Run everything with sample data and simulated traffic."""
    from pushbooster.stack.plan import Options
    from pushbooster.stack.supervisor import run_stack

    run_stack(data, Options("127.0.0.1", port, demo=True))


@app.command()
def status(
    data: RunningData = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show whether a stack is ready, its addresses and its processes."""
    folder = DataFolder(data) if data else default_folder()
    state = folder.status()
    if as_json:
        print(json.dumps(asdict(state)))
        return
    condition = "ready" if state.ready else "not ready" if state.supervisor_pid else "not running"
    print(f"Push Booster is {condition} in {folder.path}.")
    rows = {
        "Admin": state.admin_url,
        "Public API": state.public_url,
        "Temporal Web": state.temporal_url,
        "Mail": state.mail_url,
        **{name: f"pid {pid}" for name, pid in state.processes.items()},
    }
    for name, value in rows.items():
        if value:
            print(f"  {name:<13} {value}")
    raise typer.Exit(0 if state.ready else 1)


@app.command()
def token(data: RunningData = None) -> None:
    """Print a Bearer token of the first admin."""
    import asyncio

    from pushbooster.stack.configuration import find_settings

    settings = find_settings(data)

    from core.auth.bootstrap import issue_admin_token
    from core.stores import Stores
    from pushbooster.stack.probes import require_stores

    async def issue() -> str:
        await require_stores(settings, "postgres")
        async with Stores(settings) as stores:
            return await issue_admin_token(stores)

    print(asyncio.run(issue()))


@app.command()
def migrate(data: RunningData = None) -> None:
    """Bring tables, topics and the Temporal namespace up to date."""
    import asyncio
    import logging

    from pushbooster.stack.configuration import find_settings
    from pushbooster.stack.probes import require_stores

    settings = find_settings(data)
    # Left alone, the store clients print their own accounts of a failure before ours.
    logging.getLogger().addHandler(logging.NullHandler())
    asyncio.run(require_stores(settings))

    from pushbooster.migrate import migrate as migrate_stores

    asyncio.run(migrate_stores(settings))
    print("The stores are up to date.")


@app.command()
def serve(
    roles: Annotated[list[str], typer.Argument(help="For example: public payload")],
    data: RunningData = None,
    host: Host = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="Port to listen on.")] = 8000,
) -> None:
    """Run one or more service roles in this process."""
    from pushbooster.serve import ROLE_MODULES
    from pushbooster.serve import serve as serve_roles
    from pushbooster.stack.configuration import find_settings
    from pushbooster.stack.ports import require_free

    if unknown := [role for role in roles if role not in ROLE_MODULES]:
        raise StackError(f"There is no role {unknown[0]!r}. The roles are: {', '.join(ROLE_MODULES)}.")
    settings = find_settings(data)
    if "sender" not in roles:
        settings = settings.model_copy(update={"sealing_private_key": None})
    require_free(host, port)
    serve_roles(settings, list(dict.fromkeys(roles)), host, port)


@app.command()
def install() -> None:
    """Download the stores' programs now, instead of at the first start."""
    from pushbooster.stack.kafka_jars import ensure_jars
    from pushbooster.stack.programs import ensure

    for program in ("postgres", "redis", "temporal", "mailpit"):
        ensure(program)
    ensure_jars()


def main() -> None:
    # Imports and batches make many objects and few cycles. The default would collect after every 700.
    gc.set_threshold(50_000, 10, 10)
    try:
        app(prog_name="pushbooster")
    except (ProductError, OSError) as error:
        sys.exit(f"Error: {error}")
