"""A log as periods to compare, in each of which recency counts from that period's own end."""

from dataclasses import replace

import numpy as np

from algorithms import UserError

from ..table import Table
from .dates import read_dates, spelt
from .plan import Plan, Summarised


def undated(plan: Plan) -> Plan:
    return replace(plan, by=replace(plan.by, as_of=None), span=())


def days_covered(plan: Plan) -> tuple[float, float] | None:
    """The first and the last day that the plan's rows were measured on."""
    if not plan.span:
        return None
    return plan.span[0], float(np.datetime64(plan.by.as_of, "D").astype(int)) if plan.by.as_of else plan.span[
        1
    ]


def middle_day(plan: Plan) -> str:
    return spelt(sum(plan.span) // 2)


def has_later_lines(plan: Plan) -> bool:
    covered = days_covered(plan)
    return covered is not None and covered[1] < plan.span[1]


def later_lines(table: object) -> Table:
    """The log with only the lines after the day that its summary counts from."""
    if not isinstance(table, Summarised) or not has_later_lines(table.plan):
        raise UserError(
            "Give the rows to compare with. Only segments of a log that were found up to some day, as with "
            "by=By('Customer', as_of='2024-06-30'), have later lines of their own."
        )
    log, by, covered = table.log, table.plan.by, days_covered(table.plan)
    assert covered is not None
    is_later = log.is_data & (read_dates(log.frame[by.date], by.day_first).days > covered[1])
    return Table(log.frame[is_later].reset_index(drop=True), log.name)
