"""A push service that costs next to nothing: nginx, answering 201 over TLS and logging each request."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import trustme

from pushbooster.stack import programs
from pushbooster.stack.errors import StackError
from pushbooster.stack.ports import LOOPBACK, free_port

# About as long as the token in an FCM endpoint.
_TOKEN_LENGTH = 152

_CONFIG = """
{user}
daemon off;
worker_processes 1;
pid nginx.pid;
events {{ worker_connections 4096; }}
http {{
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    scgi_temp_path temp; uwsgi_temp_path temp;
    log_format pushes '$msec $server_protocol $group $recipient';
    access_log off;
    keepalive_requests 100000000;
    http2_max_concurrent_streams 100;
    server {{
        listen {host}:{port} ssl backlog=4096;
        http2 on;
        ssl_certificate server.pem;
        ssl_certificate_key server.pem;
        location ~ ^/push/(?<group>[a-z0-9-]+)/(?<recipient>[0-9]+)/ {{
            access_log pushes.log pushes buffer=1m flush=100ms;
            return 201;
        }}
        location / {{ return 404; }}
    }}
}}
"""


class Received(NamedTuple):
    time: float
    protocol: str
    recipient: int


@dataclass(frozen=True)
class Sink:
    folder: Path
    port: int
    pid: int

    @property
    def origin(self) -> str:
        return f"https://{LOOPBACK}:{self.port}"

    @property
    def ca_file(self) -> Path:
        return self.folder / "ca.pem"

    @property
    def stack_variables(self) -> dict[str, str]:
        """What a stack needs to be told before it will push here."""
        return {"PUSHBOOSTER_EXTRA_PUSH_ORIGINS": self.origin, "PUSHBOOSTER_PUSH_CA_FILE": str(self.ca_file)}

    def endpoint(self, group: str, recipient: int) -> str:
        """The log tells requests apart by these two. The rest is random, so that it does not compress."""
        return f"{self.origin}/push/{group}/{recipient}/{os.urandom(_TOKEN_LENGTH // 2).hex()}"

    def received(self, group: str) -> list[Received]:
        """Every request for a group so far, oldest first."""
        # Longer than nginx holds a line back.
        time.sleep(0.5)
        with (self.folder / "pushes.log").open() as log:
            lines = (line.split() for line in log if line.endswith("\n"))
            return [
                Received(float(at), protocol, int(recipient))
                for at, protocol, its_group, recipient in lines
                if its_group == group
            ]


@contextmanager
def running_sink(folder: Path) -> Iterator[Sink]:
    """Call it outside any event loop: the first use installs nginx."""
    nginx = programs.ensure("nginx") / "sbin" / "nginx"
    folder.mkdir(parents=True)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(LOOPBACK).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    port = free_port()
    # Under root, nginx's workers would become `nobody`, who cannot enter the folder.
    user = "user root root;" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(_CONFIG.format(user=user, host=LOOPBACK, port=port))
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise StackError(f"nginx did not start: {(folder / 'error.log').read_text().strip()}")
                time.sleep(0.02)
            yield Sink(folder, port, server.pid)
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
