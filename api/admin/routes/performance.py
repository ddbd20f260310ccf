from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import create_model

from api.admin.csv_response import CsvResponse, csv_response
from api.admin.dependencies import SessionDep, requires
from api.admin.resource_routes import taking
from core.auth.permissions import Permission
from core.campaigns.creatives import CREATIVES
from core.campaigns.resource import CAMPAIGNS
from core.launches.resource import LAUNCHES
from core.postbacks.configs import POSTBACK_CONFIGS
from core.publishers.resource import PUBLISHERS
from core.reports.performance import Performance
from core.resources.listing import any_of
from core.service.requests import StoresDep
from core.sources.resource import SOURCES

router = APIRouter(
    prefix="/performance", tags=["performance"], dependencies=[requires(Permission.REPORTS_READ)]
)


def _add_routes(plural: str, performance: Performance, read: Permission) -> None:
    name, page, readers = f"{plural.replace('-', '_')}_performance", performance.page_model, [requires(read)]
    column: Any = Literal.__getitem__(performance.columns)
    export_query = create_model(name, __base__=performance.selection, columns=(list[column], any_of()))

    @router.get(f"/{plural}", name=f"list_{name}", response_model=page, dependencies=readers)
    @taking(query=Annotated[performance.query, Query()])
    async def list_(query: Any, stores: StoresDep, session: SessionDep) -> Any:
        """The resource's own list, with each row's metrics for the period."""
        return await performance.page(stores, session, query)

    @router.get(f"/{plural}/export", name=f"export_{name}", response_class=CsvResponse, dependencies=readers)
    @taking(query=Annotated[export_query, Query()])
    async def export(query: Any, stores: StoresDep) -> CsvResponse:
        """Every row that matches, as CSV. `columns` chooses and orders the fields and metrics."""
        return await csv_response(
            plural, query.columns or performance.columns, performance.batches(stores, query)
        )


_add_routes("campaigns", Performance(CAMPAIGNS, "campaign"), Permission.CAMPAIGNS_READ)
_add_routes("creatives", Performance(CREATIVES, "creative"), Permission.CAMPAIGNS_READ)
_add_routes("launches", Performance(LAUNCHES, "launch"), Permission.LAUNCHES_READ)
_add_routes("postback-configs", Performance(POSTBACK_CONFIGS, "postback_config"), Permission.POSTBACKS_READ)
_add_routes("publishers", Performance(PUBLISHERS, "publisher"), Permission.PUBLISHERS_READ)
_add_routes("sources", Performance(SOURCES, "source"), Permission.SOURCES_READ)
