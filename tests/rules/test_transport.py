"""libcurl against an HTTP/2 server that misbehaves on cue."""

import asyncio
import ssl
from collections import Counter

import h2.config
import h2.connection
import h2.errors
import h2.events
import pytest
import trustme

from workers.sender.transport import Answer, Options, Transport


class Server:
    """`treat(connection, stream_id)` answers a request. Unless it returns False, the push counts."""

    def __init__(self):
        self.accepted = Counter()
        self.connections = []
        self.treat = Connection.answer


class Connection(asyncio.Protocol):
    def __init__(self, server):
        self.server, self.paths, self.requests, self.going_away = server, {}, 0, False
        self.h2 = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))

    def connection_made(self, transport):
        self.transport = transport
        self.server.connections.append(self)
        self.h2.initiate_connection()
        transport.write(self.h2.data_to_send())

    def data_received(self, data):
        for event in [] if self.going_away else self.h2.receive_data(data):
            if self.going_away or self.transport.is_closing():
                break
            if isinstance(event, h2.events.RequestReceived):
                self.paths[event.stream_id] = dict(event.headers)[b":path"].decode()
            elif isinstance(event, h2.events.DataReceived):
                self.h2.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            elif isinstance(event, h2.events.StreamEnded):
                self.requests += 1
                path = self.paths.pop(event.stream_id)
                self.server.accepted[path] += self.server.treat(self, event.stream_id) is not False
        self.transport.write(self.h2.data_to_send())

    def answer(self, stream_id, status=201, *headers):
        self.h2.send_headers(stream_id, [(":status", str(status)), *headers], end_stream=True)


@pytest.fixture
async def server(tmp_path):
    server, authority = Server(), trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.set_alpn_protocols(["h2"])
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    listener = await asyncio.get_running_loop().create_server(
        lambda: Connection(server), "127.0.0.1", 0, ssl=context
    )
    server.origin = f"https://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    server.options = Options(str(tmp_path / "ca.pem"), 10, private_addresses=True, reads_wns_status=True)
    yield server
    listener.close()


@pytest.fixture
async def post(server):
    """Posts to each path at once, on one transport for the whole test, and gives the answers in order."""
    transports = []

    async def post_all(*paths):
        if not transports:
            transports.append(Transport(server.options, lambda future, answer: future.set_result(answer)))
        futures = [asyncio.get_running_loop().create_future() for _ in paths]
        urls = [f"{server.origin}/{path}" for path in paths]
        transports[0].post([(future, url, [], b"push") for future, url in zip(futures, urls, strict=True)])
        return await asyncio.wait_for(asyncio.gather(*futures), 30)

    yield post_all
    transports[0].close()


async def test_pushes_on_a_connection_that_dies_unanswered_are_not_posted_again(server, post):
    await post("warm-up")
    first = server.connections[0]

    def die_after_twenty(connection, stream_id):
        if connection is not first:
            connection.answer(stream_id)
        elif connection.requests == 21:
            connection.transport.abort()

    server.treat = die_after_twenty
    assert await post(*range(20)) == [Answer(0, was_sent=True)] * 20
    assert set(server.accepted.values()) == {1}
    assert await post("afterwards") == [Answer(201)]


async def test_a_refused_stream_is_sent_again(server, post):
    def refuse_the_third(connection, stream_id):
        if connection is server.connections[0] and connection.requests == 3:
            connection.h2.reset_stream(stream_id, h2.errors.ErrorCodes.REFUSED_STREAM)
            return False
        return connection.answer(stream_id)

    server.treat = refuse_the_third
    assert await post(*range(10)) == [Answer(201)] * 10
    assert server.accepted == {f"/{number}": 1 for number in range(10)}


async def test_streams_past_a_goaway_are_sent_again(server, post):
    def go_away_after_five(connection, stream_id):
        connection.answer(stream_id)
        if connection is server.connections[0] and connection.requests == 5:
            connection.h2.close_connection(last_stream_id=stream_id)
            connection.going_away = True

    server.treat = go_away_after_five
    assert await post(*range(20)) == [Answer(201)] * 20
    assert server.accepted == {f"/{number}": 1 for number in range(20)}


async def test_connections_are_reused_but_retired_before_a_server_would_end_them(server, post):
    for batch in range(20):
        await post(*(f"{batch}-{number}" for number in range(100)))
    assert [connection.requests for connection in server.connections] == [900, 900, 200]


async def test_the_path_goes_out_byte_for_byte_and_the_answers_headers_are_read(server, post):
    server.treat = lambda connection, id: connection.answer(id, 429, ("retry-after", "7"))
    assert await post("a/../b/?token=x%2fy") == [Answer(429, retry_after=7)]
    assert list(server.accepted) == ["/a/../b/?token=x%2fy"]
    server.treat = lambda connection, id: connection.answer(id, 201, ("x-wns-status", "dropped"))
    assert await post("c") == [Answer(201, dropped=True)]


@pytest.mark.parametrize("untrusted", ["address", "certificate"])
async def test_nothing_is_sent_to_a_private_address_or_an_unknown_certificate(
    server, post, tmp_path, untrusted
):
    if untrusted == "address":
        server.options = server.options._replace(private_addresses=False)
    else:
        trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    assert await post("push") == [Answer(0, was_sent=False)]
    assert server.connections == []
