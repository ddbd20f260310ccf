"""The adaptive mode against even rotation, in simulated campaigns whose true values are known.

Each scenario runs for two weeks with three launches a day, under the default settings but with repeats
allowed. Creatives are chosen by the product's own `make_plan` and `choose`, from what it could know at the
time: clicks, and the conversions that have arrived. It is told neither the true rates nor the delays. The
loss is the expected profit given up against always showing the best creative on offer, and `ratio` is the
adaptive mode's loss over even rotation's in the scenario where that is highest. The profit-ranked mode is
shown for comparison.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import numpy as np

from core.campaigns.creatives import CreativeView
from core.rotation.bandit import Floats, fit_outlay
from core.rotation.delays import DELAY_HOURS, maturity
from core.rotation.planning import make_plan
from core.rotation.scoring import Figures, Tally
from core.rotation.selection import History, choose
from core.rotation.settings import RotationSettings, SelectionMode
from pushbooster.stack.errors import StackError

GOAL = 0.5

_LAUNCHES, _HOURS_APART = 42, 8
_SHOWN = 0.7
_SETTINGS = RotationSettings(repeats="any_time")
_MODES: dict[str, SelectionMode] = {
    "adaptive": "adaptive_profit_weighted",
    "ranked": "profit_ranked_rotation",
    "even": "round_robin",
}


@dataclass(frozen=True)
class Arm:
    ctr: float
    cvr: float
    payout: float
    # The median. Delays are log-normal, and one in twenty takes more than five times this.
    delay_hours: float = 6
    first_launch: int = 0


@dataclass(frozen=True)
class Scenario:
    arms: Sequence[Arm]
    recipients: int = 20_000
    cost_per_click: float = 0
    # The standard deviation of a payout's logarithm.
    payout_spread: float = 0


def _twenty() -> list[Arm]:
    random = np.random.default_rng(0)
    return [Arm(0.015 * random.lognormal(0, 0.4), 0.04 * random.lognormal(0, 0.4), 3) for _ in range(20)]


SCENARIOS = {
    "clear_winner": Scenario(
        [Arm(0.03, 0.05, 2), Arm(0.015, 0.04, 2), Arm(0.012, 0.03, 2), Arm(0.01, 0.05, 2)]
    ),
    "close_race": Scenario([Arm(0.02, cvr, 2) for cvr in (0.05, 0.044, 0.04, 0.036, 0.032)]),
    "clickbait": Scenario([Arm(0.06, 0.004, 3), Arm(0.012, 0.06, 3), Arm(0.02, 0.02, 3)]),
    "two_day_delays": Scenario([Arm(0.02, cvr, 4, delay_hours=48) for cvr in (0.06, 0.035, 0.03, 0.02)]),
    "best_is_slowest": Scenario([Arm(0.02, 0.06, 2, 24), Arm(0.02, 0.035, 2, 1), Arm(0.02, 0.02, 2, 1)]),
    "rare_large_payout": Scenario([Arm(0.02, 0.005, 40), Arm(0.02, 0.1, 1), Arm(0.02, 0.06, 1)]),
    "uneven_payouts": Scenario([Arm(0.02, cvr, 3) for cvr in (0.05, 0.03, 0.025, 0.02)], payout_spread=1.2),
    "paid_per_click": Scenario(
        [Arm(0.06, 0.02, 3), Arm(0.015, 0.06, 3), Arm(0.03, 0.025, 3)], cost_per_click=0.05
    ),
    "late_newcomer": Scenario(
        [Arm(0.02, 0.04, 2), Arm(0.015, 0.03, 2), Arm(0.01, 0.04, 2), Arm(0.025, 0.06, 2, first_launch=18)]
    ),
    "twenty_creatives": Scenario(_twenty()),
    "small_audience": Scenario(
        [Arm(0.03, 0.05, 2), Arm(0.02, 0.035, 2), Arm(0.015, 0.03, 2)], recipients=2000
    ),
}


def run(seeds: int, scenarios: dict[str, Scenario] = SCENARIOS) -> dict[str, Any]:
    results = {}
    for name, scenario in scenarios.items():
        # Even rotation's loss does not depend on luck.
        runs = {key: 1 if key == "even" else seeds for key in _MODES}
        losses = {
            key: [Run(scenario, mode, seed).loss() for seed in range(runs[key])]
            for key, mode in _MODES.items()
        }
        means = {key: float(np.mean(own)) for key, own in losses.items()}
        results[name] = {f"{key}_loss": round(mean, 2) for key, mean in means.items()} | {
            "ratio": round(means["adaptive"] / means["even"], 3),
            "worst_seed_ratio": round(max(losses["adaptive"]) / means["even"], 3),
        }
    worst = max(results, key=lambda name: results[name]["ratio"])
    if results[worst]["ratio"] > GOAL:
        raise StackError(
            f"In {worst} the adaptive mode lost {results[worst]['ratio']} of what even rotation did."
        )
    return {
        "seeds": seeds,
        "scenario": worst,
        "loss": results[worst]["adaptive_loss"],
        "baseline": {"loss": results[worst]["even_loss"]},
        "ratio": results[worst]["ratio"],
        "scenarios": results,
    }


class Run:
    def __init__(self, scenario: Scenario, mode: SelectionMode, seed: int) -> None:
        self._scenario, self._mode, self._seed = scenario, mode, seed
        self._random = np.random.default_rng(seed)
        # So that no place in the list is the winner's.
        self._arms = [scenario.arms[at] for at in self._random.permutation(len(scenario.arms))]
        fields: dict[str, Any] = {"weight": 1, "priority": 0, "created_at": datetime(2030, 1, 1, tzinfo=UTC)}
        self._creatives = [
            CreativeView.model_construct(id=UUID(int=at), **fields) for at in range(len(self._arms))
        ]
        self._sent, self._impressions, self._clicks = np.zeros((3, _LAUNCHES, len(self._arms)))
        # A row for each: its arm, the hour of its click, its delay and its payout.
        self._conversions = np.zeros((0, 4))

    def loss(self) -> float:
        values = np.array(
            [it.ctr * (it.cvr * it.payout - self._scenario.cost_per_click) for it in self._arms]
        )
        rows, loss = np.arange(self._scenario.recipients), 0.0
        for launch in range(_LAUNCHES):
            live = [at for at, arm in enumerate(self._arms) if arm.first_launch <= launch]
            number, shape = self._seed * _LAUNCHES + launch, (len(rows), len(live))
            plan = make_plan(
                self._mode, _SETTINGS, [self._creatives[at] for at in live], self._known(launch), number
            )
            chosen = choose(plan, number, rows, np.ones(shape, bool), History.blank(*shape)).columns
            self._sent[launch, live] = np.bincount(chosen, minlength=len(live))
            loss += _SHOWN * float(self._sent[launch] @ (values[live].max() - values))
            self._play(launch)
        return loss

    def _play(self, launch: int) -> None:
        random, spread = self._random, self._scenario.payout_spread
        for at, arm in enumerate(self._arms):
            shown = self._impressions[launch, at] = random.binomial(int(self._sent[launch, at]), _SHOWN)
            clicks = self._clicks[launch, at] = random.binomial(shown, arm.ctr)
            count = random.binomial(clicks, arm.cvr)
            delays = arm.delay_hours * random.lognormal(0, 1, count)
            payouts = arm.payout * random.lognormal(-(spread**2) / 2, spread, count)
            new = np.column_stack(
                [np.full(count, at), np.full(count, launch * _HOURS_APART), delays, payouts]
            )
            self._conversions = np.concatenate([self._conversions, new])

    def _known(self, launch: int) -> Figures:
        """What `core.rotation.figures` would read from the stores."""
        now = launch * _HOURS_APART
        arm, _, delay, payout = self._conversions[self._conversions[:, 1] + self._conversions[:, 2] <= now].T

        def by_arm(values: Floats) -> Floats:
            return np.bincount(arm.astype(int), values, len(self._arms)).astype(float)

        conversions, revenue = by_arm(np.ones_like(payout)), by_arm(payout)
        delays = np.bincount(np.searchsorted(DELAY_HOURS[:-1], delay), minlength=len(DELAY_HOURS)).astype(
            float
        )
        matured = maturity(now - np.arange(_LAUNCHES, dtype=float) * _HOURS_APART, delays) @ self._clicks
        sent, impressions, clicks = (it.sum(axis=0) for it in (self._sent, self._impressions, self._clicks))
        columns = np.column_stack(
            [sent, 0 * sent, impressions, clicks, matured, conversions, revenue]
        ).tolist()
        tallies = {
            str(it.id): Tally(*own) for it, own in zip(self._creatives, columns, strict=True) if own[0]
        }
        paid = conversions > 0
        own_dispersions = by_arm(payout**2)[paid] * conversions[paid] / revenue[paid] ** 2
        dispersion = float(np.average(own_dispersions, weights=conversions[paid])) if paid.any() else 1
        outlay = fit_outlay(clicks * self._scenario.cost_per_click, revenue, clicks, impressions)
        return Figures(tallies, outlay, dispersion)
