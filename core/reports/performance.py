"""A resource's list with each row's metrics, so that it can be sorted, totalled and exported by them."""

from collections.abc import AsyncIterator, Sequence
from functools import cached_property
from typing import Any, Literal, get_args
from uuid import UUID

from pydantic import Field, create_model
from sqlmodel.ext.asyncio.session import AsyncSession

from core.currencies.amounts import with_plain_amounts
from core.errors import TooLarge
from core.reports.query import Period, ReportQuery
from core.reports.running import run_report
from core.reports.vocabulary import NO_ACTIVITY, Dimension, Metrics
from core.resources.csv_export import Batch
from core.resources.listing import Listing, Page, Paging
from core.stores import Stores
from core.stores.outages import is_outage

# The ids go to ClickHouse as one parameter, which its server limits to 128 KiB.
MAX_RANKED_ROWS = 3000
_EXPORT_BATCH_ROWS = 500

_NO_ACTIVITY = Metrics.model_validate(NO_ACTIVITY)

ById = dict[UUID, Metrics]


class Performance:
    def __init__(self, listing: Listing[Any], dimension: Dimension) -> None:
        self.listing = listing
        self.columns = (*listing.columns, *Metrics.model_fields)
        self._dimension = dimension
        self._name = f"{listing.model.__name__}Performance"

    @cached_property
    def selection(self) -> type[Any]:
        own = self.listing.sorted_filters.model_fields["sort"]
        by_metric = (sign + name for name in Metrics.model_fields for sign in ("", "-"))
        orders: Any = Literal.__getitem__((*get_args(own.annotation), *by_metric))
        sort = Field(own.default, description="A field or a metric, with `-` in front for descending order.")
        bases = (self.listing.filters, Period)
        return create_model(f"{self._name}Selection", __base__=bases, sort=(orders, sort))

    @cached_property
    def query(self) -> type[Any]:
        return create_model(f"{self._name}Query", __base__=(Paging, self.selection))

    @cached_property
    def page_model(self) -> type[Any]:
        metrics: Any = (Metrics | None, Field(description="Null while ClickHouse is away."))
        row = create_model(self._name, __base__=self.listing.view, metrics=metrics)
        page: Any = Page.__class_getitem__(row)
        totals: Any = (Metrics | None, Field(description=f"Of all matches, if at most {MAX_RANKED_ROWS}."))
        return create_model(f"{self._name}Page", __base__=page, totals=totals)

    async def page(self, stores: Stores, session: AsyncSession, query: Any) -> dict[str, Any]:
        ids = await self._matching(session, query)
        window = slice(query.offset, query.offset + query.limit)
        whole = len(ids) <= MAX_RANKED_ROWS
        try:
            metrics, totals = await self._measure(stores, session, query, ids if whole else ids[window])
            ids = _ranked(ids, metrics, query.sort)
        except Exception as error:
            # Campaigns must stay within reach, to be paused, while reports are not.
            if not is_outage(error):
                raise
            metrics, totals = {}, None
        items = [{**row, "metrics": metrics.get(row["id"])} for row in await self._rows(session, ids[window])]
        paging = {"total": len(ids), "limit": query.limit, "offset": query.offset}
        return {"items": items, "totals": totals if whole else None, **paging}

    async def batches(self, stores: Stores, selection: Any) -> AsyncIterator[Batch]:
        async with stores.session() as session:
            ids = await self._matching(session, selection)
            for start in range(0, len(ids), MAX_RANKED_ROWS):
                part = ids[start : start + MAX_RANKED_ROWS]
                metrics, _ = await self._measure(stores, session, selection, part)
                part = _ranked(part, metrics, selection.sort)
                for first in range(0, len(part), _EXPORT_BATCH_ROWS):
                    rows = await self._rows(session, part[first : first + _EXPORT_BATCH_ROWS])
                    yield [row | with_plain_amounts(metrics[row["id"]].model_dump()) for row in rows]

    async def _matching(self, session: AsyncSession, selection: Any) -> Sequence[UUID]:
        by_metric = selection.sort.removeprefix("-") in Metrics.model_fields
        ids = await self.listing.ids(
            session, selection.model_copy(update={"sort": "-created_at"}) if by_metric else selection
        )
        if by_metric and len(ids) > MAX_RANKED_ROWS:
            raise TooLarge(f"{len(ids)} rows match, and a metric can sort {MAX_RANKED_ROWS}. Add a filter.")
        return ids

    async def _measure(
        self, stores: Stores, session: AsyncSession, period: Period, ids: Sequence[UUID]
    ) -> tuple[ById, Metrics]:
        if not ids:
            return {}, _NO_ACTIVITY
        key = f"{self._dimension}_id"
        given = {name: getattr(period, name) for name in Period.model_fields}
        # Set past validation, which keeps a caller's own filters much shorter.
        query = ReportQuery(group_by=[self._dimension], limit=len(ids)).model_copy(update={**given, key: ids})
        report = await run_report(stores, session, query)
        counted = set(Metrics.model_fields)
        active = {getattr(row, key): Metrics(**row.model_dump(include=counted)) for row in report.rows}
        return dict.fromkeys(ids, _NO_ACTIVITY) | active, report.totals

    async def _rows(self, session: AsyncSession, ids: Sequence[UUID]) -> list[dict[str, Any]]:
        query = self.listing.query.model_construct(id=list(ids), limit=len(ids))
        found = {view.id: view.model_dump() for view in (await self.listing.page(session, query)).items}
        return [found[id] for id in ids if id in found]


def _ranked(ids: Sequence[UUID], metrics: ById, sort: str) -> Sequence[UUID]:
    """A ratio that has no value comes last in either direction."""
    name = sort.removeprefix("-")
    if name not in Metrics.model_fields:
        return ids
    sign = -1 if sort.startswith("-") else 1
    amounts = {id: getattr(metrics[id], name) for id in ids}
    return sorted(ids, key=lambda id: (amounts[id] is None, sign * (amounts[id] or 0)))
