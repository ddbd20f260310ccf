"""Asking a DSP once about a made-up subscriber. Nothing is won, counted or called back."""

import time
from decimal import Decimal
from uuid import UUID, uuid4

from pydantic import Field, IPvAnyAddress

from core.audiences.filters import Country, Language
from core.audit.recording import record_audit
from core.creatives.compliance import load_rules
from core.currencies.amounts import Money
from core.currencies.rates import NoRate, load_rates
from core.dsp.asking import ask, request_for
from core.dsp.bids import Bid, Opportunity
from core.dsp.choosing import Outcome, Verdict, judge, terms_for
from core.dsp.configs import DSP_CONFIGS
from core.dsp.listings import macro_values
from core.dsp.market import bidder_of
from core.errors import Conflict
from core.partners.documents import masked, shortened
from core.resources.context import Context
from core.resources.fields import Input, Text, View
from core.security.guarded_client import GuardedClient
from core.subscribers.devices import describe_device
from models.dsp import DspConfig
from models.messages import Profile

_ANSWER_CHARACTERS = 5000
_ANDROID = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36"
)


class DspTrialRequest(Input):
    ip: IPvAnyAddress = Field(
        "203.0.113.7", validate_default=True, description="Most DSPs bid only on a real one."
    )
    country: Country = "US"
    language: Language = "en"
    user_agent: Text = _ANDROID


class TrialBid(View):
    outcome: Outcome = Field(description="`won` if it would enter an auction.")
    problem: str
    price: Money
    expected_cpm: Money = Field(description="In the reporting currency, at the assumed click rate.")
    title: str
    body: str
    url: str
    icon: str
    image: str


class DspTrial(View):
    problem: str
    milliseconds: int
    request: str
    answer: str
    bids: list[TrialBid]


async def try_dsp(context: Context, id: UUID, visitor: DspTrialRequest) -> DspTrial:
    session = context.session
    if (config := await session.get(DspConfig, id)) is None:
        raise DSP_CONFIGS.not_found(id)
    try:
        bidder = bidder_of(context.settings, config, await load_rates(session, [config.currency]))
    except NoRate as error:
        raise Conflict(f"{error} Until there is one, this DSP is not asked.") from None
    rules, terms = await load_rules(session, None), terms_for(bidder, Decimal(0), 0, 0)
    record_audit(context, "test", "dsp_config", id, config.name)
    chance = _opportunity(visitor, terms.floor)
    answer = await ask(GuardedClient(context.settings), bidder, chance)
    request = request_for(bidder, chance)
    url = bidder.endpoint.address("SECRET", macro_values(chance))

    def shown(bid: Bid, verdict: Verdict) -> dict[str, str]:
        offer = bid.offer
        return {
            **{name: getattr(offer, name) for name in ("title", "body", "icon", "image")},
            "outcome": "won" if verdict.bid else verdict.outcome,
            "problem": verdict.problem,
            "price": str(bid.price),
            "expected_cpm": f"{bid.price * terms.worth:.4f}",
            "url": offer.sale.url,
        }

    trial = {
        "problem": answer.problem,
        "milliseconds": answer.milliseconds,
        "request": f"{request.method} {url}\n\n{(request.body or b'').decode()}".strip(),
        # JSON may write a slash in the secret with a backslash before it.
        "answer": answer.body.decode(errors="replace").replace("\\/", "/"),
        "bids": [shown(bid, judge(bid, terms, rules)) for bid in answer.bids],
    }
    safe = DspTrial.model_validate(masked(trial, [bidder.secret]))
    return safe.model_copy(update={"answer": shortened(safe.answer, _ANSWER_CHARACTERS)})


def _opportunity(visitor: DspTrialRequest, floor: Decimal) -> Opportunity:
    known = {
        **describe_device(visitor.user_agent)._asdict(),
        "source_id": "test",
        "publisher_id": "test",
        "country": visitor.country,
        "language": visitor.language,
        "subscribed_at": int(time.time()) - 86_400,
    }
    profile = Profile(*(known.get(name, "") for name in Profile.__struct_fields__))
    return Opportunity(
        uuid4().hex,
        str(visitor.ip),
        visitor.user_agent,
        uuid4().hex,
        profile,
        1,
        "example.com",
        floor,
        is_test=True,
    )
