"""Whatever a user can put right gets one line that names it."""

import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pushbooster.stack.configuration import other_variables
from pushbooster.stack.harness import COMMAND, free_port


def run(*arguments, cwd=None, **env):
    return subprocess.run(
        [*COMMAND, *arguments],
        env={**other_variables(), **env},
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=120,
    )


def refusal(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


@pytest.fixture
def refusing_server():
    class Refuse(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_error(403)

        do_POST = do_GET = do_CONNECT

    with ThreadingHTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("offset", [0, 1])
def test_a_taken_port_is_named(tmp_path, offset):
    port = free_port()
    with socket.create_server(("127.0.0.1", port + offset)):
        assert f"Port {port + offset} is in use" in refusal("up", f"--data={tmp_path}", f"--port={port}")


def test_a_second_start_on_one_folder_leaves_the_first_alone(stack):
    before = stack.status()

    assert "already running" in refusal("up", f"--data={stack.data}", f"--port={free_port()}")
    assert stack.status() == before


def test_a_failed_download_names_the_program(tmp_path, refusing_server):
    proxies = {"HTTPS_PROXY": refusing_server, "https_proxy": refusing_server, "NO_PROXY": "", "no_proxy": ""}

    line = refusal("install", XDG_CACHE_HOME=str(tmp_path), **proxies)

    assert "Could not install" in line
    assert not list(tmp_path.rglob(".installed"))


def test_a_bad_setting_is_named_without_its_value(tmp_path):
    line = refusal("up", f"--data={tmp_path}", "--stores-only", PUSHBOOSTER_SECRET_KEY="tiny-secret")

    assert "PUSHBOOSTER_SECRET_KEY" in line
    assert "tiny-secret" not in line


def test_a_store_that_does_not_answer_is_named(stack, refusing_server):
    line = refusal("migrate", **{**stack.env, "PUSHBOOSTER_CLICKHOUSE_URL": refusing_server})

    assert "Cannot reach clickhouse" in line


def test_new_keys_are_never_made_for_old_data(tmp_path):
    (tmp_path / "postgres").mkdir()

    assert "no secrets.json" in refusal("up", f"--data={tmp_path}", "--stores-only")


def test_a_file_is_not_a_data_folder(tmp_path):
    (tmp_path / "file").touch()

    assert str(tmp_path / "file") in refusal("up", f"--data={tmp_path / 'file'}")


def test_the_demo_keeps_out_of_outside_stores(stack, tmp_path):
    line = refusal("demo", f"--data={tmp_path}", PUSHBOOSTER_REDIS_URL=stack.env["PUSHBOOSTER_REDIS_URL"])

    assert "Unset PUSHBOOSTER_REDIS_URL" in line


def test_the_demo_keeps_out_of_a_real_folder(tmp_path):
    (tmp_path / "secrets.json").write_text("{}")

    assert "not made by the demo" in refusal("demo", f"--data={tmp_path}", f"--port={free_port()}")


def test_the_demo_does_not_start_while_a_stranger_has_its_subscribers_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        port = stranger.getsockname()[1]
        (tmp_path / "demo.json").write_text(json.dumps({"push_port": port}))

        assert f"Port {port} is in use" in refusal("demo", f"--data={tmp_path}", f"--port={free_port()}")


def test_an_unknown_role_gets_the_list_of_roles():
    assert "admin, public, payload" in refusal("serve", "admni")


def test_without_a_stack_there_is_no_token_and_status_says_so(tmp_path):
    assert "not running" in refusal("token", cwd=tmp_path)
    assert json.loads(run("status", "--json", cwd=tmp_path).stdout)["ready"] is False
    assert list(tmp_path.iterdir()) == []


def test_status_finds_the_demo_when_only_that_runs(stack, tmp_path):
    (tmp_path / ".data").mkdir()
    (tmp_path / ".data" / "demo").symlink_to(stack.data)

    assert f"is ready in {stack.data}" in run("status", cwd=tmp_path).stdout
