"""The user's choices about how a log becomes one row for each ID."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.common import check_choice

from ..reading.dates import DateOrder, iso_date, read_dates
from ..wording import quoted

AUTOMATIC = "auto"
LEVELS = {"mean": "The mean", "latest": "The latest"}
ROLES = ("date", "amount", "quantity", "order")


@dataclass(frozen=True)
class By:
    """How to make one row for each ID of a log, or of a table by period.

    Parameters
    ----------
    column : str
        The ID or name that repeats.
    date, amount, quantity, order : str or None
        A column's name, None for no such column, or "auto" to look for one. `amount` is what a line is
        worth; without one, each number column gives its level, trend and shape. `quantity` multiplies an
        amount that is the price of one unit. `order` is the number that the lines of one order share.
    as_of : str, optional
        The day that recency counts from, by default the last. Later lines are left out.
    level : {"mean", "latest"}
        What stands for each ID in a table by period.
    day_first, year_first : bool, optional
        Whether 03/04/2024 is in April, and whether 24-02-05 is in 2024, where the other dates do not tell.
    keep_cancelled : bool
        Count cancelled and failed orders too.
    cancelled, refunds : sequence of str
        Further words, such as a shop's own codes, that mark a line as a cancelled order or as a refund.
    keep_far_dates : bool
        Keep the few lines whose dates lie far from all others.
    keep_stand_in_ids : bool
        Take an ID such as "Guest" for one person.
    sum_every_line : bool
        Add up the lines of an order even where all have the same amount, which is otherwise its total.
    rates : mapping or pairs
        For amounts in several currencies, what one unit of each is worth.

    Examples
    --------
    >>> By("Customer", amount="Paid", rates={"USD": 1, "EUR": 1.08}).rates
    (('EUR', 1.08), ('USD', 1.0))
    """

    column: str
    date: str | None = AUTOMATIC
    amount: str | None = AUTOMATIC
    quantity: str | None = AUTOMATIC
    order: str | None = AUTOMATIC
    as_of: str | None = None
    level: str = "mean"
    day_first: bool | None = None
    year_first: bool | None = None
    keep_cancelled: bool = False
    keep_far_dates: bool = False
    rates: tuple[tuple[str, float], ...] = ()
    cancelled: tuple[str, ...] = ()
    refunds: tuple[str, ...] = ()
    sum_every_line: bool = False
    keep_stand_in_ids: bool = False

    def __post_init__(self) -> None:
        for name, words in (("cancelled", self.cancelled), ("refunds", self.refunds)):
            object.__setattr__(self, name, (words,) if isinstance(words, str) else tuple(map(str, words)))
        check_choice("level", self.level, LEVELS)
        if self.as_of is not None:
            day = read_dates(pd.Series([str(self.as_of)]), self.date_order).days[0]
            if np.isnan(day):
                raise UserError(f"as_of must be a day, such as 2024-12-31; got {quoted(self.as_of)}.")
            object.__setattr__(self, "as_of", iso_date(day))
        try:
            rates = sorted((str(currency), float(rate)) for currency, rate in dict(self.rates or ()).items())
            is_valid = all(0 < rate < math.inf for _, rate in rates)
        except (TypeError, ValueError):
            is_valid = False
        if not is_valid:
            raise UserError(
                "rates must give each currency a positive number, as in {'USD': 1, 'EUR': 1.08}; "
                f"got {quoted(self.rates)}."
            )
        object.__setattr__(self, "rates", tuple(rates))

    @property
    def date_order(self) -> DateOrder | None:
        if self.year_first:
            return "ymd"
        if self.day_first is None:
            return None
        return "dmy" if self.day_first else "mdy"
