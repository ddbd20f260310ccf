"""How a source's script asks visitors, and what its service worker does without an answer."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field

from core.resources.fields import Input, Line, Name
from core.resources.urls import WebUrl


def _check_template(template: str) -> str:
    if re.search(r"[{}]", re.sub(r"\{[^{}\s]+\}", "", template)):
        raise ValueError("Put a parameter of the landing URL in braces, like {utm_source}.")
    return template


def _check_worker_path(path: str) -> str:
    if not re.fullmatch(r"(/[\w-][\w.-]*)+\.js", path, re.ASCII):
        raise ValueError("Use a path on the site that ends in .js, like /push-booster-worker.js.")
    return path


# The script replaces each `{name}` with that query parameter of the landing URL.
Template = Annotated[Line, AfterValidator(_check_template)]


class _Document(Input):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class SdkSettings(_Document):
    prompt: Literal["soft", "native", "button"] = Field(
        "soft", description="Our own question first, the browser's at once, or only when the site calls."
    )
    delay_seconds: int = Field(0, ge=0, le=600)
    ask_again_days: int = Field(7, ge=1, le=365, description="How long a refusal holds.")
    title: Name = "Get notifications from this site?"
    text: Line = "News and sponsored offers. You can turn them off at any time."
    accept_label: Name = Field("Allow", max_length=40)
    decline_label: Name = Field("No, thanks", max_length=40)
    home_screen_text: Line = Field(
        "Tap Share, then Add to Home Screen, and open this site from there.",
        description="Shown on iPhone and iPad, where only Home Screen apps get notifications. Blank: never.",
    )
    click_id_template: Template = "{click_id}"
    token1_template: Template = "{token1}"
    token2_template: Template = "{token2}"
    token3_template: Template = "{token3}"
    token4_template: Template = "{token4}"
    token5_template: Template = "{token5}"


class WorkerSettings(_Document):
    path: Annotated[Line, AfterValidator(_check_worker_path)] = Field(
        "/push-booster-worker.js", description="Where the site serves the one-line worker file."
    )
    fallback_title: Line = Field("", description="Blank: the site's host name.")
    fallback_body: Line = "See what is new."
    fallback_icon_url: WebUrl | None = None
    fallback_url: WebUrl | None = Field(None, description="Default: the site's home page.")
