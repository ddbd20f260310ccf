"""How to read a cost file: what a request may say, and what a saved mapping keeps."""

import json
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from core.currencies.amounts import Currency, DecimalMark
from core.reports.query import Day
from core.resources.fields import Input, Line, TimeZone
from core.tabular.values import DateOrder

CostField = Literal[
    "date", "source", "cost", "subid", "country", "campaign", "currency", "timezone", "account"
]  # fmt: skip

# As a field's column, this leaves a recognised column unread.
NO_COLUMN = "-"


def _from_json(given: Any) -> Any:
    return (
        json.loads(given) if isinstance(given, str) and given.count("{") + given.count("[") < 500 else given
    )


class CostReading(Input):
    """A column in the file stands over `account`, `source_id`, `currency` and `timezone`."""

    account: Line = Field("", description="The traffic account, such as the ad network's name.")
    source_id: UUID | None = Field(None, description="For a file that names no source.")
    currency: Currency | None = Field(None, description="Default: the reporting currency.")
    timezone: TimeZone | None = Field(None, description="Of the file's days. Default: the system setting.")
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2026.")
    decimal_mark: DecimalMark | None = Field(None, description="For amounts such as 1,250.")
    sheet: Line = Field("", description="Of a workbook in which several sheets hold a table.")
    date_column: Line = Field("", description="A header, where the usual ones do not fit. `-` is none.")
    source_column: Line = ""
    cost_column: Line = ""
    subid_column: Line = ""
    country_column: Line = ""
    campaign_column: Line = ""
    currency_column: Line = ""
    timezone_column: Line = ""
    account_column: Line = ""
    source_names: Annotated[dict[Line, UUID], BeforeValidator(_from_json)] = Field(
        {}, max_length=2000, description="From the file's name for a source to its id. In a form, as JSON."
    )


class CostImportOptions(CostReading):
    preview: bool = Field(False, description="Read the file, and store nothing.")
    mapping: Line = Field("", description="A saved mapping's name or id. Other fields stand over it.")
    day: Day | None = Field(None, description="For a file that has no dates.")
