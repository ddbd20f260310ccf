from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fastapi import FastAPI

from core.stores import StoreName


@dataclass(frozen=True)
class Role:
    """A service's part in a process. Each role's module has `create_role(stores)`.

    `install` adds routes and middleware, `run` is a loop that lasts until it is cancelled, and
    `/readyz` checks the stores in `needs`. `body_limits` maps path prefixes to their largest body.
    """

    needs: Sequence[StoreName]
    install: Callable[[FastAPI], None] | None = None
    run: Callable[[], Coroutine[Any, Any, None]] | None = None
    body_limits: Mapping[str, int] = field(default_factory=dict)
