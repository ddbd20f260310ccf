"""Browser, system and kind of device. The user agent itself is not kept."""

from functools import lru_cache
from typing import NamedTuple

import ua_parser

from core.audiences.filters import Browser, DeviceType, Platform

# The first word that the parser's family holds counts.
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
    "Chrome OS": "chromeos",
    **dict.fromkeys(("Linux", "Ubuntu", "Fedora", "Debian", "Linux Mint"), "linux"),
}


class Device(NamedTuple):
    browser: Browser
    platform: Platform
    device: DeviceType


@lru_cache(4096)
def describe_device(user_agent: str) -> Device:
    parsed = ua_parser.parse(user_agent).with_defaults()
    family = parsed.user_agent.family
    browser: Browser = next((name for word, name in _BROWSERS.items() if word in family), "other")
    platform = _PLATFORMS.get(parsed.os.family, "other")
    if platform in ("android", "ios"):
        is_tablet = "iPad" in user_agent or (platform == "android" and "Mobile" not in user_agent)
        return Device(browser, platform, "tablet" if is_tablet else "mobile")
    return Device(browser, platform, "other" if platform == "other" else "desktop")
