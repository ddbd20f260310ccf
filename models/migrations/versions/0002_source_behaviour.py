"""How a source's script and service worker behave."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0002"
down_revision = "0004"


def upgrade() -> None:
    for name in ("sdk_config", "service_worker_config"):
        op.add_column("sources", sa.Column(name, JSONB(), nullable=False, server_default="{}"))
        op.alter_column("sources", name, server_default=None)
    op.add_column("sources", sa.Column("post_error_redirect_url", sa.String()))
