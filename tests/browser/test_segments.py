"""From a spreadsheet to named segments, a slide, a report and next month's rows."""

import io
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image
from playwright.sync_api import expect
from pptx import Presentation

import clusterlab
from algorithms import SteppedKMeans
from tests.browser.test_explorer import drag, on_map, selects, show

NAME = "=<b>Big</b> $1 & $2 buyers"


def buyers(count, seed):
    """Buyer i is of kind i % 3. The kinds differ by ratios."""
    levels = np.array([[3, 3], [8, 3], [8, 8]])[np.arange(count) % 3]
    amounts = np.exp(np.random.RandomState(seed).normal(levels, 0.3)).round(2)
    return pd.DataFrame(
        {"buyer": [f"Shop {n}" for n in range(count)], "food": amounts[:, 0], "soap": amounts[:, 1]}
    )


def test_an_analysts_journey(visitor, tmp_path):
    rows = buyers(90, 0)
    rows.loc[[2, 5], "soap"] *= 8
    visitor.open()
    assert not [url for url in visitor.requests if "Plotly" in url]
    visitor.drop("buyers.csv", rows.to_csv(index=False).encode())
    visitor.shows("on a log scale")
    visitor.go("k-means").type("Clusters k", 3)
    visitor.press("Results").press("Describe as segments")
    visitor.shows("3 segments in 90 rows")
    visitor.type("Name of segment 3", NAME)

    visitor.view("How they differ")
    assert Image.open(io.BytesIO(visitor.download("PNG"))).size == (2560, 1440)
    slide = "".join(ElementTree.fromstring(visitor.download("SVG")).itertext())
    assert all(text in slide for text in ("How the segments differ", f"3 · {NAME}", "Soap"))
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download("Workbook")))["Rows"]
    assert [cell.value for cell in sheet[4]][3:] == [2, NAME, "no", None]
    assert f"3 · {NAME}" in [
        each.shapes.title.text for each in Presentation(io.BytesIO(visitor.download("Slides"))).slides
    ]
    (tmp_path / "report.html").write_bytes(visitor.download("Report"))
    saved = visitor.download("Save segments")

    # Another day: other data is open, and only the saved file is left.
    visitor.forget().open_state("segments", size=50, segments_view="new")
    later = buyers(9, 1).iloc[2:][["soap", "buyer", "food"]]
    later.loc[8, "food"] = 1e9
    visitor.give("Saved segments", "buyers.segments.json", saved)
    visitor.give("New rows", "short.csv", later.drop(columns="soap").to_csv(index=False).encode())
    visitor.shows("lack the column “soap”")
    visitor.give("New rows", "later.csv", later.to_csv(index=False).encode())
    assigned = pd.read_csv(io.BytesIO(visitor.download("Assigned rows")))
    assert assigned.cluster[:6].tolist() == [2, 0, 1] * 2
    assert (assigned.cluster_name[0], assigned.unlike.tolist()) == (f"'{NAME}", [False] * 6 + [True])

    visitor.page.goto((tmp_path / "report.html").as_uri())
    expect(visitor.page.locator("figure .legendtext").filter(has_text=NAME).first).to_be_visible()


def districts(count, seed):
    """Three towns. In each, the districts are poor or rich."""
    random = np.random.default_rng(seed)
    town, wealth = np.arange(count) % 3, np.array([0, 0, 0, 6, 6])[np.arange(count) % 5]
    return pd.DataFrame(
        {
            "longitude": random.normal(np.array([-122.2, -118.2, -119.8])[town], 0.15).round(3),
            "latitude": random.normal(np.array([37.8, 34.1, 36.0])[town], 0.15).round(3),
            "rainfall": random.normal(np.array([60, 30, 10])[town], 3).round(1),
            "income": random.normal(30 + 8 * wealth, 2).round(1),
            "house value": random.normal(200 + 50 * wealth, 12).round(),
        }
    )


def names(visitor):
    return [box.input_value() for box in visitor.app.locator(".st-key-cards input").all()]


def test_a_steered_answer_outlasts_a_reload_and_agrees_with_its_deck_and_new_rows(visitor):
    rows = districts(600, 0)
    content, is_north = rows.to_csv(index=False).encode(), rows["latitude"] > 37
    visitor.open().drop("districts.csv", content)
    if (by_wealth := visitor.app.get_by_role("button", name="By wealth")).count():
        by_wealth.first.click()
    assert "income" in names(visitor.idle())[0]
    k = len(names(visitor))
    visitor.type("Name of segment 1", "Poor")
    visitor.app.locator(".st-key-edits_1").get_by_role("button", name="Split").first.click()
    assert names(visitor.idle())[0] == "Poor"
    assert len(names(visitor)) > k

    show(visitor.page, "longitude", "latitude")
    drag(visitor.idle().page, on_map(visitor.page, (0.01, 0.3), (0.99, 0.3), (0.99, 0), (0.01, 0)))
    selects(visitor.page, is_north.sum())
    visitor.idle().press("Make a segment")
    visitor.type(f"Name of segment {len(names(visitor))}", "Bay Area")
    visitor.app.locator(".st-key-edits_1").get_by_role("button", name="Merge").first.click()
    visitor.idle().app.locator(".st-key-merge_menu button").first.click()
    steered = names(visitor.settled())

    visitor.page.reload()
    assert names(visitor.settled()) == steered
    visitor.shows("How they came about: 3 edits")
    titles = [each.shapes.title.text for each in Presentation(io.BytesIO(visitor.download("Slides"))).slides]
    assert {f"{number} · {name}" for number, name in enumerate(steered, 1)} <= set(titles)
    on_page = visitor.rows()["cluster_name"]
    assert (on_page == "Bay Area").equals(is_north)
    visitor.view("New rows").give("New rows", "again.csv", content)
    assert pd.read_csv(io.BytesIO(visitor.download("Assigned rows")))["cluster_name"].equals(on_page)

    visitor.view("Who they are").app.locator(f".st-key-badge_{len(steered) - 1} button").first.click()
    visitor.idle().press("Only these").shows("in 200 rows")
    visitor.go("k-means").shows("districts.csv: 200 rows")
    assert names(visitor.press("Back to all rows").go("Segments")) == steered


def test_the_notebooks_player_steps_inside_its_frame(visitor, tmp_path):
    X = np.log(buyers(30, 0)[["food", "soap"]])
    cell = clusterlab.show(SteppedKMeans(3, random_state=0).fit(X), X)._repr_html_()
    (tmp_path / "cell.html").write_text(f'<link rel="icon" href="data:,">{cell}', "utf-8")
    visitor.page.goto((tmp_path / "cell.html").as_uri())
    visitor.frame = visitor.page.frames[1]
    visitor.app.locator(".cl-caption").click()
    visitor.key("ArrowRight").says("Assign")
