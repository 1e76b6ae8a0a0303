"""A log's plan as saved segments of formats 1 and 2 hold it."""

from typing import Any

_DATED = ("recency", "tenure", "trend", "yearly trend", "latest")


def upgraded_plan(record: dict[str, Any]) -> dict[str, Any]:
    """With today's fields of `Plan`. Raises TypeError or ValueError if the record is damaged."""
    plan = dict(record)
    if refunds := plan.pop("refunds", None):
        column, word = refunds
        plan["statuses"] = [{"column": column, "refunds": [str(word).strip().lower()]}]
    # Those releases could take a time of day for the date, and read every line as of one and the same day.
    if len(set(plan.get("span", ()))) == 1 and not any(
        each["statistic"] in _DATED for each in plan["measures"]
    ):
        plan |= {"by": plan["by"] | {"date": None, "as_of": None}, "span": []}
    return plan
