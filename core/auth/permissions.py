"""What each role may do."""

from enum import StrEnum
from typing import Literal

UserRole = Literal["admin", "manager", "finance", "viewer"]


class Permission(StrEnum):
    SOURCES_READ = "sources:read"
    SOURCES_WRITE = "sources:write"
    PUBLISHERS_READ = "publishers:read"
    PUBLISHERS_WRITE = "publishers:write"
    VAPID_KEYS_READ = "vapid_keys:read"
    VAPID_KEYS_WRITE = "vapid_keys:write"
    CAMPAIGNS_READ = "campaigns:read"
    CAMPAIGNS_WRITE = "campaigns:write"
    LAUNCHES_READ = "launches:read"
    LAUNCHES_OPERATE = "launches:operate"
    TRIGGERS_CREATE = "triggers:create"
    POSTBACKS_READ = "postbacks:read"
    POSTBACKS_WRITE = "postbacks:write"
    POSTBACKS_REPROCESS = "postbacks:reprocess"
    EXCHANGE_RATES_WRITE = "exchange_rates:write"
    COSTS_WRITE = "costs:write"
    PAYOUTS_READ = "payouts:read"
    PAYOUTS_WRITE = "payouts:write"
    PUBLISHER_KEYS_MANAGE = "publisher_keys:manage"
    REPORTS_READ = "reports:read"
    SUBSCRIBERS_READ = "subscribers:read"
    SUBSCRIBERS_IMPORT = "subscribers:import"
    SUBSCRIBERS_EXPORT = "subscribers:export"
    SUBSCRIBERS_ERASE = "subscribers:erase"
    OUTGOING_READ = "outgoing:read"
    OUTGOING_WRITE = "outgoing:write"
    AUTOPILOT_WRITE = "autopilot:write"
    TEMPLATES_WRITE = "templates:write"
    NOTES_WRITE = "notes:write"
    USERS_MANAGE = "users:manage"
    AUDIT_READ = "audit:read"
    SETTINGS_READ = "settings:read"
    SETTINGS_WRITE = "settings:write"


_VIEWER = frozenset(
    {
        Permission.SOURCES_READ,
        Permission.PUBLISHERS_READ,
        Permission.VAPID_KEYS_READ,
        Permission.CAMPAIGNS_READ,
        Permission.LAUNCHES_READ,
        Permission.REPORTS_READ,
        Permission.POSTBACKS_READ,
        Permission.PAYOUTS_READ,
        Permission.OUTGOING_READ,
        Permission.SETTINGS_READ,
    }
)

ROLE_PERMISSIONS: dict[str, frozenset[Permission]] = {
    "admin": frozenset(Permission),
    "manager": _VIEWER
    | {
        Permission.SOURCES_WRITE,
        Permission.PUBLISHERS_WRITE,
        Permission.CAMPAIGNS_WRITE,
        Permission.LAUNCHES_OPERATE,
        Permission.TRIGGERS_CREATE,
        Permission.POSTBACKS_WRITE,
        Permission.COSTS_WRITE,
        Permission.PUBLISHER_KEYS_MANAGE,
        Permission.POSTBACKS_REPROCESS,
        Permission.OUTGOING_WRITE,
        Permission.AUTOPILOT_WRITE,
        Permission.TEMPLATES_WRITE,
        Permission.NOTES_WRITE,
        Permission.SUBSCRIBERS_READ,
    },
    "finance": _VIEWER
    | {
        Permission.POSTBACKS_REPROCESS,
        Permission.EXCHANGE_RATES_WRITE,
        Permission.COSTS_WRITE,
        Permission.PAYOUTS_WRITE,
    },
    "viewer": _VIEWER,
}
