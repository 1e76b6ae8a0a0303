"""One set of findings, which every output lays out."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

import clusterlab
from data import prepare, table_from_frame
from segments import FoundSegments, Partition, Segments
from segments.partition import Judgement, Search


def in_deck(found):
    slides = Presentation(io.BytesIO(found.slides())).slides
    return [" ".join(each.text or "" for each in slide.element.iter("{*}t")) for slide in slides]


def outputs(found):
    """The words of each."""

    def words(page):
        return html.unescape(re.sub("<[^>]*>", "", page))

    sheets = pd.read_excel(io.BytesIO(found.workbook()), sheet_name=None, engine="openpyxl")
    return {
        "repr": repr(found),
        "notebook": words(found._repr_html_()),
        "report": words(found.report().partition("<script>")[0]),
        "workbook": " ".join(
            str(cell) for name in list(sheets)[1:] for cell in sheets[name].to_numpy().ravel()
        ),
        "deck": " ".join(in_deck(found)),
    }


def judged(found, grade, stability, search=None, **more):
    judgement = Judgement(grade, np.array(stability), **more)
    partition = Partition(found.clusters, "hand", judgement=judgement, search=search)
    return FoundSegments(found.table, found.prepared, partition)


def test_every_output_has_every_column_and_every_warning(shoppers):
    rows = shoppers(160, 0).assign(
        customer_id=np.arange(160) // 2 + 1000,
        gender=["male", "female", "female", "male", "male"] * 32,
        same=1,
        remarks=[
            f"We spoke about order {at} for quite a long while, and agreed on nothing" for at in range(160)
        ],
    )
    rows.loc[:9, "spending"] = np.nan
    found = clusterlab.segment(rows.drop(columns="shopper"), missing="skip", k=4)
    findings = found.findings()
    assert [each.name for each in findings.columns] == list(found.table.frame)
    assert [each.kind for each in findings.warnings] == ["repeated ID", "skipped"]
    for name, text in outputs(found).items():
        assert all(each.text in text for each in findings.warnings), name
        assert all(each.name in text and each.reason in text for each in findings.columns), name
    assert findings.warnings[0].text in in_deck(found)[0]
    assert Segments.from_bytes(found.to_bytes()).findings().columns == findings.columns


def test_every_output_lists_the_edits_and_marks_what_was_made_by_hand(found, frame):
    edited = found.split(0, k=2).merge([1, 2]).with_segment("Picked", frame.spending > 84)
    findings = edited.findings()
    assert len(findings.edits) == 3
    assert findings.title.endswith("made by hand")
    assert [each.stability_text for each in findings.segments if each.by_hand] == ["made by hand"]
    assert "not tested" in findings.verdict
    said = outputs(edited)
    for name, text in said.items():
        assert all(edit in text for edit in findings.edits.values()), name
        assert findings.verdict in text, name
    assert [each.depth for each in findings.tree[:3]] == [0, 1, 1]
    assert sum(each.colour is not None for each in findings.tree) == edited.k
    assert all(each.note in said["deck"] and each.note in said["report"] for each in findings.tree)


def test_a_segment_drawn_with_the_outcome_on_show_says_so(shoppers):
    rows = shoppers(400, 0)
    found = clusterlab.segment(rows, ["income", "spending"], k=2, outcome="card", guided=False)
    drawn = found.with_segment("Holders", (rows.income > 60_000) & (rows.spending > 50))
    first = in_deck(drawn)[0]
    assert "“Holders”" in first
    assert "may flatter" in first
    assert "shaped after looking" in drawn._repr_html_()


def test_the_title_counts_no_segment_that_the_text_disowns(found):
    findings = judged(found, "stable segments", [0.9, 0.9, 0.9, 0.5]).rename(list("ABCD"))
    assert findings.findings().title == "Among the 119 shoppers, “A” (25%), “B” (25%) and “C” (25%) stand out"
    assert "Do not rely on “D”" in findings.verdict
    assert "4 · D (unstable)" in in_deck(findings)[1]


def test_only_segments_along_one_scale_are_tiers(found):
    random = np.random.default_rng(0)
    scale = pd.DataFrame(random.uniform(-2, 2, (300, 1)) + random.normal(0, 0.2, (300, 3))).add_prefix("x")
    along = judged(clusterlab.segment(scale, k=3), "arbitrary", [0.9] * 3, nature="tiers").findings()
    assert along.grade_text == "Tiers, not natural groups"
    assert re.fullmatch(
        "The 300 rows lie along one scale, from “(Very l|L)ow .* to “(Very h|H)igh .*", along.title
    )
    assert along.segments[0].stability_text == "repeatable (0.90)"
    corners = judged(found, "arbitrary", [0.9] * 4, nature="tiers").findings()
    assert corners.grade_text == "Slices, not natural groups"
    assert "No natural groups" in judged(found, "arbitrary", [0.5] * 4).findings().title


def test_a_restatement_is_said_on_the_first_slide(found):
    restated = judged(found, "stable segments", [0.9] * 4, Search(repeats=0))
    assert "divide by income" in restated.findings().title
    assert "can be read off “income” alone" in in_deck(restated)[0]


def test_a_likely_outcome_is_told_and_names_nothing(shoppers):
    found = clusterlab.segment(shoppers(200, 0).rename(columns={"card": "churned"}), k=4)
    assert re.fullmatch("The share who churned, .* from 0% in .* to 100% in .*", found.findings().aside)
    assert not any("churn" in name.lower() for name in found.names)


def test_absurd_and_filled_cells_reach_no_figure(shoppers):
    rows = shoppers(400, 0)[["income", "spending"]]
    rows.loc[[0, 4, 8], "income"] = 4e11
    rows.loc[1:200:4, "spending"] = np.nan
    found = clusterlab.segment(rows, k=4, missing="impute")
    measured = rows.where(rows < 1e9).groupby(found.clusters)
    np.testing.assert_allclose(found.profiles[list(rows)], measured.mean())
    sheet = pd.read_excel(io.BytesIO(found.workbook()), "Profiles", engine="openpyxl")[:4]
    np.testing.assert_allclose(sheet[list(rows)], measured.mean())
    np.testing.assert_allclose(sheet["spending, median"], measured.spending.median())


def test_explain_ranks_every_column(found, frame):
    chosen = frame.spending > 50
    explained = found.explain(chosen)
    assert explained.index[0] == "spending"
    assert set(explained.index) == set(frame)
    assert explained.difference.is_monotonic_decreasing
    assert explained.selected["spending"] == f"{frame.spending[chosen].median():.1f}".removesuffix(".0")
    assert explained.loc["card", ["selected", "others"]].tolist() == ["50% yes", "0% yes"]
    with pytest.raises(ValueError, match="picks no row"):
        found.explain(frame.spending > 1000)


def test_yes_or_no_columns_and_times_are_said_in_english():
    alone, random = np.arange(200) % 2 == 1, np.random.RandomState(0)
    survived = random.rand(200) < np.where(alone, 0.1, 0.8)
    time = pd.date_range("2024-01-01", periods=200, freq="431250ms").strftime("%H:%M:%S.%f")
    table = table_from_frame(pd.DataFrame({"alone": alone, "time": time, "survived": survived}), "t")
    prepared = prepare(table, ["alone", "time"], scaling="auto")
    judgement = Judgement("stable segments", np.array([0.5, 0.5]), runner_up=3)
    found = FoundSegments(table, prepared, Partition(alone.astype(int), "hand", judgement=judgement))
    findings, deck = found.findings(), " ".join(in_deck(found))
    assert findings.title == "The 200 rows differ in whether alone, but no segment is firm"
    assert findings.aside.startswith("The share who survived, which did not shape the segments, runs from")
    assert findings.grounds.endswith("A cut into 3 segments fits nearly as well.")
    assert re.search(r":\d\d:\d\d", deck)
    assert not re.search(r":\d\d\.\d", deck)


def test_weights_that_an_outcome_set_are_not_put_down_to_groups():
    random = np.random.RandomState(0)
    frame = pd.DataFrame(random.normal(size=(400, 2)), columns=["age", "spend"])
    found = clusterlab.segment(frame.assign(churn=frame.age > 0.5), k=2, outcome="churn")
    assert found.findings().method["Scaling"].endswith("by what it tells of the outcome.")
