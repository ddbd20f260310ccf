"""When the sample campaigns launched in the history."""

from datetime import UTC, datetime, time, timedelta

from pushbooster.demo.samples import CAMPAIGNS, SampleCampaign

HISTORY_DAYS = 30


def launches_between(
    start: datetime, end: datetime, history_ends: datetime
) -> list[tuple[datetime, SampleCampaign]]:
    """In order of time. `start` is exclusive and `end` inclusive."""
    due = []
    for offset in range((end.date() - start.date()).days + 1):
        day = start.date() + timedelta(days=offset)
        for campaign in CAMPAIGNS:
            at = datetime.combine(day, time(campaign.hour), UTC)
            days_ago = max(0, (history_ends - at) / timedelta(days=1))
            running = campaign.last_day <= days_ago <= campaign.first_day
            if running and day.weekday() in campaign.weekdays and start < at <= end:
                due.append((at, campaign))
    return sorted(due, key=lambda launch: launch[0])
