"""Words and domains that no creative may use."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from uuid import UUID

from pydantic import HttpUrl, ValidationError
from sqlalchemy import func, or_
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from core.creatives.texts import fill_text, texts_of
from models.campaigns import Creative
from models.creatives import ComplianceRule

_URL_FIELDS = ("target_url", "icon_url", "image_url", "badge_url")
CHECKED_FIELDS = frozenset({"title", "body", "buttons", "variants", *_URL_FIELDS})
_LOCK = func.hashtext("compliance rules")
# These scripts put no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+|[^\w\s]")

# Words and domains.
Banned = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(frozen=True)
class Breach:
    field: str
    message: str


def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents, styled letters, punctuation or invisible characters. Symbols count as words."""
    plain = "".join(
        character
        for character in unicodedata.normalize("NFKD", text).casefold()
        if unicodedata.category(character) != "Cf"
        and not ("\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f")
    )
    found = _WORD.findall(unicodedata.normalize("NFC", plain))
    return tuple(word for word in found if not unicodedata.category(word[0]).startswith("P"))


def host_of(url: str) -> str:
    """As a browser reads it, or empty."""
    start = re.match(r"\s*https?://[^/?#]+", url, re.IGNORECASE)
    try:
        return (HttpUrl(start[0]).host or "").rstrip(".") if start else ""
    except ValidationError:
        return ""


class Rules:
    """Words and phrases match as whole words. A domain covers its subdomains."""

    def __init__(self, words: Iterable[str] = (), domains: Iterable[str] = ()) -> None:
        self._phrases = {words_of(phrase): phrase for phrase in words}
        self._lengths = sorted({len(phrase) for phrase in self._phrases} - {0})
        self._domains = frozenset(domains)

    def banned_word(self, text: str) -> str | None:
        words = words_of(text) if self._lengths else ()
        runs = (words[at : at + length] for length in self._lengths for at in range(len(words) - length + 1))
        return next((self._phrases[run] for run in runs if run in self._phrases), None)

    def banned_domain(self, url: str) -> str | None:
        """Also in a URL that this one carries, as a tracker's link carries the offer's."""
        if not self._domains:
            return None
        for inner in (url, *re.findall(r"(?i)(?=(https?://[^/?#&\s]+))", unquote(unquote(url)))):
            labels = host_of(inner).split(".")
            for at in range(len(labels)):
                if (domain := ".".join(labels[at:])) in self._domains:
                    return domain
        return None

    def breach_in(self, creative: Creative) -> Breach | None:
        return next(self.breaches_in(vars(creative)), None)

    def breaches_in(self, creative: Mapping[str, Any]) -> Iterator[Breach]:
        """`creative` has `CHECKED_FIELDS`."""
        for field, text in texts_of(creative):
            if word := self.banned_word(fill_text(text, {})):
                yield Breach(field, f"The compliance rules ban “{word}”.")
        links = [(field, creative[field]) for field in _URL_FIELDS]
        for field, url in links + [("buttons", button.get("url")) for button in creative["buttons"]]:
            if url and (domain := self.banned_domain(url)):
                yield Breach(field, f"The compliance rules ban the domain {domain}.")


async def banned_for(session: AsyncSession, campaign_id: UUID | None) -> Banned:
    """What the rules for all campaigns ban, and this one's own."""
    owner = col(ComplianceRule.campaign_id)
    listed = select(ComplianceRule.kind, ComplianceRule.value).where(
        or_(owner.is_(None), owner == campaign_id)
    )
    rows = (await session.exec(listed.order_by(ComplianceRule.value))).all()
    words, domains = (tuple(value for kind, value in rows if kind == wanted) for wanted in ("word", "domain"))
    return words, domains


async def load_rules(session: AsyncSession, campaign_id: UUID | None) -> Rules:
    return _rules_of(*await banned_for(session, campaign_id))


_rules_of = lru_cache(16)(Rules)


async def hold_rules(session: AsyncSession, *, to_change: bool = False) -> None:
    """Until the transaction ends, so that no creative is saved under rules that are being replaced.

    Call this before locking or writing any creative.
    """
    lock = func.pg_advisory_xact_lock if to_change else func.pg_advisory_xact_lock_shared
    await session.exec(select(lock(_LOCK)))
