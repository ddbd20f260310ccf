from collections.abc import Mapping
from typing import Any, Literal
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import Field, SecretStr
from sqlmodel import col, select

from core.errors import Conflict, Invalid
from core.resources.context import Context
from core.resources.fields import Input, Name, RecordView, omittable
from core.resources.listing import Expression, Filters, any_of, count_of, table_of
from core.resources.references import describe_rows
from core.resources.resource import Resource
from core.security.sealing import seal
from core.vapid.key_files import SCALAR_BYTES, public_half, read_private_key
from models.sources import Source
from models.vapid_keys import VapidKey

VapidKeyStatus = Literal["active", "deprecated", "revoked"]


class VapidKeyCreate(Input):
    name: Name = omittable("Default: `Key` and the end of the public key.")


class VapidKeyImport(VapidKeyCreate):
    private_key: SecretStr = Field(
        max_length=10_000, description="The 32 bytes in base64 or hex, a PEM text, or DER in base64."
    )
    public_key: str | None = Field(None, max_length=1000, description="If given, the two must be a pair.")


class VapidKeyUpdate(Input):
    name: Name = omittable()
    status: VapidKeyStatus = omittable("A deprecated key still signs pushes. Revoking is final.")


class VapidKeyView(RecordView):
    name: str
    status: VapidKeyStatus
    public_key: str = Field(description="The uncompressed P-256 point in base64url.")
    source_count: int


class VapidKeyFilters(Filters):
    status: list[VapidKeyStatus] = any_of()


class VapidKeys(Resource[VapidKey, VapidKeyView]):
    """Never deleted: a subscriber can only be pushed with the key that it subscribed under."""

    noun = "VAPID key"
    model = VapidKey
    view = VapidKeyView
    filters = VapidKeyFilters
    searched = ("name", "public_key")
    create_input = VapidKeyCreate
    update_input = VapidKeyUpdate

    def computed(self) -> Mapping[str, Expression]:
        return {"source_count": count_of(Source, Source.vapid_key_id == VapidKey.id)}

    async def build(self, context: Context, values: dict[str, Any]) -> VapidKey:
        if "private_key" in values:
            key = read_private_key(values["private_key"].get_secret_value(), values["public_key"])
        else:
            key = ec.generate_private_key(ec.SECP256R1())
        public = public_half(key)
        if twin := await context.session.scalar(select(VapidKey.name).where(VapidKey.public_key == public)):
            raise Conflict(f"This key is here already, as {twin}.", code="duplicate", field="private_key")
        scalar = key.private_numbers().private_value.to_bytes(SCALAR_BYTES, "big")
        return VapidKey(
            name=values["name"] or f"Key {public[-6:]}",
            public_key=public,
            sealed_private_key=seal(context.settings.sealing_public_key, scalar),
        )

    async def check(self, context: Context, record: VapidKey, previous: Mapping[str, Any]) -> None:
        if previous.get("status") == "revoked":
            raise Conflict("A revoked key stays revoked. Generate a new one.", field="status")
        if record.status == "active":
            return
        if bound := await describe_rows(context.session, table_of(Source), Source.vapid_key_id == record.id):
            message = f"This key is bound to {bound[0]}. Bind them to another key first."
            raise Conflict(message, code="in_use", field="status")

    async def default_id(self, context: Context) -> UUID:
        """The oldest active key, so that generating one for a single source changes no default."""
        await context.take_turn("default VAPID key")
        active = select(VapidKey.id).where(VapidKey.status == "active").order_by(col(VapidKey.created_at))
        found = await context.session.scalar(active.limit(1).with_for_update(read=True))
        return found or (await self.create(context, VapidKeyCreate(name="Default key"))).id

    async def require_active(self, context: Context, id: UUID) -> None:
        """Also keeps the key from being retired until the transaction ends."""
        status = select(VapidKey.status).where(VapidKey.id == id).with_for_update(read=True)
        if (found := await context.session.scalar(status)) != "active":
            raise Invalid(f"This VAPID key is {found}. Choose an active one.", field="vapid_key_id")


VAPID_KEYS = VapidKeys()
