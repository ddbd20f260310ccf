"""Costs that are about to be stated, whether they came from a file or a form."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import MONEY_LIMIT
from core.currencies.rates import NoRate, RateTable
from core.system.settings import read_settings
from models.campaigns import Campaign
from models.sources import Source

# No clock is further ahead of UTC.
_EARLIEST_ZONE = timedelta(hours=14)


class Statement(NamedTuple):
    """What an import restates as a whole."""

    account: str
    source_id: UUID
    day: date


class CostRow(NamedTuple):
    account: str
    source_id: UUID
    day: date
    timezone: str
    subid: str
    country: str
    campaign_id: UUID | None
    currency: str
    amount: Decimal

    @property
    def statement(self) -> Statement:
        return Statement(self.account, self.source_id, self.day)

    @property
    def is_broken_down(self) -> bool:
        return bool(self.subid or self.country or self.campaign_id)


@dataclass
class Draft:
    """Rows and problems by line. Line 0 stands for the whole."""

    rows: dict[int, CostRow] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)


class Names:
    """Finds a record by any of its names, in any letter case."""

    def __init__(self, noun: str, records: Iterable[tuple[UUID, str, str]]) -> None:
        self._noun = noun
        self.by_id: dict[UUID, str] = {}
        self._by_name: defaultdict[str, list[UUID]] = defaultdict(list)
        self._by_key: dict[str, UUID] = {}
        for id, name, slug in records:
            self.by_id[id] = name
            self._by_name[folded(name)].append(id)
            self._by_key |= {str(id): id, id.hex: id, slug: id}

    def knows(self, text: str) -> bool:
        return folded(text) in self._by_name or folded(text) in self._by_key

    def find(self, text: str) -> UUID:
        named = self._by_name.get(folded(text), [])
        # The first of two sources called Blog has the slug `blog`. Only that very spelling means the slug.
        if id := self._by_key.get(text if named else folded(text)):
            return id
        if len(named) > 1:
            raise ValueError(f"{len(named)} {self._noun}s are called {text[:60]!r}. Use the id.")
        if not named:
            raise ValueError(f"There is no {self._noun} {text[:60]!r}.")
        return named[0]


@dataclass(frozen=True)
class Known:
    """What rows are read against."""

    sources: Names
    campaigns: Names
    currency: str
    timezone: str


async def load_known(session: AsyncSession) -> Known:
    settings = await read_settings(session)
    sources = await session.exec(select(col(Source.id), Source.name, Source.slug))
    campaigns = await session.exec(select(col(Campaign.id), Campaign.name))
    return Known(
        Names("source", sources),
        Names("campaign", ((id, name, str(id)) for id, name in campaigns)),
        settings.reporting_currency,
        settings.default_timezone,
    )


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def settle(draft: Draft, accounts: Iterable[str], exchange: RateTable, now: datetime) -> list[CostRow]:
    """The sound rows, with those that differ only in amount summed. The others go to `draft.problems`.

    An account takes the spelling that it already has, or another letter case would add to the old costs.
    """
    spellings = {folded(account): account for account in accounts}
    last_day = (now + _EARLIEST_ZONE).date()
    sums: dict[CostRow, Decimal] = {}
    for line, row in draft.rows.items():
        account = spellings.setdefault(folded(row.account), row.account)
        key = row._replace(account=account, amount=Decimal(0))
        total = sums.get(key, 0) + row.amount
        try:
            if row.amount < 0:
                raise ValueError("A cost cannot be negative. For a refund, state the day's lower cost.")
            if row.day > last_day:
                raise ValueError(f"{row.day} is in the future.")
            if total * max(exchange.rate(row.currency, row.day), Decimal(1)) >= MONEY_LIMIT - 1:
                raise ValueError("The amount is too large.")
            sums[key] = total
        except NoRate as error:
            draft.problems[line] = f"{error} Add one under Exchange rates."
        except ValueError as error:
            draft.problems[line] = str(error)
    return [key._replace(amount=amount) for key, amount in sums.items()]
