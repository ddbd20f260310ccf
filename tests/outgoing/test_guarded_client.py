"""Every address here is a server that the test itself runs."""

import gzip
import ssl
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
import trustme
from aiohttp import web

from core.security.guarded_client import GuardedClient, RequestFailed
from pushbooster.stack.harness import free_port
from tests.outgoing.receiver import DROP, HANG, Receiver, redirect


@pytest.fixture
async def server():
    async with Receiver(free_port(), "").serving() as serving:
        yield serving


async def get(url, *allowed_ports, seconds=10):
    settings = SimpleNamespace(
        allowed_private_addresses=[(ip_address("127.0.0.1"), it) for it in allowed_ports]
    )
    return await GuardedClient(settings).request("GET", url, seconds=seconds, max_bytes=100)


async def cause_of(request):
    with pytest.raises(RequestFailed) as raised:
        await request
    assert "secret" not in repr(raised.value)
    return raised.value.cause


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_a_private_address_is_refused_unless_it_is_allowed_with_its_port(server, off_limits, host):
    assert await cause_of(get(f"http://{host}:{off_limits.port}/?secret", server.port)) == "private_address"
    assert off_limits.heard == []
    assert (await get(f"http://localhost:{server.port}/", server.port)).status == 200


async def test_every_redirect_passes_the_guard(server, off_limits):
    server.script = [redirect("/second"), redirect(f"{off_limits.url}/?secret")]
    assert await cause_of(get(f"{server.url}/first", server.port)) == "private_address"
    assert (server.targets, off_limits.heard) == (["/first", "/second"], [])


async def test_three_redirects_are_followed_and_a_fourth_is_not(server):
    server.script = [redirect("/on")] * 3
    assert (await get(server.url, server.port)).status == 200
    server.script = [redirect("/on?secret")] * 4
    assert await cause_of(get(server.url, server.port)) == "bad_redirect"
    server.script = [redirect("mailto:secret")]
    assert await cause_of(get(server.url, server.port)) == "bad_redirect"


async def test_a_request_whose_connection_breaks_is_not_repeated(server):
    server.script = [DROP]
    assert await cause_of(get(f"{server.url}/?secret", server.port)) == "broken_answer"
    assert len(server.heard) == 1


async def test_an_answer_is_bounded_in_size_and_time(server):
    async def endless(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"x" * 65_536)

    async def compressed(_):
        return web.Response(body=gzip.compress(b"x" * 20_000_000, 1), headers={"Content-Encoding": "gzip"})

    server.script = [endless, compressed, HANG]
    for _ in range(2):
        reply = await get(server.url, server.port)
        assert (reply.body, reply.truncated) == (b"x" * 100, True)
    assert await cause_of(get(f"{server.url}/?secret", server.port, seconds=0.2)) == "timeout"


async def test_a_url_is_sent_as_written(server):
    await get(f"{server.url}/a/../%2F/é?b=%26%3D%2B+&c[]=%7Bx%7D", server.port)
    assert server.targets == ["/a/../%2F/%C3%A9?b=%26%3D%2B+&c[]=%7Bx%7D"]


async def test_a_certificate_that_nobody_vouches_for_is_refused():
    context, port = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), free_port()
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    runner = web.ServerRunner(web.Server(redirect("/")))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, ssl_context=context).start()
    try:
        assert await cause_of(get(f"https://127.0.0.1:{port}/?secret", port)) == "tls"
    finally:
        await runner.cleanup()
