"""Gathering a rule's figures as of some moment, and judging its subjects by them."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

import structlog
from sqlmodel.ext.asyncio.session import AsyncSession

from core.autopilot import health
from core.autopilot.cost_gaps import cost_gaps
from core.autopilot.deciding import Key, Reading, Subject, Verdict, judge
from core.autopilot.definition import Definition, Measurement
from core.autopilot.measures import MEASURES, Family
from core.autopilot.subjects import Roster
from core.autopilot.tables import Table, cohort_table, report_table
from core.autopilot.windows import Span, length_of, span_of
from core.errors import TooLarge
from core.stores import Stores
from core.stores.outages import is_outage
from core.system.settings import read_settings

log = structlog.get_logger(__name__)

_QUERY_SECONDS = 30
_FROM_EVENTS: tuple[Family, ...] = ("report", "cohort")


class _Question(NamedTuple):
    family: Family
    window: str
    day: int | None


class Evidence:
    def __init__(self, rule: Definition) -> None:
        self._rule = rule
        self.answers: dict[_Question, tuple[Span, Table, dict[Key, str]]] = {}

    @property
    def seen(self) -> set[Key]:
        return {key for _, table, _ in self.answers.values() for key in table.rows}

    @property
    def missing(self) -> list[str]:
        """What is missing for every subject alike."""
        return [table.missing for _, table, _ in self.answers.values() if table.missing]

    def verdicts(self, subjects: Iterable[Subject]) -> list[tuple[Subject, Verdict]]:
        return [(it, judge(self._rule, partial(self._read, it.key))) for it in subjects]

    def _read(self, key: Key, measurement: Measurement) -> Reading:
        span, table, gaps = self.answers[_question_of(measurement)]
        measure = MEASURES[measurement.metric]
        nothing = None if measure.blank_when_empty else Decimal(0)
        value = table.rows[key][measurement.metric] if key in table.rows else nothing
        missing = table.missing or (gaps.get(Key(key.id), "") if measure.needs_costs else "")
        return Reading(value, missing) if measure.momentary else Reading(value, missing, span.start, span.end)


class Evaluator:
    """Remembers each window's figures, which a backtest asks for again and again."""

    def __init__(self, stores: Stores, session: AsyncSession, rule: Definition, zone: ZoneInfo) -> None:
        self._stores, self._session, self._rule, self._zone = stores, session, rule, zone
        self._metrics: defaultdict[_Question, set[str]] = defaultdict(set)
        for measurement in rule.measurements:
            self._metrics[_question_of(measurement)].add(measurement.metric)
        self._last = Evidence(rule)

    @classmethod
    async def of(cls, stores: Stores, session: AsyncSession, rule: Definition) -> "Evaluator":
        return cls(stores, session, rule, ZoneInfo((await read_settings(session)).default_timezone))

    def midnight_before(self, at: datetime) -> datetime:
        return span_of("today", at, self._zone).start

    async def gather(self, at: datetime, *, stale: str = "", past: bool = False) -> Evidence:
        """With `stale`, the reports are not to be trusted, for that reason."""
        evidence = Evidence(self._rule)
        for question, metrics in self._metrics.items():
            span = span_of(question.window, at, self._zone, question.day)
            answer = self._last.answers.get(question)
            if stale and question.family in _FROM_EVENTS:
                answer = span, Table(missing=stale), {}
            elif not answer or answer[0].end.timestamp() != span.end.timestamp():
                answer = span, *await self._answer(question, span, metrics, past)
            evidence.answers[question] = answer
        self._last = evidence
        return evidence

    async def _answer(
        self, question: _Question, span: Span, metrics: Collection[str], past: bool
    ) -> tuple[Table, dict[Key, str]]:
        try:
            async with asyncio.timeout(_QUERY_SECONDS):
                table = await self._table(question, span, metrics, past)
                if any(MEASURES[name].needs_costs for name in metrics):
                    return table, await cost_gaps(self._stores, self._session, self._rule, span)
                return table, {}
        except TooLarge as error:
            return Table(missing=error.message), {}
        except Exception as error:
            if past or not is_outage(error):
                raise
            log.warning("rule_figures_unavailable", error=repr(error))
            store = "The broker" if question.family == "lag" else "A store"
            return Table(missing=f"{store} is not answering."), {}

    async def _table(self, question: _Question, span: Span, metrics: Collection[str], past: bool) -> Table:
        stores, session = self._stores, self._session
        match question.family:
            case "report":
                return await report_table(stores, session, self._rule, span, metrics)
            case "cohort":
                return await cohort_table(stores, session, self._rule, span, question.day or 0, metrics)
            case "lag":
                return await (health.lag_before if past else health.lag_now)(stores, span.end)
            case "inserts":
                return await health.insert_latency(stores, span.end, length_of(question.window))
            case "syncs":
                return await health.failed_syncs(session, span.end)


def reads_events(rule: Definition) -> bool:
    return any(MEASURES[it.metric].family in _FROM_EVENTS for it in rule.measurements)


def judge_all(
    roster: Roster, evidence: Evidence, at: datetime, also: Collection[Key] = ()
) -> list[tuple[Subject, Verdict]]:
    """`also` are judged even if they have no figures any more, so that their alerts can clear."""
    return evidence.verdicts(roster.subjects(evidence.seen | set(also), at))


def _question_of(measurement: Measurement) -> _Question:
    return _Question(MEASURES[measurement.metric].family, measurement.window, measurement.day)
