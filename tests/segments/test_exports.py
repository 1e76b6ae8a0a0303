"""Figures, the report and the workbook."""

import html
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import clusterlab
from benchmarks.serving import ROOT
from data import ReadOptions, read_table
from segments.outputs.colours import DARK, PALETTE
from segments.outputs.figures import KINDS

MARKUP = "=<img src=x>$a$ %{y}"
RANDOM = np.random.RandomState(0)


def test_figures_hold_the_tables_own_numbers(found, frame):
    first = frame[found.labels.eq(0).fillna(False)]
    dots = found.figure().data[0]
    np.testing.assert_allclose(dots.x, first.income)
    assert (dots.text, dots.name) == (tuple(first.shopper), "1 · Low income, low spending (30)")
    assert found.figure("profiles", "spending").data[1].text[1] == f"{first.spending.median():.1f}"
    assert found.figure("spread", "income").data[0].median[0] == pytest.approx(first.income.median())
    assert found.figure("makeup", "card").data[1].x[1:] == (0, 0, 0, 1)
    with pytest.raises(ValueError, match="cannot show “card”"):
        found.figure("spread", "card")


def test_users_text_stays_text(frame):
    hostile = frame.assign(shopper=MARKUP + frame.shopper, card=MARKUP + frame.card, sex=MARKUP + frame.card)
    found = clusterlab.segment(hostile.rename(columns={"income": MARKUP}), k=4).rename([MARKUP])
    for kind in KINDS:
        text = str(found.figure(kind).to_dict())
        assert "=&lt;img src=x&gt;&#36;a&#36; &#37;{y}" in text, kind
        assert not re.search(r"<img|\$a", text), kind
    for page in (found._repr_html_(), found.report().partition("<script>")[0]):
        assert html.escape(MARKUP).replace("$", "<span>$</span>") in page
        assert "<img" not in page
    assert "$a" not in found._repr_html_()
    cells = [
        cell
        for sheet in openpyxl.load_workbook(io.BytesIO(found.workbook()))
        for row in sheet
        for cell in row
    ]
    assert {cell.data_type for cell in cells if MARKUP in str(cell.value)} == {"s"}


def test_the_workbook_holds_rows_profiles_and_method(frame):
    found = clusterlab.segment(frame, k=4, missing="impute").rename({0: "Savers"})
    sheets = pd.read_excel(io.BytesIO(found.workbook()), sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["Rows", "Profiles", "Method", "Columns"]
    assert sheets["Rows"].cluster_name.tolist() == [found.names[label] for label in found.labels]
    assert sheets["Rows"].imputed.dropna().to_dict() == {119: f"income = {frame.income.median():.15g}"}
    np.testing.assert_allclose(sheets["Profiles"].spending, [*found.profiles.spending, frame.spending.mean()])
    assert dict(sheets["Method"].to_numpy())["Missing values"].startswith("1 cell.")


def test_the_workbook_marks_the_rows_held_out_and_has_no_negative_share(shoppers):
    found = clusterlab.segment(shoppers(400, 0), outcome="card")
    sheets = pd.read_excel(io.BytesIO(found.workbook()), sheet_name=None, engine="openpyxl")
    held_out = sheets["Rows"][sheets["Rows"].held_out == "yes"]
    np.testing.assert_allclose(
        held_out.card.eq("yes").groupby(held_out.cluster).mean(), found.outcomes["mean"]
    )
    assert (sheets["Profiles"].filter(like="region").to_numpy() >= 0).all()


@pytest.mark.parametrize(
    ("rows", "how"),
    [
        ({"x": [1.5, 2, 9]}, {"k": 3}),
        ({"x": [1.5, 2, 9], "size": [1, 1, 1]}, {"k": 1}),
        ({"a": list("uvuvuvuv"), "b": list("ppqqrrpp")}, {"columns": ["a", "b"], "k": 2}),
        (
            {"a": ["lo", "hi", "mid"] * 4, "x": RANDOM.lognormal(0, 3, 12)},
            {"orders": {"a": ["lo", "mid", "hi"]}, "scaling": "log"},
        ),
        (
            np.vstack([RANDOM.normal(size=(20, 30)) + 1e9, np.full((1, 30), 1e9 + 50)]),
            {"clusterer": DBSCAN(11), "scaling": "none"},
        ),
    ],
)
def test_awkward_tables_give_every_export(rows, how):
    found = clusterlab.segment(pd.DataFrame(rows), **how)
    assert found.figure("splits").data
    assert found.report().count("<figure ") >= 3
    assert len(read_table(found.workbook(), "a.xlsx", ReadOptions(sheet="Rows")).frame) == len(found.labels)
    assigned = type(found).from_bytes(found.to_bytes()).assign(pd.DataFrame(rows))
    assert (assigned.cluster == found.labels)[found.labels >= 0].all()
    assert assigned.unlike.tolist() == (found.labels < 0).tolist()


def test_colours_are_the_players():
    for palette in (PALETTE, DARK):
        assert str(list(palette)).replace("'", '"') in (ROOT / "ui/web/player/theme.js").read_text("utf-8")
