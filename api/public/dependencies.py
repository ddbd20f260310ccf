from typing import Annotated

from fastapi import Depends, Request

from core.delivery.catalog import Catalog


async def _catalog(request: Request) -> Catalog:
    catalog: Catalog = request.app.state.catalog
    return catalog


CatalogDep = Annotated[Catalog, Depends(_catalog)]
