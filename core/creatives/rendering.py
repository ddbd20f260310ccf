"""A creative as one subscriber reads it."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from core.campaigns.creatives import CreativeView
from core.caps.clock import local_time
from core.creatives.targeting import language_ranges
from core.creatives.texts import ATTRIBUTE_PREFIX, MAX_PERSONAL_MACROS, MAX_VALUE_BYTES, Variant, fill_text
from core.delivery.ads import Ad
from core.delivery.identity import Delivery


def words_for(
    creative: CreativeView, city: str, region: str, attributes: Mapping[str, str]
) -> dict[str, str]:
    """The values of its personal macros. One that is too long is left to the fallback, not cut short."""
    known = {"city": city, "region": region} | {
        ATTRIBUTE_PREFIX + name: it for name, it in attributes.items()
    }
    values = ((name, known.get(name, "").strip()) for name in sorted(creative.personal_macros))
    fitting = [(name, value) for name, value in values if 0 < len(value.encode()) <= MAX_VALUE_BYTES]
    return dict(fitting[:MAX_PERSONAL_MACROS])


def render(creative: CreativeView, delivery: Delivery, now: datetime) -> Ad:
    profile, own_buttons = delivery.profile, [button.title for button in creative.buttons]
    texts = _variant_for(creative, profile.language)
    buttons = [*texts.buttons, *own_buttons[len(texts.buttons) :]][: len(own_buttons)]
    values = dict(delivery.words or {})
    if any("{" in text for text in (texts.title, texts.body, *buttons)):
        locale = _locale(texts.language)
        weekday = (local_time(profile.timezone, int(now.timestamp())).day - 1) % 7
        values["weekday"] = locale.days["stand-alone"]["wide"][weekday]
        values["country"] = locale.territories.get(profile.country, "")
    return Ad(
        creative_id=str(creative.id),
        title=fill_text(texts.title, values).strip(),
        body=fill_text(texts.body, values).strip(),
        icon=creative.icon_url,
        image=creative.image_url,
        badge=creative.badge_url,
        buttons=[fill_text(title, values) for title in buttons],
        vibration=creative.vibration,
    )


def _variant_for(creative: CreativeView, language: str) -> Variant:
    """The closest to the subscriber's language, or else the creative's own texts."""
    own = Variant.model_construct(
        language=creative.language, title=creative.title, body=creative.body, buttons=[]
    )
    by_language = {variant.language.lower(): variant for variant in (own, *creative.variants)}
    return next((by_language[tag] for tag in reversed(language_ranges(language)) if tag in by_language), own)


@lru_cache(256)
def _locale(language: str) -> Locale:
    for tag in reversed(language_ranges(language)):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag, sep="-")
    return Locale("en")
