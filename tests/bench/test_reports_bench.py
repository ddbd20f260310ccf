"""That the benchmark's check can fail."""

import pytest

from bench.reports import require_equal
from pushbooster.stack.errors import StackError


def report(cost, sent=1):
    return {"rows": [{"cost": cost}], "totals": {"sent": sent}}


def test_a_report_that_is_empty_or_unlike_that_of_the_raw_events_fails_the_run():
    require_equal("day", report("1.00"), report("1.00"))
    with pytest.raises(StackError, match="differs"):
        require_equal("day", report("1.00"), report("1.000001"))
    with pytest.raises(StackError, match="empty"):
        require_equal("day", report("1.00", sent=0), report("1.00", sent=0))
