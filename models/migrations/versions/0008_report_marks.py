"""What the slower aggregates have yet to take in, and the day before which facts may have expired."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "refresh_marks",
        sa.Column("aggregate", sa.String(), nullable=False),
        sa.Column("moment", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("mark", sa.Uuid(), nullable=False),
        sa.Column("marked_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("aggregate", "moment"),
    )
    op.create_table(
        "report_freezes",
        sa.Column("before", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("before"),
    )
    # The aggregates' tables are new, so the writer has to fill them from whatever facts there are.
    op.execute("INSERT INTO refresh_marks VALUES ('every_fact', 0, gen_random_uuid(), now())")
