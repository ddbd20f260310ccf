"""The part of a report's statement that gives cost, and says how much of it is spread or unallocated."""

from core.reports.facts import NO_ID, OF_SEND, OF_SOURCE, OF_SUBSCRIBER, blank
from core.reports.question import Question
from core.reports.spans import DAY, END_OF_TIME, QUARTER, in_sql, within
from core.reports.vocabulary import GROUPINGS

COST_COUNTERS = ("cost", "spread_cost", "unallocated_cost")

# A cost without subscribers lies at noon, but must not be missing from "today so far" before then.
_MOMENT = "if(NOT based AND at > now(), starts, at)"
_STATED, _SPREAD, _UNALLOCATED = 0, 1, 2


def cost_part(question: Question) -> str:
    by = [f"by_{name}" for name in question.group_by]
    if question.dimensions.isdisjoint(OF_SEND):
        keys = question.keys(_of_share, _MOMENT)
        return f"""
            SELECT {", ".join([*keys, *_sums(question, "cost", _mark(question))])}
            FROM cost_shares WHERE {_shares(question)} {f"GROUP BY {', '.join(by)}" if by else ""}
        """
    # A cell of the table of subscribers by sends, from its corners. Rows and columns both add up exactly.
    cell = """(costs_to * sends_to / sends - costs_from * sends_to / sends)
        - (costs_to * sends_from / sends - costs_from * sends_from / sends)"""
    return f"""
        SELECT {", ".join([*by, *_sums(question, "cell", "greatest(share_mark, send_mark)")])}
        FROM (
            SELECT *, {cell} AS cell
            FROM ({_running_costs(question)}) AS shares
            JOIN ({_running_sends(question)}) AS weights USING (pool)
        )
        {f"GROUP BY {', '.join(by)}" if by else ""}
    """


def _sums(question: Question, amount: str, mark: str) -> list[str]:
    return question.sums(
        {
            "cost": f"sum({amount})",
            "spread_cost": f"sumIf({amount}, {mark} = {_SPREAD})",
            "unallocated_cost": f"sumIf({amount}, {mark} = {_UNALLOCATED})",
        }
    )


def _running_costs(question: Question) -> str:
    names = [name for name in question.group_by if GROUPINGS[name].dimension not in OF_SEND]
    order = ", ".join([*(f"by_{name}" for name in names), "share_mark"])
    keys = [*question.keys(_of_share, _MOMENT, names), f"{_mark(question)} AS share_mark"]
    return f"""
        SELECT pool, {", ".join(keys)},
            sum(sum(cost)) OVER (PARTITION BY pool ORDER BY {order} ROWS UNBOUNDED PRECEDING) AS costs_to,
            costs_to - sum(cost) AS costs_from
        FROM cost_shares WHERE {_shares(question)} GROUP BY pool, {order}
    """


def _running_sends(question: Question) -> str:
    """The sends that the filters leave out come last, so that the others' running totals begin at zero."""
    names = [name for name in question.group_by if GROUPINGS[name].dimension in OF_SEND]
    order = ", ".join(["left_out", *(f"by_{name}" for name in names)])
    lacks = "true" if question.dimensions & {"launch", "creative_id"} else f"stated_campaign_id = {NO_ID}"
    left_out = f"NOT ({question.matches(_of_send, OF_SEND)}) AS left_out"
    return f"""
        SELECT * FROM (
            SELECT pool, {", ".join([*question.keys(_of_send, "", names), left_out])},
                any({_marking(lacks)}) AS send_mark, sum(sum(sent)) OVER (PARTITION BY pool) AS sends,
                sum(sum(sent)) OVER (PARTITION BY pool ORDER BY {order} ROWS UNBOUNDED PRECEDING)
                    AS sends_to,
                sends_to - sum(sent) AS sends_from
            FROM cost_shares
            WHERE basis = 'sends' AND {_near(question)} AND {question.matches(_of_share, ["source_id"])}
            GROUP BY pool, {order}
        )
        WHERE NOT left_out
    """


def _shares(question: Question) -> str:
    matching = question.matches(_of_share, question.filters.keys() - set(OF_SEND))
    in_time = in_sql(_MOMENT, question.stretch.spans)
    return f"basis = 'subscribers' AND {_near(question)} AND {in_time} AND {matching}"


def _near(question: Question) -> str:
    stretch = question.stretch
    return in_sql("day", within([(stretch.start - 2 * DAY, stretch.end + DAY)], 0, END_OF_TIME))


def _mark(question: Question) -> str:
    """Whether the question asks something of a cost that the cost does not state."""
    dimensions, stretch = question.dimensions, question.stretch
    if dimensions - {*OF_SOURCE, *OF_SUBSCRIBER, *OF_SEND}:
        return f"toUInt8({_UNALLOCATED})"
    if question.by_the_hour or dimensions & set(OF_SUBSCRIBER) - {"subid", "country"}:
        return _marking("true")
    lacks = [
        *(f"NOT states_{name}" for name in ("subid", "country") if name in dimensions),
        # Its day is cut in two. What has yet to happen is not cut off.
        f"toUInt32(starts) < {stretch.start}",
        f"toUInt32(least(ends, now() - {QUARTER})) > {stretch.end}",
        *(
            f"{question.key(name, _of_share, 'starts')} != {question.key(name, _of_share, 'ends - 1')}"
            for name in question.times
        ),
    ]
    return _marking(" OR ".join(lacks))


def _marking(lacks: str) -> str:
    return f"if({lacks}, if(based, {_SPREAD}, {_UNALLOCATED}), {_STATED})"


def _of_share(dimension: str) -> str:
    return dimension if dimension in (*OF_SOURCE, *OF_SUBSCRIBER) else blank(dimension)


def _of_send(dimension: str) -> str:
    return dimension
