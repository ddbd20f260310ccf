"""The demo's publishers, sources, campaigns and creatives, with what makes each do well or badly."""

from collections.abc import Mapping
from dataclasses import dataclass

EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class SampleSource:
    key: str
    name: str
    publisher: str
    channel: str
    # Subscribers gained over the whole history.
    joins: int
    countries: Mapping[str, int]
    mobile_share: float
    # Each subid, commonest first, with how readily its subscribers click. 1 is average.
    subids: Mapping[str, float]
    # The chance that a subscriber leaves between two pushes.
    churn: float

    @property
    def host(self) -> str:
        return f"{self.key}.example"


@dataclass(frozen=True)
class SampleCreative:
    title: str
    body: str
    # Clicks per impression among average subscribers.
    appeal: float
    weight: int = 1
    button: str | None = None


@dataclass(frozen=True)
class SampleCampaign:
    key: str
    name: str
    description: str
    creatives: tuple[SampleCreative, ...]
    status: str = "active"
    sources: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    devices: tuple[str, ...] = ()
    # It launches at this UTC hour on these weekdays, between its first and last day, counted back from today.
    hour: int = 0
    weekdays: tuple[int, ...] = ()
    first_day: int = 30
    last_day: int = 0


# fmt: off
SOURCES = (
    SampleSource("tagesblick", "Tagesblick", "Northlight Media", "news", 4200,
                 {"DE": 80, "AT": 12, "PL": 8}, 0.62, {"homepage": 1.3, "article": 1.0, "amp": 0.6}, 0.003),
    SampleSource("daily-ledger", "Daily Ledger", "Northlight Media", "finance", 2600,
                 {"US": 55, "GB": 30, "IN": 15}, 0.45, {"markets": 1.6, "calculator": 1.1}, 0.002),
    SampleSource("matchday", "Matchday Live", "Touchline Sports", "sport", 4800,
                 {"BR": 40, "GB": 25, "ES": 20, "FR": 15}, 0.85, {"scores": 1.4, "transfers": 0.9}, 0.005),
    SampleSource("pantry-notes", "Pantry Notes", "Hearth & Home", "lifestyle", 2400,
                 {"US": 50, "GB": 20, "FR": 20, "DE": 10}, 0.7, {"recipes": 1.1, "planner": 0.8}, 0.002),
    SampleSource("clip-vault", "Clip Vault", "Quickstream Traffic", "video", 6000,
                 {"IN": 45, "ID": 30, "BR": 20, "US": 5}, 0.93,
                 {"zone-4417": 0.45, "zone-2280": 0.9, "zone-9051": 0.05, "zone-1306": 0.3}, 0.022),
    # It has no history: the demo's first launch goes to the browsers that subscribe here.
    SampleSource("morning-brief", "Morning Brief", "Northlight Media", "news", 0,
                 {"US": 40, "GB": 25, "DE": 20, "IN": 15}, 0.65, {"homepage": 1.2, "article": 0.9}, 0.01),
)

CAMPAIGNS = (
    SampleCampaign(
        "headlines", "Evening headlines", "The day's top story, to every site with a history.",
        (
            SampleCreative("Five stories you missed today", "A two-minute catch-up.", 0.021, 2, "Read now"),
            SampleCreative("Tonight's top story", "What happened, and why it matters.", 0.014, 2),
            SampleCreative("Your daily digest is ready", "Open it for today's news.", 0.006),
        ),
        sources=("tagesblick", "daily-ledger", "matchday", "pantry-notes", "clip-vault"),
        hour=17, weekdays=EVERY_DAY,
    ),
    SampleCampaign(
        "travel", "City breaks, Europe", "Flight and hotel packages. The best performer.",
        (
            SampleCreative("Lisbon from €89 return ✈️", "Fares hold until midnight.", 0.052, 3, "See dates"),
            SampleCreative("Three nights in Rome", "Flight and hotel from €199.", 0.034, 2),
            SampleCreative("Plan your next trip", "Browse this week's offers.", 0.011),
        ),
        sources=("tagesblick", "daily-ledger", "matchday", "pantry-notes"),
        countries=("DE", "AT", "PL", "GB", "FR", "ES"), hour=8, weekdays=(0, 1, 2, 3, 4),
    ),
    SampleCampaign(
        "savings", "Savings accounts, US and UK", "Leads for a rate comparison.",
        (
            SampleCreative("Is your bank paying under 4%?", "Compare 30 accounts.", 0.031, 2, "Compare"),
            SampleCreative("This week's best savings rates", "Updated this morning.", 0.019),
        ),
        sources=("daily-ledger", "pantry-notes"), countries=("US", "GB"), hour=14, weekdays=(0, 2, 4),
    ),
    SampleCampaign(
        "streaming", "Match pass, weekends", "Streaming trials before kick-off.",
        (
            SampleCreative("Kick-off in an hour ⚽", "Watch it live. First week free.", 0.044, 2, "Watch"),
            SampleCreative("Every match, one pass", "Stream on any screen.", 0.017),
        ),
        sources=("matchday",), hour=13, weekdays=(5, 6),
    ),
    SampleCampaign(
        "puzzle", "Puzzle game installs", "Mobile only. It started well and is wearing out.",
        (
            SampleCreative("Can you clear level 12?", "A new puzzle every day.", 0.018, 1, "Play"),
            SampleCreative("A puzzle for your commute", "Works offline.", 0.012),
        ),
        sources=("clip-vault", "matchday"), devices=("mobile", "tablet"),
        hour=11, weekdays=(0, 1, 3, 5), first_day=19,
    ),
    SampleCampaign(
        "vpn", "VPN annual plan", "Paused: too few clicks for the subscribers it cost.",
        (
            SampleCreative("Two years of VPN for the price of one", "For up to ten devices.", 0.004),
            SampleCreative("Browse privately", "Try it for 30 days.", 0.003),
        ),
        status="paused", sources=("clip-vault", "tagesblick"), hour=20, weekdays=(1, 3, 6), last_day=9,
    ),
    SampleCampaign(
        "cookware", "Cookware sale", "A draft, ready for you to activate and launch.",
        (SampleCreative("Cast iron, 30% off", "While stocks last.", 0.027, 1, "Shop"),),
        status="draft", sources=("pantry-notes",),
    ),
    SampleCampaign(
        "welcome", "Morning Brief welcome", "The demo's first launch, to simulated browsers.",
        (
            SampleCreative("Welcome to Morning Brief ☕", "Start with our most-read story.", 0.06, 2, "Read"),
            SampleCreative("Choose your topics", "Get only the news you want.", 0.03),
        ),
        sources=("morning-brief",),
    ),
)

SEQUENCE_CREATIVES = {
    "hello": SampleCreative("Welcome aboard", "Your first month of the digital edition is free.", 0.11),
    "day-1": SampleCreative("What readers opened most this week", "Seven stories worth your time.", 0.055),
    "day-3": SampleCreative("Your free month is still waiting", "It takes a minute to claim.", 0.034),
    "win-back": SampleCreative("A lot has happened this week", "Catch up in three minutes.", 0.016),
}
BEST_TIME_CREATIVE = SampleCreative("Tonight's dinner, in 25 minutes", "The box brings all you need.", 0.05)
# fmt: on

SOURCE_BY_KEY = {source.key: source for source in SOURCES}
FIRST_LAUNCH_SOURCE, FIRST_LAUNCH_CAMPAIGN = "morning-brief", "welcome"

# An address, its role and its status.
USERS = (
    ("buyer@example.com", "manager", "active"),
    ("accounts@example.com", "finance", "active"),
    ("newcomer@example.com", "viewer", "pending"),
)
