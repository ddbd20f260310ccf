"""Telling a click that no person made."""

import re
from collections.abc import Mapping

from core.security.client_address import Address
from core.suppressions.matching import Suppressed

# Programs that say what they are. A plain HTTP client is none of them: operators test links with those.
_BOT = re.compile(
    r"(?<!cu)bot(?![a-z])|crawler|spider|slurp|archiver|scanner|\+https?://|link[ _-]?check|validator|preview"
    r"|facebookexternalhit|facebookcatalog|meta-external|^whatsapp/|embedly|iframely|vkshare|lighthouse"
    r"|google-(?:safety|inspectiontool|read-aloud|adwords)|mediapartners-google|googleother|pingdom|statuscake"
    r"|site24x7|virustotal|urlscan|proofpoint|mimecast|barracuda|safelinks"
    r"|ms-office|microsoft office|phantomjs",
    re.IGNORECASE,
)


def bot_reason(
    method: str, headers: Mapping[str, str], address: Address, suppressed: Suppressed | None
) -> str:
    """Empty for a click that counts."""
    if _BOT.search(headers.get("user-agent", "")[:1000]):
        return "known_bot"
    if method == "HEAD":
        return "link_check"
    purpose = " ".join(headers.get(name, "") for name in ("sec-purpose", "purpose", "x-purpose", "x-moz"))
    if re.search("prefetch|preview", purpose, re.IGNORECASE):
        return "prefetch"
    return "suppressed" if suppressed and suppressed.holds(address) else ""
