"""What a site says of its subscribers, as names and values."""

from collections.abc import Mapping
from itertools import islice
from typing import Annotated

from pydantic import Field, StringConstraints

from core.subscribers.validation import Label

MAX_ATTRIBUTES = 50

Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]{1,40}$")]
Attributes = Annotated[dict[Key, Label], Field(max_length=MAX_ATTRIBUTES)]


def merge_attributes(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """An empty value removes its name. Past the limit, new names are dropped."""
    kept = ((name, value) for name, value in {**old, **new}.items() if value)
    return dict(islice(kept, max(MAX_ATTRIBUTES, len(old))))
