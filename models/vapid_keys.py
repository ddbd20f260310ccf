from sqlmodel import Field

from models.base import Record


class VapidKey(Record, table=True):
    __tablename__ = "vapid_keys"

    name: str
    # active, deprecated (still signs pushes) or revoked (signs nothing).
    status: str = Field(default="active")
    # The uncompressed P-256 point in base64url, as browsers take it.
    public_key: str = Field(unique=True)
    # The 32-byte private scalar, big-endian, encrypted by `core.security.sealing`.
    sealed_private_key: bytes
