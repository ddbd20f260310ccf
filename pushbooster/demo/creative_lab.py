"""Rotation modes, icons, translations and compliance lists for the sample campaigns."""

from io import BytesIO
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from core.campaigns.creatives import CREATIVES, CreativeCreate
from core.campaigns.resource import CAMPAIGNS
from core.creatives.compliance_rules import COMPLIANCE_RULES, ComplianceRuleBatch
from core.creatives.images import IMAGES
from core.resources.context import Context
from core.suppressions.resource import SUPPRESSIONS, SuppressionBatch
from pushbooster.demo.records import Progress

_ROTATION: dict[str, dict[str, Any]] = {
    "travel": {"creative_selection_mode": "adaptive_profit_weighted", "rotation": {"repeats": "any_time"}},
    "headlines": {"creative_selection_mode": "profit_ranked_rotation"},
    "savings": {"creative_selection_mode": "round_robin"},
}
_COLOURS = {
    **{"headlines": "#b91c1c", "travel": "#0369a1", "savings": "#15803d"},
    **{"streaming": "#6d28d9", "puzzle": "#c2410c", "cookware": "#44403c"},
}
_OFFER = "https://offers.example/{key}?click_id={{click_id}}"
_NEW_CREATIVES: dict[str, dict[str, Any]] = {
    "travel": {
        "title": "Flights from {city|your city}",
        "body": "{weekday}'s lowest fares.",
        "variants": [
            {"language": "de", "title": "Flüge ab {city|deiner Stadt}", "body": "Die Preise am {weekday}."},
            {
                "language": "fr",
                "title": "Vols depuis {city|votre ville}",
                "body": "Les prix de ce {weekday}.",
            },
        ],
    },
    # The rules below block this one.
    "cookware": {"title": "The miracle pan", "body": "Nothing ever sticks."},
}


async def add_creative_lab(context: Context, progress: Progress) -> None:
    ids = progress.campaign_ids
    for key, fields in _ROTATION.items():
        await CAMPAIGNS.update(context, ids[key], CAMPAIGNS.update_input.model_validate(fields))
    for key, fields in _NEW_CREATIVES.items():
        await CREATIVES.create(
            context, CreativeCreate(campaign_id=ids[key], target_url=_OFFER.format(key=key), **fields)
        )
    for key, colour in _COLOURS.items():
        icon = await IMAGES.upload(context, f"{key}.png", _icon(key[0].upper(), colour))
        await context.session.exec(
            CREATIVES.table.update().filter_by(campaign_id=ids[key]).values(icon_url=icon.url)
        )
    for rules in (
        ComplianceRuleBatch(
            kind="word", values=["miracle", "guaranteed win", "virus detected"], note="Misleading"
        ),
        ComplianceRuleBatch(kind="domain", values=["prizes.example"], note="Stopped paying"),
    ):
        await COMPLIANCE_RULES.add_many(context, rules)
    for suppressions in (
        SuppressionBatch(kind="subid", values=["staging"], note="Our own tests"),
        SuppressionBatch(kind="ip_range", values=["3fff:1::/32"], note="A hosting company"),
    ):
        await SUPPRESSIONS.add_many(context, suppressions)


def _icon(letter: str, colour: str) -> BytesIO:
    image, file = Image.new("RGB", (192, 192), colour), BytesIO()
    ImageDraw.Draw(image).text((96, 96), letter, "white", ImageFont.load_default(120), anchor="mm")
    image.save(file, "PNG")
    return file
