"""Apart from the tables, so that workflow code can use these without loading a database library."""

REPLAY_WORKFLOW = "replay"
MAINTENANCE_WORKFLOW = "maintenance"
