"""The grid of columns."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

RANDOM = np.random.default_rng(0)
GROUP = np.arange(120) % 3
TABLE = pd.DataFrame(
    {
        **{f"score {at}": RANDOM.normal(9 * GROUP).round(2) for at in range(10)},
        "<b>size</b>": RANDOM.normal(50, 9, 120).round(1),
        "service": RANDOM.choice(["Poor", "Fair", "Good"], 120),
        "sex": RANDOM.choice(["F", "M"], 120),
    }
).to_csv(index=False)


def details(visitor, column):
    return visitor.page.locator("button[aria-expanded]").filter(
        has=visitor.page.get_by_text(column, exact=True)
    )


def menu(visitor, label):
    return visitor.page.get_by_label(label, exact=True)


def test_the_grid_changes_roles_and_orders_and_undo_and_a_reload_show_in_it(visitor):
    visitor.open().drop("mine.csv", TABLE.encode()).press("Clustered 12 of 13 columns")
    expect(details(visitor, "<b>size</b>")).to_contain_text("<b>size</b>")
    menu(visitor, "Role of sex").select_option("Clustered")
    visitor.idle().shows("Clustered 13 of 13 columns")
    visitor.press("Undo")
    expect(menu(visitor, "Role of sex")).to_have_value("sensitive")

    details(visitor, "service").click()
    visitor.press("Move Good up").settled().page.reload()
    details(visitor.settled(), "service").click()
    expect(visitor.page.locator(".cl-column-order li")).to_have_text(["↑Poor", "↑Good", "↑Fair"])


def test_many_columns_change_at_once_and_a_refused_change_springs_back(visitor):
    visitor.open().upload("mine.csv", TABLE.encode())
    menu(visitor, "Find columns").fill("SCORE")
    visitor.press("Cluster only these").shows("10 of 13 columns clustered")
    visitor.press("Take them out").shows("Choose at least one column")
    expect(menu(visitor, "Role of score 0")).to_have_value("clustered")
