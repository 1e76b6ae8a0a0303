"""Settling the choices that were left automatic: the date, the amount, the orders and their statuses."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms import UserError

from ..columns import ColumnProfile
from ..columns.vocabulary import CATEGORY_WORDS, NAMING_WORDS, REFUND_WORDS, heading_words, mentions
from ..columns.words import word_key, words_of
from ..reading.dates import read_dates, read_hours
from ..wording import named
from . import amounts, roles
from .by import AUTOMATIC, ROLES, By
from .lines import Positions, numbers_of
from .plan import Plan
from .sample import Sample
from .statuses import Status, status_of

FEW_NUMBERS = 3
"""With no more number columns than this, a dated log has an amount, and a table by year needs its trends."""


def outline(by: By, frame: pd.DataFrame, sample: Sample) -> tuple[Plan, bool]:
    """A plan with every role found but no measures, and whether the lines are events rather than periods."""
    date = roles.likely_date(sample.frame, sample.varying) if by.date == AUTOMATIC else by.date
    is_joined = date in sample.profiles and sample.rules.fuller_summaries
    parts = roles.date_parts(str(date), sample.profiles) if is_joined else (date,)
    if by.date == AUTOMATIC and date is None and sample.rules.fuller_summaries:  # All in one year.
        wholes = (roles.date_parts(name, sample.profiles) for name in sample.profiles)
        date, *_ = parts = next((each for each in wholes if len(each) > 1), parts)
    others = [name for name in sample.varying if name not in parts]
    order = roles.likely_order(sample.frame, others) if by.order == AUTOMATIC else by.order
    if by.order == AUTOMATIC and order is None and sample.rules.fuller_summaries:
        order = roles.numbered_with_a_hash(sample.frame, others)
    plan = Plan(replace(by, date=date, order=order), (), date_parts=tuple(map(str, parts[1:])))

    numbers = [name for name in sample.numbers if name not in (*parts, order)]
    amount, quantity = by.amount, by.quantity
    if amount == AUTOMATIC:
        by_period = date and order is None and _is_by_period(sample.dates(plan), sample.owners, by)
        amount = None if by_period else _likely_amount(sample, numbers, dated=bool(date))
    if quantity == AUTOMATIC or not amount:
        likely_quantity = sample.rules.quantity or partial(amounts.likely_quantity, sample.frame)
        quantity = likely_quantity(numbers, amount) if amount else None
    plan = replace(plan, by=replace(plan.by, amount=amount, quantity=quantity))
    is_log = bool(amount or not numbers)
    plan = replace(plan, statuses=_statuses(frame, sample, plan) if is_log else ())
    if amount and order and not quantity and not by.sum_every_line:
        plan = replace(plan, is_order_total=_is_order_total(plan, amount, sample))
    if amount and sample.rules.fuller_summaries:
        plan = _with_refunded(plan, amount, frame)
    return plan, is_log


def columns_with_roles(plan: Plan) -> set[str]:
    return {getattr(plan.by, role) for role in ROLES} | set(plan.date_parts)


def _is_order_total(plan: Plan, amount: str, sample: Sample) -> bool:
    """Instalments share their order too, but not their date."""
    shared = [plan.by.column, plan.by.order, *filter(None, [plan.by.date])]
    orders = sample.frame.groupby(shared, observed=True).ngroup().fillna(-1).to_numpy(np.intp)
    return amounts.is_order_total(amount, numbers_of(sample.frame[amount]), orders)


def _with_refunded(plan: Plan, amount: str, frame: pd.DataFrame) -> Plan:
    """Refunds may be rare, so all the lines are asked."""
    if any(each.refunds for each in plan.statuses):  # They have lines of their own.
        return plan
    worth = numbers_of(frame[amount]) * (numbers_of(frame[plan.by.quantity]) if plan.by.quantity else 1)
    if not (refunded := amounts.likely_refunded(frame.select_dtypes("number"), amount, worth)):
        return plan
    # Its date or its tick marks a refund in part too, which does not cancel the order.
    statuses = tuple(each for each in plan.statuses if not mentions(REFUND_WORDS, each.column))
    return replace(plan, refunded=refunded, statuses=statuses)


def _is_by_period(dates: pd.Series, owners: Positions, by: By) -> bool:
    days = read_dates(dates, by.date_order).days
    if roles.is_by_period(owners, days):
        return True
    hours = read_hours(dates)
    return bool(np.isfinite(hours).all()) and roles.is_by_period(owners, days + hours / 24)


def _likely_amount(sample: Sample, numbers: list[str], dated: bool) -> str | None:
    frame, named_amount = sample.frame, sample.rules.amount or amounts.named_amount
    called = [name for name in sample.profiles if named_amount([name])]
    # Prices can pass for codes, and a frame may have text such as "$12.50".
    varying = [name for name in called if name in sample.varying and sample.profiles[name].kind != "date"]
    for names in (varying, called if dated else []):  # A fee may never change for an ID.
        readable = [name for name in names if np.isfinite(numbers_of(frame[name])).mean() > 0.2]
        readable = [name for name in readable if _may_be_amount(sample.profiles[name])]
        if amount := named_amount(
            readable if sample.rules.amount else amounts.without_quantities(frame, readable)
        ):
            return amount
    if dated and 0 < len(numbers) <= FEW_NUMBERS:
        plain = [name for name in numbers if sample.rules.amount or not amounts.is_beside_the_sale(name)]
        return max(reversed(plain or numbers), key=lambda name: bool((frame[name] % 1 > 0).any()))
    return None


def _may_be_amount(profile: ColumnProfile) -> bool:
    """Unlike "Payment ID", "Payment type" and "Paid"."""
    if profile.kind in ("date", "year", "yes/no", "tick"):
        return False
    return heading_words(profile.name)[-1] not in NAMING_WORDS | CATEGORY_WORDS


def _statuses(frame: pd.DataFrame, sample: Sample, plan: Plan) -> tuple[Status, ...]:
    """A column that differs between IDs but never within one is about the IDs, as an account's status is."""
    by, owners = plan.by, sample.owners
    has_several = np.bincount(owners)[owners] > 1
    names = [
        name
        for name in sample.profiles
        if name not in columns_with_roles(plan)
        and (name in sample.varying or not _differs_between_ids(sample.frame[name], owners, has_several))
    ]
    statuses = [
        status for name in names if (status := status_of(name, frame[name], by.cancelled, by.refunds))
    ]
    if given := [*by.cancelled, *by.refunds]:
        present = {word_key(word) for each in statuses for word in words_of(frame[each.column])[1]}
        if lacking := [word for word in given if word_key(word) not in present]:
            raise UserError(f"No column marks a line as {named(lacking)}. Check the spelling.")
    return tuple(statuses)


def _differs_between_ids(values: pd.Series, owners: Positions, among: NDArray[np.bool_]) -> bool:
    is_filled = values.notna().to_numpy()
    always = np.bincount(owners, ~is_filled)[owners] == 0
    return bool(
        values[among & always].nunique() > 1
        or 0 < (among & always).sum() == is_filled[among].sum() < among.sum()
    )
