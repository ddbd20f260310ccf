"""Signing in with a code sent by email.

Nothing here looks at accounts until a code is proved, so neither an answer nor its timing tells who has one.
"""

import secrets

from core.auth.sessions import Tokens, sign_in
from core.auth.tokens import keyed_hash
from core.errors import Unauthenticated
from core.mail import send_mail
from core.resources.context import Context
from core.security.rate_limit import enforce_rate_limit
from core.stores import Stores
from core.users.enrolment import enrol

CODE_SECONDS = 600
_GUESSES_PER_CODE = 5
_DAY = 86_400

_REDEEM = """
local expected = redis.call('HGET', KEYS[1], 'hash')
if not expected then return 0 end
local right = expected == ARGV[1]
if right or redis.call('HINCRBY', KEYS[1], 'guesses', 1) >= tonumber(ARGV[2]) then
    redis.call('DEL', KEYS[1])
end
return right and 1 or 0
"""


async def send_code(stores: Stores, email: str, client: str) -> str:
    """Mail a new code, which replaces any earlier one, and return it."""
    redis, mailbox = stores.redis, _mailbox(stores, email)
    await enforce_rate_limit(redis, "sign-in codes from this client", client, limit=60, seconds=CODE_SECONDS)
    await enforce_rate_limit(redis, "sign-in codes for this address", mailbox, limit=5, seconds=CODE_SECONDS)
    code = f"{secrets.randbelow(1_000_000):06}"
    async with redis.pipeline() as transaction:
        transaction.hset(_key(mailbox), mapping={"hash": _hash(stores, email, code), "guesses": 0})
        transaction.expire(_key(mailbox), CODE_SECONDS)
        await transaction.execute()
    text = (
        f"Your Push Booster sign-in code is {code}\n\n"
        f"It works once, within {CODE_SECONDS // 60} minutes.\n"
        "If you did not ask for it, ignore this email.\n"
    )
    await send_mail(stores.settings, email, "Your Push Booster sign-in code", text)
    return code


async def sign_in_by_code(stores: Stores, context: Context, email: str, code: str, client: str) -> Tokens:
    redis, mailbox = stores.redis, _mailbox(stores, email)
    await enforce_rate_limit(redis, "code attempts from this client", client, limit=120, seconds=CODE_SECONDS)
    # New codes bring new guesses; without a daily limit a patient guesser would get in within a year.
    await enforce_rate_limit(redis, "code attempts for this address", mailbox, limit=50, seconds=_DAY)
    if not await redis.eval(_REDEEM, 1, _key(mailbox), _hash(stores, email, code), _GUESSES_PER_CODE):
        message = f"The code is wrong, used or expired. After {_GUESSES_PER_CODE} tries, ask for a new one."
        raise Unauthenticated(message, code="invalid_code", field="code")
    return await sign_in(context, await enrol(context, email), "code")


def _mailbox(stores: Stores, email: str) -> str:
    return keyed_hash(stores.settings, "mailbox", email)


def _key(mailbox: str) -> str:
    return f"sign-in-code:{mailbox}"


def _hash(stores: Stores, email: str, code: str) -> str:
    return keyed_hash(stores.settings, "sign-in code", f"{code} {email}")
