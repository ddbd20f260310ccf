"""Telling an operator what each postback did to its conversion."""

from collections.abc import Iterable

from msgspec.structs import replace

from core.conversions.assessing import as_first_word
from core.conversions.fold import Step, fold
from core.delivery.identity import Identity
from models.conversions import Conversion, Postback


def settle(identity: Identity, postbacks: Iterable[Postback]) -> tuple[Conversion, list[Postback]]:
    """The conversion, and its postbacks with their outcomes."""
    conversion, steps = fold(postbacks)
    return conversion, [_explained(identity, conversion, step) for step in steps]


def _explained(identity: Identity, conversion: Conversion, step: Step) -> Postback:
    if step.effect != "changed" and step.after:
        when = f"{step.after.at:%Y-%m-%d %H:%M:%S} UTC"
        if step.effect == "late":
            explanation = f"It says pending, but the conversion was decided by {when}."
            return replace(step.postback, outcome="late", reason="already_decided", explanation=explanation)
        shared = "click and transaction" if conversion.external_id else "click, with no transaction id,"
        explanation = f"The same {shared} had this status and amount since {when}."
        return replace(step.postback, outcome="duplicate", reason="nothing_new", explanation=explanation)
    postback = as_first_word(identity, step.postback)
    if postback.outcome == "counted" and conversion.amount is None and postback.reading.status != "rejected":
        explanation = (
            "No amount was read, so it adds no money. If one was sent, check which parameter has it."
        )
        return replace(postback, reason="no_amount", explanation=explanation)
    return postback
