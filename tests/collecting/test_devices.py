import pytest

from core.subscribers.devices import ClientHints, describe_device
from core.subscribers.zones import country_of_zone

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6"
ANDROID = f"Mozilla/5.0 (Linux; Android 10; K) {WEBKIT} Chrome/143.0.0.0"
WINDOWS = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {WEBKIT} Chrome/143.0.0.0 Safari/537.36"
LINUX = f"Mozilla/5.0 (X11; Linux x86_64) {WEBKIT} Chrome/143.0.0.0 Safari/537.36"
MAC = f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {SAFARI} Safari/605.1.15"
IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) {SAFARI} Mobile/15E148 Safari/604.1"
AGENTS = {
    f"{ANDROID} Mobile Safari/537.36": "chrome android mobile",
    f"{ANDROID} Safari/537.36": "chrome android tablet",
    f"{ANDROID} Mobile Safari/537.36".replace(
        "Chrome/", "SamsungBrowser/28.0 Chrome/"
    ): "samsung android mobile",
    f"{ANDROID} Mobile Safari/537.36 EdgA/143.0.0.0": "edge android mobile",
    "Mozilla/5.0 (Android 15; Mobile; rv:146.0) Gecko/146.0 Firefox/146.0": "firefox android mobile",
    "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:146.0) Gecko/20100101 Firefox/146.0": "firefox linux desktop",
    WINDOWS: "chrome windows desktop",
    f"{WINDOWS} Edg/143.0.0.0": "edge windows desktop",
    f"{WINDOWS} OPR/125.0.0.0": "opera windows desktop",
    WINDOWS.replace("Safari", "YaBrowser/25.10.0.0 Safari"): "yandex windows desktop",
    LINUX.replace("Linux x86_64", "CrOS x86_64 14541.0.0"): "chrome chromeos desktop",
    MAC: "safari macos desktop",
    IPHONE: "safari ios mobile",
    f"Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) {SAFARI} Mobile/15E148 Safari/604.1": "safari ios tablet",
    "curl/8.5.0": "other other other",
    "": "other other other",
}


@pytest.mark.parametrize("agent", AGENTS)
def test_a_user_agent_gives_browser_system_and_device(agent):
    assert " ".join(describe_device(agent)) == AGENTS[agent]


def test_hints_and_touch_correct_a_user_agent_in_disguise():
    assert describe_device(LINUX, ClientHints("", '"Android"', "?0")) == ("chrome", "android", "tablet")
    assert describe_device(LINUX, ClientHints("", '"Android"', "?1")) == ("chrome", "android", "mobile")
    assert describe_device(WINDOWS, ClientHints('"Chromium";v="143", "Opera";v="125"')).browser == "opera"
    assert describe_device(MAC, touch=True) == ("safari", "ios", "tablet")
    assert describe_device(WINDOWS, touch=True).device == "desktop"


def test_a_time_zone_names_its_country_under_old_names_too():
    zones = ("Europe/Oslo", "Europe/Kiev", "Asia/Saigon", "Africa/Asmera", "UTC", "Etc/GMT+3")
    assert [country_of_zone(zone) for zone in zones] == ["NO", "UA", "VN", "ER", "", ""]
