"""A log as periods to compare, each of the same length and with recency counted from its own end."""

from algorithms import UserError

from ..reading.dates import iso_date
from ..table import Table
from ..wording import counted
from .plan import Plan, Summarised, are_alike


def middle_day(plan: Plan) -> str:
    return iso_date(sum(plan.span) // 2)


def has_later_lines(plan: Plan) -> bool:
    return plan.period is not None and plan.period[1] < plan.span[1]


def later_period(table: object) -> Summarised:
    """The lines after the day that a summary counts from, summarised in the same way.

    If they cover a much longer or shorter time than the earlier ones, the period is as many days as the
    earlier one, up to the log's end.
    """
    if not isinstance(table, Summarised) or not has_later_lines(table.plan):
        raise UserError(
            "Give the rows to compare with. Only segments of a log that were found up to some day, as with "
            "by=By('Customer', as_of='2024-06-30'), have later lines of their own."
        )
    plan = table.plan
    assert plan.period
    n_later, end = plan.span[1] - plan.period[1], plan.span[1]
    if plan.n_days and not are_alike(plan.n_days, n_later):
        n_later = plan.n_days
    return plan.apply(table.log, own_end=True, start=end - n_later + 1)


def like_period(plan: Plan, log: Table) -> Summarised:
    """A log summarised over as long a time as the plan's own: its last days, if it is longer."""
    summary = plan.apply(log, own_end=True)
    if summary.plan.span == plan.span:  # The plan's own log, which may have been cut at some day.
        return plan.apply(log) if plan.by.as_of else summary
    n_days = summary.plan.n_days
    if plan.n_days and n_days and n_days > plan.n_days and not are_alike(plan.n_days, n_days):
        return plan.apply(log, own_end=True, start=summary.plan.span[1] - plan.n_days + 1)
    return summary


def check_like_length(plan: Plan, summary: Summarised) -> None:
    """Over a month, everyone has bought recently and nobody often, whatever they did over a year."""
    then, now = plan.n_days, summary.plan.n_days
    if then and now and not are_alike(then, now):
        raise UserError(
            f"The segments were found in {counted(then, 'day')} of a log, and this one covers "
            f"{counted(now, 'day')}. Recency, counts and totals depend on that length, so they cannot be "
            "compared. Give a log of the same length, or the whole log up to its last day: its last "
            f"{counted(then, 'day')} are then used."
        )
