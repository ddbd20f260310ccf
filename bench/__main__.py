"""`python -m bench NAME`."""

import json
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from core.errors import ProductError
from core.rotation.settings import SelectionMode

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.callback(no_args_is_help=True)
def benchmarks() -> None:
    """Push Booster's benchmarks. Those that need a stack start their own, in a temporary folder."""


@app.command()
def launch(
    subscribers: Annotated[int, typer.Option(min=1, help="Size of the audience.")] = 500_000,
    creatives: Annotated[int, typer.Option(min=1, max=200, help="Creatives in the campaign.")] = 2,
    history: Annotated[bool, typer.Option("--history", help="Everybody has had every creative.")] = False,
    mode: Annotated[SelectionMode, typer.Option(help="How creatives are chosen.")] = "weighted_random",
    as_json: AsJson = False,
) -> None:
    """Time one launch from the API call to the last stored result, beside a pywebpush loop."""
    from bench.exposure import Rotation
    from bench.launch import run

    _report(lambda folder: run(folder, subscribers, Rotation(creatives, history, mode)), as_json)


@app.command()
def rotation(
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each scenario.")] = 20, as_json: AsJson = False
) -> None:
    """Simulate campaigns, and fail unless the adaptive mode loses at most half of what even rotation does."""
    from bench.rotation import run

    _report(lambda _: run(seeds), as_json)


@app.command()
def faults(
    subscribers: Annotated[int, typer.Option(min=1000, help="Size of the audience.")] = 200_000,
    seed: Annotated[int, typer.Option(help="Chooses the moments and the service's answers.")] = 1,
    short: Annotated[bool, typer.Option("--short", help="Put all the kills in one launch.")] = False,
    as_json: AsJson = False,
) -> None:
    """Kill each process during a launch, and fail unless every promise is kept."""
    from bench.faults import run

    _report(lambda folder: run(folder, subscribers, seed, short), as_json)


@app.command("import")
def import_(
    rows: Annotated[int, typer.Option(min=1, help="Rows in the file.")] = 500_000, as_json: AsJson = False
) -> None:
    """Time one import from the upload to the last stored subscriber, beside a bare reading loop."""
    from bench.importing import run

    _report(lambda folder: run(folder, rows), as_json)


@app.command()
def postbacks(
    count: Annotated[int, typer.Option(min=2, help="Postbacks to send.")] = 20_000,
    history: Annotated[int, typer.Option(min=1, help="Postbacks that are stored beforehand.")] = 1_000_000,
    as_json: AsJson = False,
) -> None:
    """Time postbacks from the route to the report, beside the same server's empty route, then the Inbox."""
    from bench.postbacks import run

    _report(lambda folder: run(folder, count, history), as_json)


@app.command()
def timing(
    subscribers: Annotated[
        int, typer.Option(min=1000, help="Subscribers to compute profiles for.")
    ] = 10_000_000,
    people: Annotated[int, typer.Option(min=1000, help="People in each simulation.")] = 30_000,
    seed: Annotated[int, typer.Option(help="Chooses the simulated people and their clicks.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Time the click profiles, then simulate best-time sending against the best fixed hour."""
    from bench.timing import run

    _report(lambda folder: run(folder, subscribers, people, seed), as_json)


@app.command()
def reports(
    events: Annotated[int, typer.Option(min=10_000, help="Facts of the last 30 days.")] = 50_000_000,
    as_json: AsJson = False,
) -> None:
    """Time the cockpit, the standard reports and cohorts, beside the same reports from raw events."""
    from bench.reports import run

    _report(lambda folder: run(folder, events), as_json)


@app.command()
def traces(
    events: Annotated[int, typer.Option(min=200_000, help="Facts of the last 30 days.")] = 50_000_000,
    as_json: AsJson = False,
) -> None:
    """Time the trace of each kind of id, beside the same look-ups without keys and indexes."""
    from bench.traces import run

    _report(lambda folder: run(folder, events), as_json)


def _report(benchmark: Callable[[Path], dict[str, Any]], as_json: bool) -> None:
    # So that the stack and the sink are stopped, as they are after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="pushbooster-bench-"))
    try:
        # Standard output is for the figures alone.
        with redirect_stdout(sys.stderr):
            figures = benchmark(folder)
    except ProductError as error:
        sys.exit(f"Error: {error} The logs and data are kept in {folder}.")
    except KeyboardInterrupt:
        shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
    print(json.dumps(figures) if as_json else "\n".join(_lines(figures)))


def _lines(figures: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        if not isinstance(value, Mapping):
            yield f"{indent + name:<27} {value}"
        elif any(isinstance(inner, Mapping) for inner in value.values()):
            yield indent + name
            yield from _lines(value, indent + "  ")
        else:
            yield f"{indent + name:<27} " + ", ".join(f"{key} {inner}" for key, inner in value.items())


if __name__ == "__main__":
    app(prog_name="python -m bench")
