import numpy as np
import pandas as pd
import pytest

import clusterlab

CORNERS = np.array([[20, 20], [20, 80], [90, 20], [90, 80]])


def make_shoppers(count, seed):
    random, kind = np.random.RandomState(seed), np.arange(count) % 4
    income, spending = random.normal(CORNERS[kind], 5).T
    return pd.DataFrame(
        {
            "shopper": [f"Shopper {number}" for number in range(count)],
            "income": income * 1000,
            "spending": spending,
            "card": np.where(kind == 3, "yes", "no"),
            "region": random.choice(["North", "South", "East"], count),
        }
    )


@pytest.fixture(scope="session")
def shoppers():
    """Row i is of kind i % 4."""
    return make_shoppers


@pytest.fixture(scope="session")
def frame():
    rows = make_shoppers(120, 0).set_axis(np.arange(120)[::-1] * 10)
    rows.loc[0, "income"] = np.nan
    return rows


@pytest.fixture(scope="session")
def found(frame):
    return clusterlab.segment(frame, ["income", "spending"], missing="skip")
