"""Two made-up files of the kind that an analyst brings, for a visitor who has none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import RandomState

from .sources import Upload
from .summarising import By

_MEMBERS = {
    # share, age, visits a month, minutes a visit, classes a month, spend a month, chance of cancelling
    "early lifters": (0.24, 29, 17, 80, 0.4, 22, 0.05),
    "class regulars": (0.26, 38, 11, 55, 9.0, 35, 0.08),
    "spa guests": (0.15, 58, 7, 105, 1.5, 120, 0.10),
    "drifters": (0.35, 33, 2, 35, 0.2, 5, 0.46),
}
_BUYERS = {
    # share, orders, price of an item, first and last day of their custom
    "loyal": (0.20, 14, 18, (0, 730)),
    "lapsed": (0.35, 3, 14, (0, 250)),
    "new": (0.30, 2, 16, (620, 730)),
    "gift buyers": (0.15, 4, 95, (100, 730)),
}


def _gym_members(random: RandomState) -> pd.DataFrame:
    kinds = np.array(list(_MEMBERS.values()))
    _, age, visits, minutes, classes, spend, risk = kinds[random.choice(len(kinds), 400, p=kinds[:, 0])].T
    frame = pd.DataFrame(
        {
            "Member ID": [f"M{1001 + row}" for row in range(len(age))],
            "Age": np.maximum(random.normal(age, 6), 18).round(),
            "Visits a month": (visits * random.lognormal(0, 0.2, len(age))).round(1),
            "Minutes a visit": np.round(random.normal(minutes, 9)),
            "Classes a month": (classes * random.lognormal(0, 0.25, len(age))).round(1),
            "Extra spend": (spend * random.lognormal(0, 0.35, len(age))).round(2),
            "Cancelled": np.where(random.uniform(size=len(age)) < risk, "yes", "no"),
        }
    )
    frame.loc[random.choice(len(frame), 9, replace=False), "Age"] = np.nan
    return frame


def _shop_orders(random: RandomState) -> pd.DataFrame:
    kinds, lines = list(_BUYERS.values()), []
    for customer, kind in enumerate(random.choice(len(kinds), 600, p=[each[0] for each in kinds]), 1):
        _, orders, price, (first, last) = kinds[kind]
        for day in random.randint(first, last, 1 + random.poisson(orders - 1)):
            amounts = (price * random.lognormal(0, 0.3, random.randint(1, 4))).round(2)
            lines += [(day, f"C{customer:04}", amount) for amount in amounts]
            if random.uniform() < 0.03:
                lines.append((min(day + 9, 729), f"C{customer:04}", -amounts[0]))
    frame = pd.DataFrame(sorted(lines), columns=["Date", "Customer", "Amount"])
    return frame.assign(Date=(np.datetime64("2024-01-01") + frame["Date"].to_numpy()).astype(str))


@dataclass(frozen=True)
class ExampleTable:
    title: str
    about: str
    rows: Callable[[RandomState], pd.DataFrame]
    by: By | None = None

    @property
    def name(self) -> str:
        return f"{self.title} (made up)"

    def upload(self) -> Upload:
        content = self.rows(RandomState(0)).to_csv(index=False, lineterminator="\n").encode()
        return Upload(content, self.name, private=False, typed=True)


TABLES = (
    ExampleTable("Gym members", "400 made-up members, and who cancelled.", _gym_members),
    ExampleTable("Shop orders", "A made-up log of two years' purchases.", _shop_orders, By("Customer")),
)
