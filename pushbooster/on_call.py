"""The `launch` and `sending` commands. They go to the stores directly, so they work with the admin down."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from core.launches.control import Command
    from core.resources.context import Context
    from core.stores import Stores

launch = typer.Typer(help="List, pause, resume and cancel launches.", no_args_is_help=True)
sending = typer.Typer(help="Hold and release every launch at once.", no_args_is_help=True)

RunningData = Annotated[Path | None, typer.Option(help="Folder of a running stack.")]
Reference = Annotated[str, typer.Argument(help="The launch's number, id or workflow id.")]


@launch.command("list")
def list_launches(data: RunningData = None) -> None:
    """Show the launches that have not ended."""

    async def describe(_: "Stores", context: "Context") -> str:
        from core.launches.resource import unended_launches

        views = await unended_launches(context.session)
        lines = [
            f"#{view.number:<6} {view.status:<13} {view.campaign_name}  {view.status_reason}"
            for view in views
        ]
        return "\n".join(map(str.rstrip, lines)) or "No launch is running."

    _run(data, describe)


@launch.command()
def pause(launch: Reference, data: RunningData = None) -> None:
    """Stop sending, queued pushes included."""
    _command(data, launch, "pause")


@launch.command()
def resume(launch: Reference, data: RunningData = None) -> None:
    """Go on with those who have not been pushed."""
    _command(data, launch, "resume")


@launch.command()
def cancel(launch: Reference, data: RunningData = None) -> None:
    """Stop for good."""
    _command(data, launch, "cancel")


@sending.command("pause")
def pause_all(data: RunningData = None) -> None:
    """Hold every launch, and any that starts later."""
    _switch(data, paused=True)


@sending.command("resume")
def resume_all(data: RunningData = None) -> None:
    """Release them. A launch that was paused on its own stays paused."""
    _switch(data, paused=False)


def _command(data: Path | None, reference: str, command: "Command") -> None:
    async def send(stores: "Stores", context: "Context") -> str:
        from core.launches.control import command_launch
        from core.launches.resource import LAUNCHES, find_launch

        id = await find_launch(context.session, reference)
        await command_launch(stores, context, id, command)
        view = await LAUNCHES.get(context.session, id)
        return f"Sent {command} to launch #{view.number} of {view.campaign_name}. It shows as {view.status}."

    _run(data, send)


def _switch(data: Path | None, paused: bool) -> None:
    async def flip(_: "Stores", context: "Context") -> str:
        from core.system.settings import set_sending_paused

        await set_sending_paused(context, paused)
        return "All sending is paused." if paused else "Sending is on."

    _run(data, flip)


def _run(data: Path | None, step: Callable[["Stores", "Context"], Awaitable[str]]) -> None:
    from core.resources.context import Context
    from core.stores import Stores
    from pushbooster.stack.configuration import find_settings
    from pushbooster.stack.probes import require_stores

    async def in_transaction() -> str:
        settings = find_settings(data)
        await require_stores(settings, "postgres")
        async with Stores(settings) as stores, stores.session() as session, session.begin():
            return await step(stores, Context(session, settings))

    print(asyncio.run(in_transaction()))
