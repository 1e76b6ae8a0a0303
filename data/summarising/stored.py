"""Choices and plans as links and saved segments hold them. What arrives here is untrusted."""

from dataclasses import fields
from typing import Any

from algorithms import UserError

from ..checks import Many, Number, Switch, Text
from ..limits import MAX_COLUMNS
from .plan import ROLES, STATISTICS, By, Measure, Plan

_NAME = Text(10_000)
_NEEDS = {"recency": "date", "tenure": "date", "trend": "date", "value": "amount", "order value": "amount"}
_OF_THE_LINES = ("recency", "frequency", "tenure", "value", "order value")


class StoredBy:
    """The spec of a `By`."""

    default = None

    def check(self, name: str, value: Any) -> By:
        specs = dict.fromkeys(("column", *ROLES, "as_of", "level"), _NAME) | {"day_first": Switch(False)}
        if not isinstance(value, dict) or set(value) - set(specs) or not value.get("column"):
            raise UserError(f"{name} must name a column, and the roles of others.")
        return By(**_checked(value, specs))


def _checked(record: dict[str, Any], specs: dict[str, Any]) -> dict[str, Any]:
    return {key: each if each is None else specs[key].check(key, each) for key, each in record.items()}


def plan_from(record: Any) -> Plan:
    """From `asdict` of a plan. Raises ValueError, TypeError or KeyError if it is none."""
    by = StoredBy().check("by", record["by"])
    texts = {each.name: _NAME for each in fields(Measure)}
    measures = tuple(Measure(**_checked(each, texts)) for each in record["measures"][:MAX_COLUMNS])
    plan = Plan(
        by,
        measures,
        Many(_NAME, 2).check("refunds", record["refunds"]),
        Many(Number(0.0, -1e6, 1e6), 2).check("span", record["span"]),
    )
    is_whole = all(
        each.statistic in STATISTICS
        and getattr(by, _NEEDS.get(each.statistic, "column"))
        and (each.column or each.statistic in _OF_THE_LINES)
        for each in measures
    )
    if not is_whole or 1 in (len(plan.refunds), len(plan.span)):
        raise ValueError
    return plan
