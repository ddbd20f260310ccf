import subprocess
import time

import pytest

from pushbooster.stack.harness import COMMAND, free_port


@pytest.fixture(scope="module")
def second_sender(stack, tmp_path_factory):
    """Joins the stack's own sender for a module's tests. Gives its address."""
    log, port = tmp_path_factory.mktemp("sender") / "log", free_port()
    arguments = ["serve", "sender", f"--data={stack.data}", f"--port={port}"]
    with log.open("wb") as output, subprocess.Popen([*COMMAND, *arguments], stderr=output) as sender:
        try:
            while '"count": 32' not in log.read_text():
                assert sender.poll() is None, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            sender.terminate()
