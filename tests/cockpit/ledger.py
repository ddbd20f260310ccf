"""A week of March with two sources, small enough to work out by hand. All days are those of UTC.

    source  date  subid  subscribers  spend   revenue, by the date on which it came
    good     4    a1     3 in DE       3.00   2.00 on the 4th, 4.10 on the 5th (from a click on the 4th),
                                              10.00 on the 9th
    good     4    a2     1 in US       5.00   left on the 7th
    good     9    a1     2 in DE       2.50   6.00 on the 10th
    good    10    a1     1 in DE       1.25
    poor     8                         1.00   nobody subscribed and nothing was sent
    poor     9    b1     2 in IN       8.00   1.50 on the 10th; the spend names no subid

The good source's publisher earns a tenth of its revenue. Each source has a campaign with one creative.
"""

from datetime import datetime
from uuid import uuid4

from msgspec.structs import replace

from models.messages import SubscriberEvent
from tests.reports.world import World


class Ledger:
    @classmethod
    async def create(cls, stores, good, poor, year=None):
        ledger = cls()
        ledger.good, ledger.poor = World(stores, good), World(stores, poor)
        # The cockpit sums up the whole system, so the ledger needs a year in which nothing else happened.
        months = (await good.get("/reports", group_by="month", metrics="subscribed,sent,cost,revenue"))[
            "rows"
        ]
        ledger.year = year or min(set(range(2005, 2020)) - {int(row["month"][:4]) for row in months})
        ledger.winner = await good.campaign(status="active", caps={"daily": 1001, "countries": {"DE": 7}})
        ledger.loser = await poor.campaign({"title": "Dud"}, status="active")
        await ledger._fill()
        return ledger

    def day(self, number):
        return f"{self.year}-03-{number:02}"

    def at(self, number, time="08:00"):
        return f"{self.day(number)}T{time}Z"

    def join(self, world, count, day, time="08:00", **traits):
        """Returns the profile that the subscribers share."""
        since = int(datetime.fromisoformat(self.at(day, time)).timestamp())
        person = replace(world.person(**traits), subscribed_at=since)
        for _ in range(count):
            world.join(self.at(day, time), person)
        return person

    def change(self, world, day, person, kind):
        at = self.at(day)
        world._add(
            "subscriber_events", at, SubscriberEvent(str(uuid4()), kind, datetime.fromisoformat(at), person)
        )

    async def _fill(self):
        good, poor = self.good, self.poor
        [sale], [dud] = self.winner["creatives"], self.loser["creatives"]
        self.first = self.join(good, 3, 4, subid="a1")
        self.leaver = self.join(good, 1, 4, subid="a2", country="US", device="desktop")
        self.second = self.join(good, 2, 9, subid="a1")
        self.join(good, 1, 10, subid="a1")
        indian = self.join(poor, 2, 9, subid="b1", country="IN")
        for day in (4, 9, 10):
            good.send(self.at(day), self.first, sale)
            good.track(self.at(day), self.first, sale, "click")
        poor.send(self.at(9), indian, dud)
        self.change(good, 7, self.leaver, "unsubscribed")
        good.convert(self.at(4, "09:00"), self.first, sale, "2.00")
        good.convert(self.at(5), self.first, sale, "4.10", clicked_at=self.at(4))
        self.large = good.convert(self.at(9), self.first, sale, "10.00")
        good.convert(self.at(10), self.second, sale, "6.00")
        good.convert(self.at(10), self.second, sale, "50.00", "pending")
        good.convert(self.at(10), self.second, sale, "70.00", "rejected")
        poor.convert(self.at(10), indian, dud, "1.50")

        spend = ((4, "a1", "3.00"), (4, "a2", "5.00"), (9, "a1", "2.50"), (10, "a1", "1.25"))
        await good.spend(
            "UTC", *({"day": self.day(n), "subid": subid, "amount": amount} for n, subid, amount in spend)
        )
        await poor.spend(
            "UTC", {"day": self.day(8), "amount": "1.00"}, {"day": self.day(9), "amount": "8.00"}
        )
        await good.pay("revenue_share", "10", self.day(1))
        await good.store()
        await poor.settle()
