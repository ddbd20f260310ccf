"""The two built scripts of `sdk_js`, as this installation serves them."""

import gzip
import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.errors import NotFound, Unavailable
from core.settings import Settings

# Changes only when a published snippet or worker file would stop working.
VERSION = "v1"
PAGE, WORKER = "push-booster.js", "worker.js"

_BUILD = Path(__file__).parents[2] / "sdk_js" / "dist"


class Script(NamedTuple):
    plain: bytes
    gzipped: bytes
    etag: str


def script_url(settings: Settings, name: str) -> str:
    return f"{settings.public_url.rstrip('/')}/sdk/{VERSION}/{name}"


def load_script(settings: Settings, name: str) -> Script:
    if name not in (PAGE, WORKER):
        raise NotFound(f"The scripts are {PAGE} and {WORKER}.")
    try:
        return _prepare(name, (_BUILD / name).stat().st_mtime_ns, settings.public_url.rstrip("/"))
    except FileNotFoundError:
        raise Unavailable("The SDK has not been built. Run `make sdk`.") from None


@lru_cache(8)
def _prepare(name: str, _built_at: int, public_url: str) -> Script:
    # An imported worker cannot learn where it came from, and a page may load its script from a CDN.
    plain = (_BUILD / name).read_bytes().replace(b"PUBLIC_URL", json.dumps(public_url).encode())
    return Script(plain, gzip.compress(plain, mtime=0), f'W/"{hashlib.sha256(plain).hexdigest()[:20]}"')
