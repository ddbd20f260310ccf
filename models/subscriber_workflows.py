"""The names of the workflows that move subscribers in and out. Each is given an id and nothing secret."""

IMPORT_WORKFLOW = "subscriber-import"
RELEASE_WORKFLOW = "subscriber-import-release"
EXPIRY_WORKFLOW = "subscriber-import-expiry"
ERASURE_WORKFLOW = "subscriber-erasure"
