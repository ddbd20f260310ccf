from fastapi import APIRouter

from api.admin.dependencies import ContextDep, SessionDep, requires
from core.auth.permissions import Permission
from core.maintenance.tasks import TaskName, run_now
from core.service.requests import StoresDep
from core.system.dead_letters import DeadLetters, read_dead_letters
from core.system.health import StoreHealth, TableSize, read_stores, read_tables
from core.system.pipeline import Pipeline, read_pipeline
from core.system.schedules import SystemSchedules, read_schedules

router = APIRouter(prefix="/system", tags=["system"], dependencies=[requires(Permission.SETTINGS_READ)])


@router.get("/pipeline")
async def get_pipeline(stores: StoresDep) -> Pipeline:
    """Each consumer group's lag, the insert latency, and whether reports are behind."""
    return await read_pipeline(stores)


@router.get("/stores")
async def get_stores(stores: StoresDep) -> list[StoreHealth]:
    return await read_stores(stores)


@router.get("/tables")
async def get_tables(stores: StoresDep) -> list[TableSize]:
    """ClickHouse's tables, largest first."""
    return await read_tables(stores)


@router.get("/dead-letters")
async def get_dead_letters(stores: StoresDep, session: SessionDep) -> DeadLetters:
    return await read_dead_letters(stores, session)


@router.get("/schedules")
async def get_system_schedules(stores: StoresDep, session: SessionDep) -> SystemSchedules:
    return await read_schedules(stores, session)


@router.post("/maintenance/{task}", status_code=204, dependencies=[requires(Permission.SETTINGS_WRITE)])
async def run_maintenance(task: TaskName, stores: StoresDep, context: ContextDep) -> None:
    """Starts the task ahead of its Schedule."""
    await run_now(stores, context, task)
