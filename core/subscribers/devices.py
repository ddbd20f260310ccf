"""Browser, system and kind of device. The user agent itself is not kept."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Self

import ua_parser

from core.audiences.filters import Browser, DeviceType, Platform

# The first word that the parser's family or a hinted brand holds counts.
_BROWSERS: dict[str, Browser] = {
    "Edge": "edge",
    "Opera": "opera",
    "Samsung": "samsung",
    "Yandex": "yandex",
    "Firefox": "firefox",
    "Chrom": "chrome",
    "Safari": "safari",
}
_PLATFORMS: dict[str, Platform] = {
    "Android": "android",
    "iOS": "ios",
    "Windows": "windows",
    "Mac OS X": "macos",
    "macOS": "macos",
    "Chrome OS": "chromeos",
    **dict.fromkeys(("Linux", "Ubuntu", "Fedora", "Debian", "Linux Mint"), "linux"),
}


class Device(NamedTuple):
    browser: Browser
    platform: Platform
    device: DeviceType


class ClientHints(NamedTuple):
    """Chromium's headers, which stay true where the user agent is frozen or disguised."""

    brands: str = ""
    platform: str = ""
    mobile: str = ""

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> Self:
        return cls(*(headers.get(f"sec-ch-ua{suffix}", "")[:256] for suffix in ("", "-platform", "-mobile")))


_NO_HINTS = ClientHints()


@lru_cache(4096)
def describe_device(user_agent: str, hints: ClientHints = _NO_HINTS, touch: bool = False) -> Device:
    parsed = ua_parser.parse(user_agent).with_defaults()
    names = f"{parsed.user_agent.family} {hints.brands}"
    browser: Browser = next((name for word, name in _BROWSERS.items() if word in names), "other")
    platform = _PLATFORMS.get(hints.platform.strip('"')) or _PLATFORMS.get(parsed.os.family, "other")
    # An iPad calls itself a Mac.
    if platform == "macos" and browser == "safari" and touch:
        return Device(browser, "ios", "tablet")
    if platform in ("android", "ios"):
        is_phone = hints.mobile == "?1" or ("Mobile" in user_agent and "iPad" not in user_agent)
        return Device(browser, platform, "mobile" if is_phone else "tablet")
    return Device(browser, platform, "other" if platform == "other" else "desktop")
