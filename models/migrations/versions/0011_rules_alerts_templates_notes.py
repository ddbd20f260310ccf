"""Automation rules and their firings, alerts, notes, and templates with the rules that ship."""

from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0011"
down_revision = "0010"

_TIME = sa.DateTime(timezone=True)
_HOUR, _DAY = 3600, 86_400


def _table(name: str, required: dict[str, Any], optional: dict[str, Any], *others: Any) -> sa.Table:
    """The keys are the names of the columns of each type."""
    columns = [
        sa.Column(column, kind, nullable=nullable)
        for nullable, group in ((False, {"created_at updated_at": _TIME} | required), (True, optional))
        for names, kind in group.items()
        for column in names.split()
    ]
    return op.create_table(name, sa.Column("id", sa.Uuid(), primary_key=True), *columns, *others)


def upgrade() -> None:
    _table(
        "automation_rules",
        {
            "name status level problem": sa.String,
            "scope conditions samples action free_source_ids": JSONB,
            "cooldown_seconds interval_seconds": sa.Integer,
            "problem_told": sa.Boolean,
        },
        {"checked_at": _TIME},
    )
    _table(
        "rule_firings",
        {
            "rule_name level subid subject_name action status summary": sa.String,
            "figures": JSONB,
            "hold_seconds": sa.Integer,
        },
        {"rule_id subject_id": sa.Uuid, "change": JSONB, "ended_at held_until": _TIME},
        sa.ForeignKeyConstraint(["rule_id"], ["automation_rules.id"], ondelete="SET NULL"),
        sa.Index("ix_rule_firings_rule_id_created_at", "rule_id", "created_at"),
        *(sa.Index(f"ix_rule_firings_{name}", name) for name in ("created_at", "subject_id", "held_until")),
    )
    _table(
        "alert_subscriptions",
        {"name status channel": sa.String, "topics rule_ids": JSONB, "secret_revision": sa.Integer},
        {"email chat_id host sealed_url sealed_bot_token sealed_signing_key": sa.String},
    )
    _table(
        "alert_messages",
        {
            "subscription_id": sa.Uuid,
            "event title text status problem": sa.String,
            "details": JSONB,
            "attempt_count": sa.Integer,
        },
        {"next_attempt_at": _TIME},
        sa.ForeignKeyConstraint(["subscription_id"], ["alert_subscriptions.id"], ondelete="CASCADE"),
        sa.Index("ix_alert_messages_subscription_id_created_at", "subscription_id", "created_at"),
        sa.Index("ix_alert_messages_status", "status"),
    )
    subjects = {
        "source_id": "sources",
        "campaign_id": "campaigns",
        "creative_id": "creatives",
        "launch_id": "launches",
        "provider_id": "provider_configs",
    }
    _table(
        "notes",
        {"text": sa.String},
        {"author_id": sa.Uuid, "author_email": sa.String},
        *(
            sa.Column(name, sa.Uuid(), sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)
            for name, table in subjects.items()
        ),
    )
    templates = _table("templates", {"name description kind": sa.String, "values": JSONB}, {})
    op.bulk_insert(templates, _shipped_rules())


def _rule(name: str, description: str, level: str, action: dict[str, Any], **values: Any) -> dict[str, Any]:
    now = datetime.now(UTC)
    usual = {
        "level": level,
        "action": action,
        "samples": [],
        "cooldown_seconds": _DAY,
        "interval_seconds": 300,
    }
    record = {"id": uuid4(), "created_at": now, "updated_at": now, "kind": "rule"}
    return record | {"name": name, "description": description, "values": usual | values}


def _when(metric: str, window: str, operator: str, value: float, day: int | None = None) -> dict[str, Any]:
    return {"metric": metric, "window": window, "day": day, "operator": operator, "value": value}


def _given(metric: str, window: str, at_least: float, day: int | None = None) -> dict[str, Any]:
    return {"metric": metric, "window": window, "day": day, "at_least": at_least}


def _shipped_rules() -> list[dict[str, Any]]:
    alert, watchful = {"type": "alert"}, {"cooldown_seconds": 900, "interval_seconds": 60}
    return [
        _rule(
            "Pause a losing source",
            "Judges only subscribers who have had a week to pay back, once enough was spent on them.",
            "source",
            {"type": "pause"},
            conditions=[_when("cohort_roi", "7d", "<", -0.5, day=7)],
            samples=[_given("cohort_cost", "7d", 50, day=7)],
            interval_seconds=900,
        ),
        _rule(
            "Block a losing subid",
            "The same for each placement. Copy the source's blocklist to the ad network afterwards.",
            "subid",
            {"type": "block_subid"},
            conditions=[_when("cohort_roi", "7d", "<", -0.7, day=7)],
            samples=[_given("cohort_cost", "7d", 10, day=7)],
            interval_seconds=900,
        ),
        _rule(
            "Pause a creative that drives subscribers away",
            "Stops a creative once too many of those who saw it have left.",
            "creative",
            {"type": "pause"},
            conditions=[_when("push_unsubscribe_rate", "72h", ">", 0.02)],
            samples=[_given("impressions", "72h", 1000)],
        ),
        _rule(
            "Lower the cap of a failing campaign",
            "Halves the daily cap, at most once an hour, while too many pushes fail.",
            "campaign",
            {"type": "change_cap", "cap": "daily", "percent": -50, "minimum": 1000},
            conditions=[_when("fail_rate", "1h", ">", 0.1)],
            samples=[_given("sent", "1h", 500)],
            cooldown_seconds=_HOUR,
        ),
        _rule(
            "Raise the cap of a profitable campaign",
            "Adds a fifth to the daily cap, at most once a day, while the last three days paid well.",
            "campaign",
            {"type": "change_cap", "cap": "daily", "percent": 20, "maximum": 1_000_000},
            conditions=[_when("profit", "3d", ">", 50), _when("roi", "3d", ">", 0.3)],
            samples=[_given("conversions", "3d", 10)],
            interval_seconds=900,
        ),
        _rule(
            "Postbacks have dropped to zero",
            "A network that usually reports has been silent for two hours. It clears with the next postback.",
            "postback_config",
            alert,
            conditions=[_when("postbacks", "2h", "=", 0)],
            samples=[_given("postbacks", "24h", 50)],
            cooldown_seconds=_HOUR,
        ),
        _rule(
            "A provider's sync fails",
            "It clears when each of the provider's campaigns has synced again.",
            "provider",
            alert,
            conditions=[_when("failed_syncs", "now", ">=", 1)],
            **watchful,
        ),
        _rule(
            "Broker lag is growing",
            "Records have waited two minutes for a sender or a writer. Retries do not count.",
            "account",
            alert,
            conditions=[_when("broker_wait", "now", ">=", 120)],
            **watchful,
        ),
        _rule(
            "ClickHouse inserts are slow",
            "Inserts have taken over a second on average for five minutes.",
            "account",
            alert,
            conditions=[_when("insert_latency", "5m", ">", 1000)],
            **watchful,
        ),
    ]
