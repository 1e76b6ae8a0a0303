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
    visitor.type("Name of segment 2", NAME)

    assert Image.open(io.BytesIO(visitor.download("PNG"))).size == (2560, 1440)
    slide = "".join(ElementTree.fromstring(visitor.download("SVG")).itertext())
    assert all(text in slide for text in ("buyers: 3 segments", f"2 · {NAME} (30)", "soap"))
    sheet = openpyxl.load_workbook(io.BytesIO(visitor.download("Workbook")))["Rows"]
    assert [cell.value for cell in sheet[4]][3:] == [2, NAME, "no", None]
    assert f"2 · {NAME}" in [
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
    expect(visitor.page.locator("figure .legendtext").filter(has_text=NAME)).to_have_count(3)


def test_the_notebooks_player_steps_inside_its_frame(visitor, tmp_path):
    X = np.log(buyers(30, 0)[["food", "soap"]])
    cell = clusterlab.show(SteppedKMeans(3, random_state=0).fit(X), X)._repr_html_()
    (tmp_path / "cell.html").write_text(f'<link rel="icon" href="data:,">{cell}', "utf-8")
    visitor.page.goto((tmp_path / "cell.html").as_uri())
    visitor.frame = visitor.page.frames[1]
    visitor.app.locator(".cl-caption").click()
    visitor.key("ArrowRight").says("Assign")
