"""Finding free ports, and keeping them from one start to the next."""

import errno
import secrets
import socket

from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, read_json, write_json

LOOPBACK = "127.0.0.1"

# Below the range that systems give to outgoing connections, one of which could take a port between our
# choosing it and a process binding it.
_CANDIDATES = range(20_000, 32_000, 2)
_handed_out: set[int] = set()
_reservations: list[socket.socket] = []


def free_port() -> int:
    """A free loopback port whose successor is free too. No two calls give the same one."""
    while True:
        port = secrets.choice(_CANDIDATES)
        if (
            _handed_out.isdisjoint((port, port + 1))
            and _is_free(port)
            and _is_free(port + 1)
            and _reserve(port)
        ):
            _handed_out.update((port, port + 1))
            return port


def _reserve(port: int) -> bool:
    """Holding the UDP port of that number keeps another stack from choosing it before it is listened on."""
    marker = socket.socket(type=socket.SOCK_DGRAM)
    try:
        marker.bind((LOOPBACK, port))
    except OSError:
        marker.close()
        return False
    _reservations.append(marker)
    return True


def require_free(host: str, port: int) -> None:
    try:
        _bind(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StackError(f"Port {port} is in use. Free it, or choose another with --port.") from error
        raise StackError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
    _handed_out.add(port)


def http_url(host: str, port: int) -> str:
    """Where a client on this machine finds a server that listens on `host`."""
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class PortBook:
    """A folder's loopback ports by name. A name keeps its port unless somebody else has taken it."""

    def __init__(self, folder: DataFolder) -> None:
        self._path = folder.path / "ports.json"
        self._ports: dict[str, int] = {
            name: port
            for name, port in read_json(self._path).items()
            if port not in _handed_out and _is_free(port)
        }
        _handed_out.update(self._ports.values())

    def __getitem__(self, name: str) -> int:
        if name not in self._ports:
            self._ports[name] = free_port()
            write_json(self._path, self._ports)
        return self._ports[name]


def _is_free(port: int) -> bool:
    try:
        _bind(LOOPBACK, port)
    except OSError:
        return False
    return True


def _bind(host: str, port: int) -> None:
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        # As servers do, so that the closed connections of the last run do not count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
