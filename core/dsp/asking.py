"""One request to one DSP."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Literal

from core.dsp import listings, openrtb
from core.dsp.bids import Bid, BidRequest, Opportunity
from core.dsp.choosing import Bidder
from core.partners.documents import Unreadable
from core.security.guarded_client import GuardedClient, RequestFailed

_MAX_ANSWER_BYTES = 200_000


@dataclass
class Answer:
    bids: list[Bid] = field(default_factory=list)
    failure: Literal["timeout", "error"] | None = None
    problem: str = ""
    milliseconds: int = 0
    body: bytes = b""


def request_for(bidder: Bidder, chance: Opportunity) -> BidRequest:
    return (
        openrtb.bid_request(bidder.config, chance)
        if bidder.config.protocol == "openrtb"
        else BidRequest("GET")
    )


async def ask(client: GuardedClient, bidder: Bidder, chance: Opportunity) -> Answer:
    config, endpoint, request = bidder.config, bidder.endpoint, request_for(bidder, chance)
    url, signed = endpoint.sign(endpoint.address(bidder.secret, listings.macro_values(chance)), bidder.secret)
    answer, started, seconds = Answer(), time.monotonic(), config.endpoint_config["timeout_ms"] / 1000
    try:
        async with asyncio.timeout(seconds):
            reply = await client.request(
                request.method,
                url,
                seconds=seconds,
                max_bytes=_MAX_ANSWER_BYTES,
                headers={**request.headers, **signed},
                body=request.body,
                follow_redirects=False,
            )
        answer.body = reply.body
        if reply.status not in (200, 204):
            raise Unreadable(f"It answered HTTP {reply.status}.")
        if reply.truncated:
            raise Unreadable(f"It answered with more than {_MAX_ANSWER_BYTES:,} bytes.")
        if reply.body.strip():
            protocol = openrtb if config.protocol == "openrtb" else listings
            answer.bids = protocol.read_bids(config, bidder.pricing, chance, reply.body)
    except (TimeoutError, RequestFailed, Unreadable) as error:
        is_late = getattr(error, "cause", "") == "timeout" or isinstance(error, TimeoutError)
        answer.failure = "timeout" if is_late else "error"
        answer.problem = f"It did not answer within {seconds * 1000:.0f} ms." if is_late else str(error)
    answer.milliseconds = round((time.monotonic() - started) * 1000)
    return answer
