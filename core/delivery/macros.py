"""The `{macro}`s of a creative's target URL."""

import re
from collections.abc import Mapping
from urllib.parse import quote

TOKEN_NAMES = ("token1", "token2", "token3", "token4", "token5")
MACRO_NAMES = frozenset(
    {
        *("click_id", "campaign_id", "creative_id", "source_id", "channel", "subid"),
        *("country", "language", "device", "os", "browser", "days", *TOKEN_NAMES),
    }
)
MACRO = re.compile(r"\{([^{}]*)\}")


def fill_macros(url: str, values: Mapping[str, object]) -> str:
    """One pass, so that a value which looks like a macro stays text."""
    return MACRO.sub(lambda found: quote(str(values[found[1]]), safe=""), url)
