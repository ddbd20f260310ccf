"""Replay jobs, and the latest run of each maintenance task."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    texts = ("kind", "summary", "requested_by", "status", "status_reason", "cursor")
    op.create_table(
        "replay_jobs",
        sa.Column("id", sa.Uuid(), primary_key=True),
        *(sa.Column(name, moment, nullable=False) for name in ("created_at", "updated_at")),
        *(sa.Column(name, sa.String(), nullable=False) for name in texts),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("total", "done")),
        sa.Column("parameters", JSONB(), nullable=False),
        sa.Column("launch_id", sa.Uuid(), sa.ForeignKey("launches.id")),
        sa.Column("finished_at", moment),
    )
    op.create_table(
        "maintenance_runs",
        sa.Column("task", sa.String(), primary_key=True),
        sa.Column("finished_at", moment, nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("result", sa.String(), nullable=False),
    )
