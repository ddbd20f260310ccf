"""Counting a subscriber's pushes across the moment before which the facts have expired."""

from ch_schema.rows import WAS_TRIED

HORIZON = "(SELECT max(horizon) FROM history_horizons)"
# The events that retention sums up, each with its table and its rows there.
SUMMED_EVENTS = {
    "sent": ("push_attempts", WAS_TRIED),
    "shown": ("tracking_events", "kind = 'impression'"),
}


def summed_before_horizon(event: str, of_campaigns: str, since: str) -> str:
    """The FROM and WHERE of a query for `subscriber_id` and `times`. Facts count only from `HORIZON` on."""
    return f"""
        FROM push_history FINAL WHERE event = '{event}' AND {of_campaigns}
            AND last_at >= toDateTime({since}) AND last_at < {HORIZON}
    """
