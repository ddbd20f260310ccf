"""Reading a table: search, filters, sorting, paging and export, the same for every resource."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar
from uuid import UUID

from pydantic import Field, create_model
from sqlalchemy import ColumnElement, Select, Table, and_, func, or_, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import NotFound
from core.resources.csv_export import Batch
from core.resources.fields import Input, Line, Timestamp, View, omittable
from core.stores import Stores
from models.tables import all_tables

ViewT = TypeVar("ViewT", bound=View)
Expression = ColumnElement[Any]

_EXPORT_BATCH_ROWS = 500


def any_of() -> Any:
    """A filter that may be repeated. It is named after its column, and any of its values matches."""
    return Field(default_factory=list, max_length=200)


class Filters(Input):
    q: Line = Field("", description="Words that must all appear in the searched fields, or an id.")
    id: list[UUID] = any_of()
    created_from: Timestamp = omittable("Inclusive.")
    created_to: Timestamp = omittable("Exclusive.")


class DatedFilters(Filters):
    """For a table with the column `day`."""

    first_day: date = omittable("Inclusive.")
    last_day: date = omittable("Inclusive.")


class Paging(Input):
    limit: int = Field(50, ge=1, le=500)
    offset: int = Field(0, ge=0, le=1_000_000_000)


class Page(View, Generic[ViewT]):
    items: list[ViewT]
    total: int
    limit: int
    offset: int


def table_of(model: type[SQLModel]) -> Table:
    return all_tables().tables[str(model.__tablename__)]


def name_of(model: type[SQLModel], foreign_key: Any) -> Expression:
    """The name of the row that `foreign_key` points to."""
    table = table_of(model)
    return select(table.c.name).where(table.c.id == foreign_key).correlate_except(table).scalar_subquery()


def count_of(model: type[SQLModel], *conditions: Any) -> Expression:
    table = table_of(model)
    counted = select(func.count()).select_from(table).where(*conditions)
    return counted.correlate_except(table).scalar_subquery()


class Listing(Generic[ViewT]):
    """Only the view's fields are ever selected, so a column that it leaves out cannot leak."""

    noun: str
    model: type[SQLModel]
    view: type[ViewT]
    filters: type[Filters] = Filters
    searched: Sequence[str] = ("name",)
    # Orders the rows that `sort` leaves tied.
    then_by: Sequence[str] = ()

    def computed(self) -> Mapping[str, Expression]:
        """The view's fields that are not columns of the table."""
        return {}

    def condition(self, name: str, value: Any) -> Expression:
        """What one filter means. Extend this for a filter that is not named after a field."""
        match name:
            case "q":
                return self._search(value)
            case "created_from":
                return self.table.c.created_at >= value  # type: ignore[no-any-return]
            case "created_to":
                return self.table.c.created_at < value  # type: ignore[no-any-return]
            case "first_day":
                return self.columns["day"] >= value  # type: ignore[no-any-return]
            case "last_day":
                return self.columns["day"] <= value  # type: ignore[no-any-return]
        return self.columns[name].in_(value if isinstance(value, list) else [value])

    @cached_property
    def table(self) -> Table:
        return table_of(self.model)

    @cached_property
    def columns(self) -> dict[str, Expression]:
        available = {**dict(self.table.c.items()), **self.computed()}
        return {name: available[name] for name in self.view.model_fields}

    @cached_property
    def sorted_filters(self) -> type[Filters]:
        names = [name for name, column in self.columns.items() if not isinstance(column.type, JSONB)]
        orders: Any = Literal.__getitem__(tuple(sign + name for name in names for sign in ("", "-")))
        sort = Field("-created_at", description="A field, with `-` in front for descending order.")
        return create_model(f"{self.model.__name__}Selection", __base__=self.filters, sort=(orders, sort))

    @cached_property
    def query(self) -> type[Any]:
        """The filters with `sort`, `limit` and `offset`: what `page` takes."""
        return create_model(f"{self.model.__name__}Query", __base__=(Paging, self.sorted_filters))

    async def get(self, session: AsyncSession, id: UUID) -> ViewT:
        found = await self._views(session, self._select().where(self.table.c.id == id))
        if not found:
            raise self.not_found(id)
        return found[0]

    async def page(self, session: AsyncSession, query: Any) -> Page[ViewT]:
        total = await session.scalar(select(func.count()).select_from(self.table).where(*self._where(query)))
        items = await self._views(session, self._matching(query).limit(query.limit).offset(query.offset))
        return Page(items=items, total=total or 0, limit=query.limit, offset=query.offset)

    async def ids(self, session: AsyncSession, query: Any) -> Sequence[UUID]:
        """Of every match, in order."""
        statement = self._matching(query).with_only_columns(self.table.c.id)
        return (await (await session.connection()).scalars(statement)).all()

    async def batches(self, stores: Stores, query: Any) -> AsyncIterator[Batch]:
        """Every match, from one cursor. It has its own connection, as it outlasts the request's session."""
        async with stores.postgres.connect() as connection:
            result = await connection.stream(self._matching(query))
            async for rows in result.mappings().partitions(_EXPORT_BATCH_ROWS):
                yield [dict(row) for row in rows]

    def not_found(self, id: UUID) -> NotFound:
        return NotFound(f"There is no {self.noun} with the id {id}.")

    async def _views(self, session: AsyncSession, statement: Select[Any]) -> list[ViewT]:
        await session.flush()
        rows = await (await session.connection()).execute(statement)
        return [self.view.model_validate(dict(row)) for row in rows.mappings()]

    def _select(self) -> Select[Any]:
        return select(*(column.label(name) for name, column in self.columns.items())).select_from(self.table)

    def _matching(self, query: Any) -> Select[Any]:
        name = query.sort.removeprefix("-")
        key = self.columns[name]
        if self.view.model_fields[name].annotation in (str, str | None):
            key = func.lower(key)
        order = key.desc() if query.sort.startswith("-") else key.asc()
        # Asking for it on a column without nulls would only keep PostgreSQL from using its index.
        if getattr(key, "nullable", True):
            order = order.nulls_last()
        # The id breaks ties, or a row could appear on two pages.
        ties = [*(self.columns[name] for name in self.then_by), self.table.c.id]
        return self._select().where(*self._where(query)).order_by(order, *ties)

    def _where(self, query: Filters) -> list[Expression]:
        given = {name: getattr(query, name) for name in self.filters.model_fields}
        return [self.condition(name, value) for name, value in given.items() if value not in (None, "", [])]

    def _search(self, text: str) -> Expression:
        text_of_row = func.concat_ws(" ", *(self.columns[name] for name in self.searched))
        has_words = and_(*(text_of_row.icontains(word, autoescape=True) for word in text.split() or [text]))
        with suppress(ValueError):
            return or_(self.table.c.id == UUID(text), has_words)
        return has_words
