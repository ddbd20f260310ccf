"""Where a click leads: a web address that may hold `{macro}`s after its host."""

import re
from collections.abc import Set
from difflib import get_close_matches
from typing import Annotated

from pydantic import AfterValidator

from core.delivery.macros import MACRO, MACRO_NAMES
from core.resources.urls import UrlText, check_web_url


def check_macros(url: str, names: Set[str]) -> str:
    for name in MACRO.findall(url):
        if name not in names:
            closest = get_close_matches(name.lower(), names, n=1)
            hint = f" Did you mean {{{closest[0]}}}?" if closest else ""
            known = ", ".join(f"{{{macro}}}" for macro in sorted(names))
            raise ValueError(f"Unknown macro {{{name}}}.{hint} The macros are {known}.")
    if re.search(r"[{}]", MACRO.sub("", url)):
        raise ValueError("A brace is not part of a macro. Write a literal one as %7B or %7D.")
    return url


TargetUrl = Annotated[
    UrlText, AfterValidator(check_web_url), AfterValidator(lambda url: check_macros(url, MACRO_NAMES))
]
