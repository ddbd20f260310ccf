"""What `pushbooster demo` runs beside the stack."""

import argparse
import asyncio
import logging
import sys
from pathlib import Path

from core.errors import ProductError
from pushbooster.demo.running import run_demo
from pushbooster.stack.harness import RunningStack


def main() -> None:
    parser = argparse.ArgumentParser("python -m pushbooster.demo", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of the running stack")
    parser.add_argument("--push-port", type=int, required=True, help="port of the simulated push service")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(name)s %(message)s")
    try:
        # Not uvloop: it accepts one connection a turn, and the sender opens hundreds at once.
        asyncio.run(run_demo(RunningStack(arguments.data), arguments.push_port))
    except ProductError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
