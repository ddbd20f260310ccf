"""Holding a launch's stored results and its report against the push service's own log."""

from collections import Counter
from typing import Any

from bench.unruly_service import HANG, RESET, UnrulyService
from core.stores import Stores, clickhouse
from pushbooster.admin_client import AdminClient, Answer

MAX_LOST_WITH_A_SENDER = 2000

_OUTCOMES = """
SELECT toUInt32(splitByChar('/', endpoint)[-1]), outcome, reason
FROM (
    SELECT subscriber_id, outcome, reason FROM push_attempts FINAL
    WHERE launch = {launch:UInt32} AND outcome != 'retry'
) AS attempts
JOIN (SELECT subscriber_id, endpoint FROM subscribers_current FINAL) AS subscribers USING subscriber_id
"""
_OUTCOME_OF_ANSWER = {201: "success", 410: "gone", 403: "fail", HANG: "unknown", RESET: "unknown"}
_METRIC_OF_OUTCOME = {"success": "success", "gone": "invalid_endpoints", "fail": "fail", "unknown": "unknown"}


async def audit(
    stores: Stores,
    admin: AdminClient,
    service: UnrulyService,
    launch: Answer,
    audience: set[int],
    wiped: bool,
) -> dict[str, Any]:
    """The launch's figures. `broken` lists each promise that was not kept."""
    rows = await clickhouse.select(stores, tuple[int, str, str], _OUTCOMES, {"launch": launch["number"]})
    outcomes = Counter(recipient for recipient, _, _ in rows)
    unknown = Counter(reason for _, outcome, reason in rows if outcome == "unknown")
    excused = {recipient for recipient, outcome, _ in rows if outcome == "unknown"}
    logged = {id: _OUTCOME_OF_ANSWER.get(service.last.get(id, 0), "none") for id in audience - excused}
    expected = Counter(_METRIC_OF_OUTCOME.get(outcome, outcome) for outcome in logged.values())
    expected.update(unknown=len(excused), sent=len(audience))
    totals = (await admin.get("reports", launch_id=launch["id"]))["totals"]
    breaches = {
        "recipients got two pushes": sum(count > 1 for count in service.accepted.values()),
        "pushes went to somebody outside the audience": len(service.last.keys() - audience),
        "recipients have no outcome or several": sum(outcomes[id] != 1 for id in audience | outcomes.keys()),
        "outcomes differ from the log": sum(logged.get(id, outcome) != outcome for id, outcome, _ in rows),
        "metrics differ from the log": sum(
            totals[name] != expected[name] for name in (*_METRIC_OF_OUTCOME.values(), "sent")
        ),
        "too many were lost with a sender": max(0, unknown["sender_lost"] - MAX_LOST_WITH_A_SENDER),
        "launch ended with the wrong status": int(launch["status"] != ("failed" if wiped else "completed")),
    }
    return {
        "status": launch["status"],
        "accepted": service.accepted.total(),
        "double_pushes": breaches["recipients got two pushes"],
        "retries": totals["retries"],
        "hung_or_reset": service.answers[HANG] + service.answers[RESET],
        **{f"unknown_{reason}": count for reason, count in unknown.items()},
        "broken": [f"{count} {what}" for what, count in breaches.items() if count],
    }
