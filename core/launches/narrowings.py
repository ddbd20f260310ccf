"""Every kind of narrowing. Their modules must not import those that start or describe launches."""

from core.best_time.plan import HourTurn
from core.launches.chosen import ChosenSubscribers
from core.launches.narrowing import Narrowing
from core.replays.narrowings import Rebuilt, Requeued
from core.sequences.due import StepTurn
from models.launches import Launch

KINDS: list[type[Narrowing]] = [StepTurn, HourTurn, ChosenSubscribers, Requeued, Rebuilt]


def narrowing_of(launch: Launch) -> Narrowing | None:
    if launch.narrowing is None:
        return None
    return {it.kind: it for it in KINDS}[launch.kind].model_validate(launch.narrowing)
