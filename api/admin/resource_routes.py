"""The routes that every resource has, typed with that resource's own models."""

from collections.abc import Callable
from types import GenericAlias
from typing import Annotated, Any, Literal
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import Field, create_model

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import ContextDep, SessionDep, requires
from core.auth.permissions import Permission
from core.resources.fields import Input
from core.resources.listing import Listing, Page, any_of
from core.resources.resource import Resource
from core.service.requests import StoresDep

MAX_BULK_IDS = 500

Endpoint = Callable[..., Any]


def listing_router(
    listing: Listing[Any], plural: str, read: Permission, *, own_get: bool = False, page: Any = None
) -> APIRouter:
    """List, export and get, under `/<plural>`. With `own_get`, the caller adds a fuller get.

    `page` is the model of a listing whose pages have more than the usual fields.
    """
    router = APIRouter(prefix=f"/{plural}", tags=[plural])
    many, one = _identifier(plural), _identifier(listing.noun)
    readers = [requires(read)]
    page_of_views: Any = Page.__class_getitem__(listing.view)
    page = page or create_model(f"{listing.model.__name__}Page", __base__=page_of_views)
    column: Any = Literal.__getitem__(tuple(listing.columns))
    export_query = create_model(
        f"{listing.model.__name__}Export", __base__=listing.sorted_filters, columns=(list[column], any_of())
    )

    @router.get("", name=f"list_{many}", response_model=page, dependencies=readers)
    @taking(query=Annotated[listing.query, Query()])
    async def list_(query: Any, session: SessionDep) -> Any:
        return await listing.page(session, query)

    @router.get("/export", name=f"export_{many}", response_class=CsvResponse, dependencies=readers)
    @taking(query=Annotated[export_query, Query()])
    async def export(query: Any, stores: StoresDep) -> CsvResponse:
        """Every row that matches, as CSV. `columns` chooses and orders the fields."""
        columns = query.columns or list(listing.columns)
        return await csv_response(plural, columns, listing.batches(stores, query))

    if own_get:
        return router

    @router.get("/{id}", name=f"get_{one}", response_model=listing.view, dependencies=readers)
    async def get(id: UUID, session: SessionDep) -> Any:
        return await listing.get(session, id)

    return router


def resource_router(
    resource: Resource[Any, Any],
    plural: str,
    read: Permission,
    write: Permission,
    *,
    own_get: bool = False,
    own_create: bool = False,
) -> APIRouter:
    """Also create and update, bulk status change if it has a status, and delete if it is deletable."""
    router = listing_router(resource, plural, read, own_get=own_get)
    one, view = _identifier(resource.noun), resource.view
    writers = [requires(write)]

    if not own_create:

        @router.post("", name=f"create_{one}", status_code=201, response_model=view, dependencies=writers)
        @taking(body=resource.create_input)
        async def create(body: Any, context: ContextDep) -> Any:
            return await resource.create(context, body)

    @router.patch("/{id}", name=f"update_{one}", response_model=view, dependencies=writers)
    @taking(body=resource.update_input)
    async def update(id: UUID, body: Any, context: ContextDep) -> Any:
        """Changes the fields that are given. Null clears a field that may be empty."""
        return await resource.update(context, id, body)

    if status := resource.update_input.model_fields.get("status"):
        status_change = create_model(
            f"{resource.model.__name__}StatusChange",
            __base__=Input,
            ids=(list[UUID], Field(min_length=1, max_length=MAX_BULK_IDS)),
            status=status.rebuild_annotation(),
        )
        name, views = f"set_{_identifier(plural)}_status", GenericAlias(list, view)

        @router.post("/bulk-status", name=name, response_model=views, dependencies=writers)
        @taking(body=status_change)
        async def set_status(body: Any, context: ContextDep) -> Any:
            """Changes all of them, or none."""
            return await resource.set_status(context, body.ids, body.status)

    if resource.deletable:

        @router.delete("/{id}", name=f"delete_{one}", status_code=204, dependencies=writers)
        async def delete(id: UUID, context: ContextDep) -> None:
            """Answers 409, naming the dependants, while anything depends on it."""
            await resource.delete(context, id)

    return router


def taking(**types: Any) -> Callable[[Endpoint], Endpoint]:
    """Give parameters the types that are only known at run time, for FastAPI to read."""

    def annotate(endpoint: Endpoint) -> Endpoint:
        endpoint.__annotations__.update(types)
        return endpoint

    return annotate


def _identifier(words: str) -> str:
    return words.lower().replace(" ", "_").replace("-", "_")
