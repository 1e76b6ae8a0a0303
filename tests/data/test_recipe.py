"""Log and robust scaling, columns of words, row names, and preparing new rows in the same way."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import RobustScaler

from benchmarks.serving import ROOT
from data import SCALINGS, cluster_profiles, labelled_csv, prepare, table_from_frame
from data.columns.rating_scales import usual_order
from data.dataset import Preparation, open_dataset
from data.sources import Upload
from lab.course import Snapshot
from lab.links import from_token, to_token
from lab.script import reproducing_script

N = 300
RANDOM = np.random.default_rng(0)
GROUP = np.arange(N) % 3
SCALE = ["Disagree", "Neutral", "Agree"]
MIXED = pd.DataFrame(
    {
        "spend": RANDOM.lognormal(5, 1.5, N) * (RANDOM.random(N) > 0.1),
        "profit": RANDOM.standard_t(2, N) * 100,
        "region": np.array(["North", "South", "East", "West"])[np.arange(N) % 4],
        "member": GROUP == 0,
        "answer": np.array(SCALE)[GROUP],
        "channel": GROUP + 1,
    }
)
WORDS = {"categories": ["channel"], "orders": {"answer": SCALE}}


def kmeans(prepared, k=3):
    return KMeans(k, n_init=5, random_state=0).fit_predict(prepared.X)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_new_rows_are_prepared_alike_and_points_map_back(scaling):
    prepared = prepare(MIXED, list(MIXED), scaling=scaling, **WORDS)
    shuffled = (
        MIXED.iloc[:7, ::-1].rename(columns=str.upper).assign(REGION=lambda rows: rows.REGION.str.lower())
    )
    np.testing.assert_array_equal(prepared.recipe.apply(shuffled).X, prepared.X[:7])
    np.testing.assert_allclose(prepared.original(prepared.X)[:, :2], MIXED.iloc[:, :2], atol=1e-7)
    means = cluster_profiles(prepared, GROUP)
    np.testing.assert_allclose(means["spend"], MIXED.groupby(GROUP)["spend"].mean())
    np.testing.assert_allclose(means[["answer", "member: True"]].T, [[1, 2, 3], [1, 0, 0]], atol=1e-12)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_each_column_of_words_counts_as_one(scaling):
    prepared = prepare(MIXED, list(MIXED), scaling=scaling, **WORDS)
    variances = [prepared.X[:, span].var(axis=0).sum() for _, span in prepared.recipe.spans()]
    assert variances[2:] == pytest.approx([np.mean(variances[:2])] * 4, rel=0.01)
    assert (prepared.chosen, len(prepared.columns)) == (tuple(MIXED), 2 + 4 + 1 + 1 + 3)


def test_a_log_is_offered_for_skew_and_finds_groups_that_differ_by_ratios():
    amounts = pd.DataFrame(np.exp(RANDOM.normal(np.array([[0, 0], [6, 0], [6, 6]])[GROUP], 1)))
    assert prepare(amounts).offer.scaling == "log"
    assert adjusted_rand_score(GROUP, kmeans(prepare(amounts))) < 0.6
    logged = prepare(amounts, scaling="log")
    assert adjusted_rand_score(GROUP, kmeans(logged)) > 0.95
    assert logged.offer is None


def test_a_log_ignores_the_unit_and_does_not_tear_a_column_at_zero():
    frame = MIXED[["spend", "profit"]]
    np.testing.assert_allclose(prepare(frame * 1e-6, scaling="log").X, prepare(frame, scaling="log").X)
    around_zero = prepare(pd.DataFrame({"x": RANDOM.normal(size=20_000)}), scaling="log").X
    counts = np.histogram(around_zero, np.linspace(-1.25, 1.25, 6))[0]
    assert counts[2] > 0.95 * counts.max()


def test_robust_scaling_is_offered_for_an_outlier_and_withstands_it():
    frame = pd.DataFrame(RANDOM.normal(np.array([[0, 0, 0], [8, 0, 8], [0, 8, 16]])[GROUP]))
    assert prepare(frame).offer is None
    np.testing.assert_allclose(prepare(frame, scaling="robust").X, RobustScaler().fit_transform(frame))
    frame.iloc[0, 0] = 9999
    assert prepare(frame).offer.scaling == "robust"
    assert adjusted_rand_score(GROUP, kmeans(prepare(frame))) < 0.6
    assert adjusted_rand_score(GROUP, kmeans(prepare(frame, scaling="robust"))) > 0.98


@pytest.mark.parametrize("scaling", ["log", "robust"])
@pytest.mark.parametrize("column", [[0.0] * 9, [0] * 8 + [5], [-1e139, 1e-300, 2e-300] * 3, [-3, -2, -1] * 3])
def test_awkward_columns_stay_finite_and_in_order(scaling, column):
    X = prepare(pd.DataFrame({"x": column}), ["x"], scaling=scaling).X[:, 0]
    assert np.isfinite(X).all()
    assert (np.diff(X[np.argsort(column)]) >= 0).all()


def test_new_rows_with_gaps_unknown_words_or_too_few_columns():
    recipe = prepare(MIXED, ["spend", "region"]).recipe
    applied = recipe.apply(pd.DataFrame({"spend": ["1.5", None, "2"], "region": ["East", "East", "Moon"]}))
    assert (applied.complete.tolist(), applied.unknown.tolist()) == (
        [True, False, True],
        [False, False, True],
    )
    assert not applied.X[1, 1:].any()
    with pytest.raises(ValueError, match="lack the column “region”"):
        recipe.apply(MIXED[["spend"]])
    with pytest.raises(ValueError, match="“spend” should hold numbers"):
        recipe.apply(MIXED.assign(spend="much"))


def test_orders():
    assert usual_order(["Agree", "strongly agree", "Disagree"]) == ("Disagree", "Agree", "strongly agree")
    assert usual_order(["North", "South"]) is None
    assert prepare(MIXED[["spend", "answer"]], orders={"answer": SCALE}).columns == ("spend", "answer")
    with pytest.raises(ValueError, match="lacks “Neutral”"):
        prepare(MIXED, orders={"answer": ["Disagree", "Agree"]})


def test_filled_cells_and_names_reach_the_export():
    frame = pd.DataFrame({"x": [1, None, 2, 90], "kind": ["a", None, "a", "b"], "y": [None, 1, 2, 3]})
    table = table_from_frame(frame, "gaps")
    prepared = prepare(table, list(frame), missing="impute")
    rows = pd.read_csv(io.BytesIO(labelled_csv(table, prepared, [0, 0, -1, 1], names=["Low", "=High"])))
    assert rows["imputed"].fillna("").tolist() == ["y = 2", "x = 2; kind = a", "", ""]
    assert rows["cluster_name"].fillna("").tolist() == ["Low", "Low", "", "'=High"]


@pytest.mark.parametrize(
    ("extra", "wanted"),
    [
        ({}, "Row 1"),
        ({"id": np.arange(N) + 100}, "id 101"),
        ({"id": np.arange(N), "town": [f"Town {n}" for n in range(N)]}, "Town 1"),
        ({"note": [f"{n} " + "long words " * 9 for n in range(N)]}, "Row 1"),
    ],
)
def test_rows_are_named_by_text_or_else_an_id(extra, wanted):
    assert prepare(MIXED.assign(**extra)).names_of([1]) == [wanted]


def test_the_choices_fit_a_link_and_a_script_that_runs_anywhere_and_overwrites_nothing(tmp_path):
    upload = Upload(MIXED.to_csv(index=False).encode(), "mixed.csv")
    choices = Preparation(tuple(MIXED), "log", categories=("channel",), orders=(("answer", *SCALE),))
    assert from_token(to_token(Snapshot(preparation=choices))).preparation == choices
    script, elsewhere = tmp_path / "script.py", tmp_path / "elsewhere"
    code = "labels = (X[:, prepared.columns.index('answer')] > 0.1).astype(int)"
    script.write_text(reproducing_script(open_dataset(upload, choices), code, ["No", "Yes"]), "utf-8")
    (tmp_path / upload.name).write_bytes(upload.content)
    elsewhere.mkdir()
    (elsewhere / "clustered.csv").write_text("mine")
    subprocess.run([sys.executable, script], cwd=elsewhere, env={"PYTHONPATH": str(ROOT)}, check=True)
    assert (elsewhere / "clustered.csv").read_text() == "mine"
    assert pd.read_csv(elsewhere / "clustered-2.csv")["cluster_name"].tolist()[:3] == ["No", "No", "Yes"]
