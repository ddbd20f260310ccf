"""Which of a campaign's creatives can be shown at all."""

from collections.abc import Iterable
from datetime import datetime

from core.campaigns.creatives import CreativeView
from core.campaigns.resource import CampaignView


def is_showable(creative: CreativeView, now: datetime) -> bool:
    started = creative.valid_from is None or creative.valid_from <= now
    return creative.state == "active" and started and (creative.valid_to is None or now < creative.valid_to)


def on_offer(campaign: CampaignView, creatives: Iterable[CreativeView], now: datetime) -> list[CreativeView]:
    """Those that somebody could get now, oldest first. In the fixed mode the fallback comes last."""
    showable = [creative for creative in creatives if is_showable(creative, now)]
    if campaign.creative_selection_mode != "fixed" or not showable:
        return showable
    settings, by_id = campaign.rotation, {creative.id: creative for creative in showable}
    wanted = dict.fromkeys((settings.fixed_creative_id or showable[0].id, settings.fallback_creative_id))
    return [by_id[id] for id in wanted if id in by_id]
