"""A creative's words: `{macro|fallback}`s, and variants for other languages."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from core.audiences.filters import Language
from core.resources.fields import Input, Name, Text

TEXT_MACROS = ("city", "region", "country", "weekday")
ATTRIBUTE_PREFIX = "attr."
# So many values of this length still fit in a push.
MAX_PERSONAL_MACROS, MAX_VALUE_BYTES = 6, 100
# Doubled braces stand for themselves, and so do braces around anything that is not shaped like a name.
_MACRO = re.compile(r"\{\{|\}\}|\{(attr\.[^{}|]+|[A-Za-z_][\w.]*)(?:\|([^{}]*))?\}")


def texts_of(creative: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Every text that a subscriber may read, after the name of its field."""
    yield "title", creative["title"]
    yield "body", creative["body"]
    for button in creative["buttons"]:
        yield "buttons", button["title"]
    for variant in creative["variants"]:
        for text in (variant["title"], variant.get("body", ""), *variant.get("buttons", ())):
            yield "variants", text


def personal_macros(texts: Iterable[tuple[str, str]]) -> frozenset[str]:
    """Those whose values are in no profile, and so have to travel in the trigger."""
    names = frozenset(found[1] for _, text in texts for found in _MACRO.finditer(text) if found[1])
    return names - {"country", "weekday"}


def fill_text(text: str, values: Mapping[str, str]) -> str:
    """One pass, so that a value which looks like a macro stays text."""
    return _MACRO.sub(lambda found: values.get(found[1]) or found[2] or "" if found[1] else found[0][0], text)


def literal(text: str) -> str:
    """The text, written so that none of it is read as a macro."""
    return text.replace("{", "{{").replace("}", "}}")


def _check_macros(text: str) -> str:
    for found in _MACRO.finditer(text):
        name = found[1]
        if name and name not in TEXT_MACROS and not name.startswith(ATTRIBUTE_PREFIX):
            closest = get_close_matches(name.lower(), TEXT_MACROS, n=1)
            hint = f" Did you mean {{{closest[0]}}}?" if closest else ""
            known = ", ".join(f"{{{macro}}}" for macro in (*TEXT_MACROS, ATTRIBUTE_PREFIX + "NAME"))
            raise ValueError(
                f"Unknown macro {{{name}}}.{hint} The macros are {known}. Write a brace as {{{{."
            )
        if name and name != "weekday" and found[2] is None:
            raise ValueError(
                f"Not every subscriber has a {{{name}}}. Give a fallback, as in {{{name}|other text}}."
            )
    return text


def _never_empty(text: str) -> str:
    if not fill_text(text, {"weekday": "day"}).strip():
        raise ValueError("This would be empty for a subscriber with no value for its macros.")
    return text


Title = Annotated[Name, AfterValidator(_check_macros), AfterValidator(_never_empty)]
Body = Annotated[Text, AfterValidator(_check_macros)]


class Variant(Input):
    language: Language = Field(description="`pt` also serves `pt-BR`, unless that has its own variant.")
    title: Title
    body: Body = ""
    buttons: list[Title] = Field([], max_length=2, description="The buttons' titles, in order.")


def _one_per_language(variants: list[Variant]) -> list[Variant]:
    languages = [variant.language.lower() for variant in variants]
    if repeated := next((language for language in languages if languages.count(language) > 1), None):
        raise ValueError(f"There are two variants for {repeated}.")
    return variants


Variants = Annotated[list[Variant], Field(max_length=50), AfterValidator(_one_per_language)]
