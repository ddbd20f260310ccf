from typing import Annotated

from fastapi import APIRouter, Query

from api.admin.dependencies import SessionDep, requires
from core.auth.permissions import Permission
from core.cockpit.missing_costs import Days, MissingCost, find_missing_costs
from core.cockpit.standings import Standings, StandingsQuery, read_standings
from core.service.requests import StoresDep

router = APIRouter(prefix="/cockpit", tags=["cockpit"], dependencies=[requires(Permission.REPORTS_READ)])


@router.get("/standings", response_model_exclude_unset=True)
async def get_standings(
    query: Annotated[StandingsQuery, Query()], stores: StoresDep, session: SessionDep
) -> Standings:
    """The rows of a report with the largest profits and the largest losses."""
    return await read_standings(stores, session, query)


@router.get("/missing-costs")
async def list_missing_costs(
    days: Annotated[Days, Query()], stores: StoresDep, session: SessionDep
) -> list[MissingCost]:
    """Bought sources that gained subscribers on days for which they have no cost."""
    return await find_missing_costs(stores, session, days)
