"""Recording that a publisher was paid. No money moves here. A mistake is voided, never edited."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import func
from sqlmodel import col, select

from core.currencies.amounts import Currency, Money
from core.errors import Conflict, Invalid
from core.payouts.ledger import balances_of, usual_currency
from core.reports.query import Day
from core.resources.context import Context
from core.resources.fields import Input, Line, RecordView, Text, omittable
from core.resources.listing import Expression, Filters, any_of, name_of
from core.resources.resource import Resource
from models.base import utc_now
from models.payouts import LedgerEntry, Payment
from models.publishers import Publisher

PaymentStatus = Literal["paid", "void"]

_CENT = Decimal("0.01")


class PaymentCreate(Input):
    publisher_id: UUID
    amount: Annotated[Money, Field(gt=0, max_digits=18, decimal_places=6)]
    currency: Currency = omittable("Default: that of the publisher's balance.")
    paid_on: Day = Field(default_factory=lambda: utc_now().date(), description="Default: today.")
    method: Line = ""
    reference: Line = Field("", description="Such as the transfer's id. One publisher's must all differ.")
    note: Text = Field("", description="The publisher does not see it.")
    advance: bool = Field(False, description="Allows more than the balance.")


class PaymentView(RecordView):
    publisher_id: UUID
    publisher_name: str
    amount: Money
    currency: str
    paid_on: date
    method: str
    reference: str
    note: str
    status: PaymentStatus
    recorded_by: str


class PaymentFilters(Filters):
    publisher_id: list[UUID] = any_of()
    status: list[PaymentStatus] = any_of()
    currency: list[Currency] = any_of()


class Payments(Resource[Payment, PaymentView]):
    noun = "payment"
    model = Payment
    view = PaymentView
    filters = PaymentFilters
    searched = ("publisher_name", "method", "reference", "note")
    labelled_by = "reference"

    def computed(self) -> Mapping[str, Expression]:
        return {"publisher_name": name_of(Publisher, Payment.publisher_id)}

    async def build(self, context: Context, values: dict[str, Any]) -> Payment:
        # Or two people could each pay the whole balance.
        await context.take_turn(f"payments to {values['publisher_id']}")
        await self._require_references(context, values)
        advance = values.pop("advance")
        values["currency"] = values["currency"] or await usual_currency(context, values["publisher_id"])
        payment = Payment(**values, recorded_by=context.actor.email or "")
        if payment.paid_on > utc_now().date() + timedelta(days=1):
            raise Invalid("Record a payment once it has been made.", field="paid_on")
        await _require_new_reference(context, payment)
        if not advance:
            await _require_balance(context, payment)
        return payment

    async def check(self, context: Context, record: Payment, previous: Mapping[str, Any]) -> None:
        is_void = record.status == "void"
        entry = LedgerEntry(
            publisher_id=record.publisher_id,
            payment_id=record.id,
            kind="payment_void" if is_void else "payment",
            day=record.paid_on,
            amount=record.amount if is_void else -record.amount,
            currency=record.currency,
            note=record.reference,
        )
        context.session.add(entry)

    async def void(self, context: Context, id: UUID) -> PaymentView:
        [record] = await self.lock(context, [id])
        if record.status == "void":
            raise Conflict("This payment is void already.")
        return await self.change(context, record, {"status": "void"}, "void")


async def _require_new_reference(context: Context, payment: Payment) -> None:
    same = select(col(Payment.paid_on)).where(
        Payment.publisher_id == payment.publisher_id,
        Payment.status == "paid",
        func.lower(Payment.reference) == func.lower(payment.reference),
    )
    if payment.reference and (paid_on := (await context.session.exec(same)).first()):
        raise Conflict(f"The payment of {paid_on} has this reference.", code="duplicate", field="reference")


async def _require_balance(context: Context, payment: Payment) -> None:
    balances = await balances_of(context.session, payment.publisher_id)
    owed = next((it.balance for it in balances if it.currency == payment.currency), Decimal(0))
    in_cents = owed.quantize(_CENT, ROUND_HALF_UP)
    if payment.amount > max(owed, in_cents):
        message = (
            f"The balance is {in_cents} {payment.currency}. To pay more, mark the payment as an advance."
        )
        raise Conflict(message, code="above_balance", field="amount")


PAYMENTS = Payments()
