"""How a campaign chooses among its creatives."""

from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, model_validator
from sqlmodel import select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.errors import Invalid
from core.resources.fields import Input
from models.campaigns import Campaign, Creative

SelectionMode = Literal[
    "fixed", "weighted_random", "round_robin", "profit_ranked_rotation", "adaptive_profit_weighted"
]
CHOSEN_CREATIVES = ("fixed_creative_id", "fallback_creative_id")
Weight = Annotated[int, Field(ge=0, le=100)]


class ScoreWeights(Input):
    """Only their proportions matter. Each input is a rate, so that volume alone earns nothing."""

    profit: Weight = 60
    revenue: Weight = 20
    conversions: Weight = 10
    ctr: Weight = 10
    cvr: Weight = 0
    epc: Weight = 0
    fail_rate: Weight = Field(0, description="Lower is better.")
    unsubscribe_rate: Weight = Field(0, description="Lower is better.")

    @model_validator(mode="after")
    def _not_all_zero(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("Give at least one input of the score a weight.")
        return self


class RotationSettings(Input):
    fixed_creative_id: UUID | None = Field(None, description="For the fixed mode. Default: the oldest.")
    fallback_creative_id: UUID | None = Field(
        None, description="For whoever cannot get the fixed creative. Without it they are skipped."
    )
    repeats: Literal["after_cycle", "any_time"] = Field(
        "after_cycle", description="Whether a subscriber must have had every creative before one comes again."
    )
    cycle: Literal["dynamic_cycle", "strict_cycle"] = Field(
        "dynamic_cycle", description="Whether a new creative joins a cycle that a subscriber has begun."
    )
    exposure: Literal["sent", "impression"] = Field("sent", description="When a creative counts as seen.")
    score_weights: ScoreWeights = Field(default_factory=ScoreWeights)
    score_days: int = Field(14, ge=1, le=90, description="How far back scores look.")
    min_impressions: int = Field(1000, ge=1, le=10_000_000, description="With fewer, it is still on test.")
    exploration_percent: int = Field(10, ge=0, le=100, description="Of pushes, for creatives on test.")


async def check_rotation(session: AsyncSession, campaign: Campaign) -> None:
    settings = RotationSettings.model_validate(campaign.rotation)
    for name in CHOSEN_CREATIVES:
        if id := getattr(settings, name):
            own = select(Creative.id).where(Creative.id == id, Creative.campaign_id == campaign.id)
            if not await session.scalar(own):
                raise Invalid("Choose one of this campaign's own creatives.", field=f"rotation.{name}")
