"""The deck, read back with python-pptx."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation
from sklearn.cluster import DBSCAN, KMeans

import clusterlab
from segments.outputs.colours import PALETTE
from segments.outputs.slides.canvas import Line, height_of_lines

HOSTILE = ["=1+1", "http://x.test/a", "{=A1}", "<r>&%s {0}\x07</r>"]


def opened(found, **options):
    return Presentation(io.BytesIO(found.slides(**options)))


def text_of(slide):
    frames = [shape.text_frame for shape in slide.shapes if shape.has_text_frame]
    frames += [
        cell.text_frame for shape in slide.shapes if shape.has_table for cell in shape.table.iter_cells()
    ]
    return "\n".join(frame.text for frame in frames)


def charts(*slides):
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def sheet_of(chart):
    return openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active


def test_the_deck_tells_the_finding_each_segment_and_the_method(found):
    deck = opened(found.rename({0: "Savers"}))
    first, overview, plane, _, *each, method = deck.slides
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert first.shapes.title.text.startswith("The 119 shoppers fall into 4 segments by ")
    assert all(name in text_of(overview) for name in found.names[1:])
    savers = next(series for series in charts(plane)[0].plots[0].series if series.name == "1 · Savers")
    np.testing.assert_allclose(
        savers.values, found.table.frame.spending[found.labels.eq(0).fillna(False).to_numpy()]
    )
    assert [slide.shapes.title.text for slide in each][:2] == ["1 · Savers", f"2 · {found.names[1]}"]
    for slide, rule, typical in zip(each, found.rules.rule, found.notable(1).typical, strict=True):
        assert rule in text_of(slide).lower()
        assert typical in text_of(slide)
        assert len(charts(slide)) == 1
    assert "“income”" in text_of(method).partition("Bear in mind")[2]


def test_the_outcome_leads_and_the_changes_follow(shoppers):
    rows = shoppers(400, 0)
    found = clusterlab.segment(rows, ["income", "spending"], k=4, outcome="card", guided=False).rename(
        {3: "Rich: yes"}
    )
    slides = list(opened(found, changes=(changes := found.compare(rows[:200].assign(spending=20)))).slides)
    assert slides[0].shapes.title.text == "Card is highest in “Rich: yes”, at 100% against 25% overall"
    assert f"rule of thumb: {found.rules.rule[3]}." in text_of(slides[0]).lower()
    assert next(slide for slide in slides if "PROFILE" in text_of(slide)).shapes.title.text == "4 · Rich: yes"
    assert charts(slides[2])[0].plots[0].series[0].values == (1, 0, 0, 0)
    then, now = charts(*slides)[-1].plots[0].series
    assert (then.values, now.values) == ((100, 100, 100, 100), (100, 0, 100, 0))
    assert changes.sentence in "".join(map(text_of, slides))
    assert "Who moved where" in [slide.shapes.title.text for slide in slides]


def test_a_column_in_which_they_do_not_differ_is_no_finding():
    rows = pd.DataFrame(np.random.RandomState(0).normal([[0, 0], [9, 0]] * 40), columns=["visits", "age"])
    found = clusterlab.segment(rows, clusterer=KMeans(2, random_state=0), scaling="none")
    assert opened(found).slides[3].shapes.title.text == "The segments can be told apart by visits"


def test_the_theme_has_the_apps_colours(found):
    parts = (each.target_part for each in opened(found).slide_master.part.rels.values())
    theme = next(part.blob.decode() for part in parts if "theme" in part.partname)
    assert all(
        f'<a:accent{n}><a:srgbClr val="{ink.upper()}"' in theme for n, ink in enumerate(PALETTE[:6], 1)
    )


def test_each_workbook_holds_what_its_chart_shows_and_text_stays_text():
    values = np.random.RandomState(0).normal(np.eye(4).repeat(12, axis=0), 0.1)
    found = clusterlab.segment(pd.DataFrame(values, columns=HOSTILE), k=4).rename(HOSTILE)
    texts = set()
    for chart in charts(*opened(found).slides):
        sheet = sheet_of(chart)
        for reference in chart.element.xpath(".//c:strRef | .//c:numRef"):
            cells = np.ravel(sheet[reference[0].text.removeprefix("Sheet1!").replace("$", "")])
            shown = [each.text for each in reference.iterfind(".//{*}v")]
            if reference.tag.endswith("numRef"):
                assert [cell.value for cell in cells] == pytest.approx(list(map(float, shown)))
            else:
                assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
                    (each, "s", None) for each in shown
                ]
                texts |= set(shown)
    assert texts >= {"=1+1", "1 · =1+1", "{=A1}"}


def test_fifteen_long_names_stay_on_their_slides():
    grid = np.indices((5, 3)).reshape(2, -1).T.repeat(6, axis=0)
    found = clusterlab.segment(
        np.random.RandomState(0).normal(grid, 0.04), clusterer=KMeans(15, random_state=0)
    )
    deck = opened(found.rename([f"{number} " + "A very long name " * 5 for number in range(15)]))
    assert len(deck.slides) == 4 + 15 + 1
    for shape in (shape for slide in deck.slides for shape in slide.shapes):
        assert shape.left + shape.width <= deck.slide_width
        assert shape.top + shape.height <= deck.slide_height
        if shape.has_text_frame and shape.text:
            runs = [run for each in shape.text_frame.paragraphs for run in each.runs]
            needed = sum(
                height_of_lines([Line(run.text)], run.font.size.pt, shape.width.inches) for run in runs
            )
            assert needed <= shape.height.inches


@pytest.mark.parametrize(
    ("rows", "how"),
    [
        ({"x": [1.5, 2, 9]}, {"k": 3}),
        ({"x": [1.5, 2, 9], "size": [1, 1, 1]}, {"k": 1}),
        ({"a": list("uvuvuvuv"), "b": list("ppqqrrpp")}, {"columns": ["a", "b"], "k": 2}),
        (
            {"a": ["lo", "hi", "mid"] * 4, "x": 3.0 ** np.arange(12)},
            {"orders": {"a": ["lo", "mid", "hi"]}, "scaling": "log"},
        ),
        (
            {"x": [1e-9, 2e-9, 3e-9, 9e-9], "y": [1e20, 2e20, 1e20, 9e20]},
            {"clusterer": DBSCAN(1.5, min_samples=2)},
        ),
        ({str(year): np.arange(8.5) * (year - 2000) for year in range(2001, 2007)}, {"k": 2}),
    ],
)
def test_awkward_tables_give_a_deck(rows, how):
    found = clusterlab.segment(pd.DataFrame(rows), **how)
    deck = opened(found)
    assert len(charts(*deck.slides)) >= 1 + found.k
    assert not any(" nan" in text_of(slide).lower() for slide in deck.slides)
