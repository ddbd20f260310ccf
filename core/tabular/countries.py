"""Countries as other systems' reports name them."""

import unicodedata
from functools import cache

import pycountry

from core.tabular.table import name_key

_EVERYDAY_NAMES = {
    "GB": ("UK", "Great Britain"),
    "RU": ("Russia",),
    "TR": ("Turkey",),
    "KR": ("Korea", "Republic of Korea"),
    "AE": ("UAE",),
    "CI": ("Ivory Coast",),
    "CD": ("DR Congo", "Democratic Republic of the Congo"),
    "CV": ("Cape Verde",),
    "PS": ("Palestine",),
    "MK": ("Macedonia",),
    "MO": ("Macau",),
    "BN": ("Brunei",),
    "SZ": ("Swaziland",),
    "XK": ("XK", "Kosovo"),
    "": ("unknown", "other", "XX", "ZZ", ""),
}


def read_country(text: str) -> str:
    """A two-letter code from any code or English name, and "" for an unknown country."""
    code = _codes().get(_key(text))
    if code is None:
        raise ValueError(f"{text[:40]!r} is not a country. Use a code such as DE, or the English name.")
    # Without its slash, `N/A` would be Namibia.
    return "" if text.upper() == "N/A" else code


def _key(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.replace("&", "and"))
    return name_key("".join(letter for letter in letters if not unicodedata.combining(letter)))


@cache
def _codes() -> dict[str, str]:
    kinds = ("alpha_2", "alpha_3", "name", "common_name", "official_name")
    everyday = {_key(name): code for code, names in _EVERYDAY_NAMES.items() for name in names}
    return everyday | {
        _key(name): country.alpha_2
        for country in pycountry.countries
        for kind in kinds
        if (name := getattr(country, kind, ""))
    }
