"""Programs from conda-forge, installed on first use into a cache that all stacks share."""

import asyncio
import fcntl
import os
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from pushbooster.stack.errors import StackError
from pushbooster.stack.terminal import say

# Each program has a prefix of its own, so that one's libraries never hold back another's.
PACKAGES = {
    "postgres": {"postgresql": "18.6"},
    "redis": {"redis-server": "8.8.0"},
    "temporal": {"temporalio-cli": "1.7.0"},
    "mailpit": {"mailpit": "1.30.1"},
    "java": {"openjdk": "21.0.10", "maven": "3.9.16"},
    "nginx": {"nginx": "1.31.1"},
    "nodejs": {"nodejs": "24.16.0"},
}

_SYSTEM_CACHE = Path("/var/cache/pushbooster")


def ensure(name: str) -> Path:
    """The prefix of an installed program; its commands are in `bin`. Call it outside any event loop."""
    packages = PACKAGES[name]
    # Root runs PostgreSQL as another user, who may not be able to enter root's own cache.
    cache = _SYSTEM_CACHE if name == "postgres" and os.geteuid() == 0 else user_cache()
    prefix = cache / "-".join(f"{package}-{version}" for package, version in packages.items())
    specs = [f"{package} =={version}" for package, version in packages.items()]
    return install_once(prefix, lambda: asyncio.run(_install(specs, prefix)))


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "pushbooster"


def install_once(target: Path, install: Callable[[], None]) -> Path:
    """Have `install` fill `target`, unless an earlier or a concurrent call has finished doing so."""
    finished = target / ".installed"
    if finished.exists():
        return target
    say(f"Installing {target.name} (first time only) ...")
    started = time.monotonic()
    umask = os.umask(0o022)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.with_name(f"{target.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                shutil.rmtree(target, ignore_errors=True)
                install()
                finished.touch()
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise StackError(
            f"Could not install {target.name}. Check the network and the disk, then try again. Cause: {cause}"
        ) from error
    finally:
        os.umask(umask)
    say(f"Installed {target.name} in {time.monotonic() - started:.0f} s")
    return target


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler

    downloads = user_cache() / "downloads"
    client = rattler.Client.default_client()
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    say(f"  {len(records)} packages, {sum(record.size or 0 for record in records) / 1e6:.0f} MB")
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", client=client, show_progress=os.isatty(2)
    )
