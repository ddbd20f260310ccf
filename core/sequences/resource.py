from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field
from sqlmodel import select

from core.audiences.filters import AudienceFilters, AudienceFiltersView
from core.audiences.references import check_filters
from core.campaigns.resource import CAMPAIGNS
from core.caps.limits import QuietHours
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, patch_of
from core.resources.listing import Expression, Filters, any_of, count_of
from core.resources.resource import Resource
from models.sequences import Sequence, SequenceStep

SequenceStatus = Literal["draft", "active", "paused", "archived"]

# Even, so that the oldest time that is kept is one of switching on.
_SWITCHES_KEPT = 400


class SequenceCreate(Input):
    name: Name
    status: SequenceStatus = Field("draft", description="Only those who subscribe while it is active enter.")
    filters: AudienceFilters = Field(default_factory=AudienceFilters, description="Replaced as a whole.")
    exit_on_click: bool = Field(
        False, description="A click on one of its pushes ends it for that subscriber."
    )
    exit_on_conversion: bool = Field(True, description="So does an approved or pending conversion from one.")
    quiet_hours: QuietHours | None = Field(None, description="Handed to every step's campaign.")


class SequenceView(RecordView):
    name: str
    status: SequenceStatus
    filters: AudienceFiltersView
    exit_on_click: bool
    exit_on_conversion: bool
    quiet_hours: QuietHours | None
    step_count: int


class SequenceFilters(Filters):
    status: list[SequenceStatus] = any_of()


class Sequences(Resource[Sequence, SequenceView]):
    noun = "sequence"
    model = Sequence
    view = SequenceView
    filters = SequenceFilters
    create_input = SequenceCreate
    update_input = patch_of(SequenceCreate)
    deletable = True

    def computed(self) -> Mapping[str, Expression]:
        return {"step_count": count_of(SequenceStep, SequenceStep.sequence_id == Sequence.id)}

    async def check(self, context: Context, record: Sequence, previous: Mapping[str, Any]) -> None:
        if "filters" in previous:
            await check_filters(context.session, AudienceFilters.model_validate(record.filters))
        if (record.status == "active") != bool(len(record.switched) % 2):
            kept = record.switched[2:] if len(record.switched) >= _SWITCHES_KEPT else record.switched
            record.switched = [*kept, datetime.now(UTC).timestamp()]
        if "quiet_hours" in previous:
            own = select(SequenceStep.campaign_id).where(SequenceStep.sequence_id == record.id)
            for campaign in await CAMPAIGNS.lock(context, list(await context.session.exec(own))):
                await CAMPAIGNS.change(context, campaign, {"quiet_hours": record.quiet_hours})


SEQUENCES = Sequences()
