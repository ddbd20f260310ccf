from uuid import UUID

from fastapi import APIRouter

from api.admin.dependencies import ContextDep, requires
from api.admin.resource_routes import listing_router, resource_router
from core.auth.permissions import Permission
from core.payouts.keys import PUBLISHER_KEYS, IssuedKey, PublisherKeyCreate, PublisherKeyView
from core.payouts.ledger import BALANCES, LEDGER, AdjustmentCreate, LedgerEntryView, LedgerPage
from core.payouts.payments import PAYMENTS, PaymentCreate, PaymentView
from core.payouts.rates import PAYOUT_RATES

_READ, _WRITE, _KEYS = Permission.PAYOUTS_READ, Permission.PAYOUTS_WRITE, Permission.PUBLISHER_KEYS_MANAGE

_rates = resource_router(PAYOUT_RATES, "payout-rates", _READ, _WRITE)
_balances = listing_router(BALANCES, "balances", _READ)
_ledger = listing_router(LEDGER, "ledger-entries", _READ, page=LedgerPage)
_payments = listing_router(PAYMENTS, "payments", _READ)
_keys = resource_router(PUBLISHER_KEYS, "publisher-keys", _KEYS, _KEYS, own_create=True)


@_ledger.post("", status_code=201, dependencies=[requires(_WRITE)])
async def adjust_balance(body: AdjustmentCreate, context: ContextDep) -> LedgerEntryView:
    """Changes what the publisher is owed, and no report. To take it back, post the opposite."""
    return await LEDGER.create(context, body)


@_payments.post("", status_code=201, dependencies=[requires(_WRITE)])
async def record_payment(body: PaymentCreate, context: ContextDep) -> PaymentView:
    return await PAYMENTS.create(context, body)


@_payments.post("/{id}/void", dependencies=[requires(_WRITE)])
async def void_payment(id: UUID, context: ContextDep) -> PaymentView:
    """The amount is owed again. Both entries stay in the ledger."""
    return await PAYMENTS.void(context, id)


@_keys.post("", status_code=201, dependencies=[requires(_KEYS)])
async def create_publisher_key(body: PublisherKeyCreate, context: ContextDep) -> IssuedKey:
    return await PUBLISHER_KEYS.issue(context, body)


@_keys.post("/{id}/revoke", dependencies=[requires(_KEYS)])
async def revoke_publisher_key(id: UUID, context: ContextDep) -> PublisherKeyView:
    """Final, and counts from the next request."""
    return await PUBLISHER_KEYS.revoke(context, id)


router = APIRouter()
for _part in (_rates, _balances, _ledger, _payments, _keys):
    router.include_router(_part)
