"""Names, profiles, members and new rows, through `clusterlab.segment`."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clusterlab
from algorithms import LatentClasses, UserError
from data import read_table
from segments import Segments


def test_the_suggested_segments_are_named_from_their_numbers(found, frame):
    assert found.names == [f"{a} income, {b} spending" for a in ("Low", "High") for b in ("low", "high")]
    assert (found.grade, len(found.stability)) == ("distinct groups", 4)
    assert found.stability.min() > 0.85
    assert found.labels.index.equals(frame.index)
    assert found.labels.tolist() == [*np.arange(119) % 4, pd.NA]
    means = frame.groupby(found.labels)[["income", "spending"]].mean()
    np.testing.assert_allclose(found.profiles[["income", "spending"]], means)
    medians = frame.groupby(found.labels).income.median()
    assert (
        f"Low income (median {medians[0]:,.0f}, against {frame.income.median():,.0f} " in found.sentences[0]
    )


def test_columns_come_most_telling_first_and_the_others_are_described(frame):
    noisy = frame.assign(age=np.random.RandomState(1).normal(40, 9, 120))
    found = clusterlab.segment(
        noisy, ["age", "income", "card"], clusterer=KMeans(2, n_init=5, random_state=0)
    )
    assert [each.attribute.name for each in found.summary.telling(clustered=True)] == [
        "card",
        "income",
        "age",
    ]
    assert any(name.startswith("Card") for name in found.names)
    others = {each.attribute.name: each for each in found.summary.telling(clustered=False)}
    assert set(others) == {"spending", "region"}
    east = (noisy.region == "East").groupby(found.labels).mean()
    np.testing.assert_allclose(others["region"].shares[:-1, 0], east)


def test_members_and_notable_rows(found, frame):
    assert found.members("shopper 117")[["shopper", "cluster"]].to_numpy().tolist() == [["Shopper 117", 1]]
    assert set(found.members("NORTH", cluster=2).region) == {"North"}
    own = found.prepared.X[found.clusters == 0]
    by_distance = 4 * np.linalg.norm(own - own.mean(axis=0), axis=1).argsort()
    assert found.notable(1).iloc[0, 1:].tolist() == [
        f"Shopper {by_distance[0]}",
        "",
        f"Shopper {by_distance[-1]}",
    ]
    between = frame.copy()
    between.iloc[0, 1:3] = [20_000, 48]
    assert (
        clusterlab.segment(between, ["income", "spending"], clusterer=KMeans(4, n_init=5, random_state=0))
        .notable()
        .borderline[0]
        == "Shopper 0 (near Low income, high spending)"
    )


def test_other_values_of_k_are_weighed(found):
    others = found.other_k()
    assert (others.index.tolist(), others.silhouette.idxmax()) == ([2, 3, 4, 5, 6], 4)
    assert others.silhouette[4] == pytest.approx(silhouette_score(found.prepared.X, found.clusters))
    assert others["what changes"][3].endswith(" merge")
    assert others["what changes"][5].endswith(" splits")


def test_renaming_makes_a_copy_with_distinct_names(found):
    renamed = found.rename(["Savers", " Savers\n", ""])
    assert renamed.names == ["Savers", "Savers (2)", *found.names[2:]]
    assert renamed.rename({"Savers (2)": "Thrifty"}).names[:2] == ["Savers", "Thrifty"]
    assert renamed.rename({0: ""}).names[0] == found.names[0] != "Savers"
    with pytest.raises(UserError, match="clusters 0 to 3"):
        found.rename({4: "None such"})


def test_saved_segments_give_new_rows_the_same_names(found, frame, shoppers, tmp_path):
    found.rename({3: "Big spenders"}).save(tmp_path / "saved")
    loaded = clusterlab.load(tmp_path / "saved")
    pd.testing.assert_series_equal(loaded.assign(frame).cluster, found.labels)
    pd.testing.assert_frame_equal(loaded.profiles.iloc[:3], found.profiles.iloc[:3])
    pd.testing.assert_series_equal(loaded.stability, found.stability)
    assert b"Shopper" not in (tmp_path / "saved").read_bytes()

    later = shoppers(400, 1)[["spending", "income"]].rename(columns=str.title)
    later.iloc[:3] = [[50, 55_000], [1e200, 20_000], [np.nan, 20_000]]
    later.to_csv(tmp_path / "later.csv", sep=";", decimal=",", index=False)
    assigned = loaded.assign(tmp_path / "later.csv")
    assert list(assigned) == ["cluster", "name", "unlike", "why", "borderline", "filled"]
    assert assigned.cluster[2:].tolist() == [pd.NA, *np.arange(3, 400) % 4]
    assert (assigned.name[3], assigned.unlike[:3].tolist()) == ("Big spenders", [True, True, False])
    assert assigned.unlike[3:].mean() < 0.02
    assert loaded.assign(later.iloc[:0]).empty
    totalled = b"shop,income,spending\nA,20000,20\nB,90000,80\nC,21000,79\nTotal,131000,179"
    assert loaded.assign(read_table(totalled, "a.csv")).cluster.tolist() == [0, 3, 1, pd.NA]
    with pytest.raises(UserError, match="lack the column “income”"):
        loaded.assign(later[["Spending"]])


@pytest.mark.parametrize("how", [{"k": 2}, {"clusterer": DBSCAN(eps=0.2)}])
def test_curved_segments_take_in_new_rows(how):
    (X, ring), (later, later_ring) = (
        make_circles(500, noise=0.04, factor=0.5, random_state=n) for n in (0, 1)
    )
    found = clusterlab.segment(pd.DataFrame(X), [0, 1], **how)
    loaded = Segments.from_bytes(found.to_bytes())
    assert adjusted_rand_score(ring, found.labels) > 0.98
    assert (loaded.assign(X).cluster == found.labels)[found.labels >= 0].all()
    assigned = loaded.assign(np.vstack([later, [[0, 0]]]))
    assert adjusted_rand_score(later_ring, assigned.cluster[:-1]) > 0.98
    assert (assigned.unlike[:-1].mean() < 0.02, assigned.unlike[500]) == (True, True)


def test_a_damaged_file_is_refused_with_the_cause(found):
    content = found.to_bytes()
    record = json.loads(content)

    def changed(key, **parts):
        return json.dumps(record | {key: record[key] | parts}).encode()

    for damaged, cause in [
        (b"x,y\n1,2", "not a file of saved segments"),
        (content[:-40], "incomplete"),
        (json.dumps(record | {"version": 4}).encode(), "newer Cluster Lab"),
        (json.dumps(record | {"version": True}).encode(), "altered"),
        (changed("summary", sizes=[1.5, 30, 30, 30]), "altered"),
        (changed("extent", owners=[0, 1.5, 2, 3]), "altered"),
        (changed("extent", reach=[True, 1, 1, 1]), "altered"),
        (changed("model", names=["one"]), "altered"),
        (b"", "empty"),
    ]:
        with pytest.raises(UserError, match=cause):
            Segments.from_bytes(damaged)
    for key in record.keys() - {"format"}:
        for value in ("text", [[]], [float("nan")] * 4, -7):
            with pytest.raises(UserError, match="altered"):
                Segments.from_bytes(json.dumps(record | {key: value}).encode())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"k": 0}, "at least 1"),
        ({"k": 500}, "distinct points"),
        ({"columns": ["wealth"]}, "no column “wealth”"),
        ({"clusterer": DBSCAN(eps=1e-9)}, "There are 0 clusters"),
    ],
)
def test_plain_refusals(frame, arguments, cause):
    with pytest.raises(UserError, match=cause):
        clusterlab.segment(frame, **arguments)


def test_the_installed_package_is_light_and_loads_no_streamlit(installed):
    code = """
import sys, clusterlab
assert clusterlab.__version__ and "numpy" not in sys.modules
import pandas
found = clusterlab.segment(pandas.DataFrame({"x": [1.5, 2, 2.5, 8, 9, 9.5]}), k=2)
assert "plotly" not in sys.modules and "Plotly.newPlot" in found.report()
from sklearn.cluster import KMeans
assert "playOffline" in clusterlab.show(KMeans(2).fit(found.prepared.X), found.prepared.X).html
print(found.names, "streamlit" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=installed)
    assert printed.strip() == b"['Low x', 'High x'] False"


def test_more_than_twelve_groups_are_found_and_named_apart():
    grid = np.indices((5, 3)).reshape(2, -1).T.repeat(20, axis=0)
    found = clusterlab.segment(np.random.RandomState(0).normal(grid, 0.04))
    assert found.summary.sizes.tolist() == [20] * 15
    assert len(set(found.names)) == 15


def test_a_frame_and_its_file_give_the_same_segments_and_say_what_was_decided(shoppers, tmp_path):
    rows = (
        shoppers(120, 0).iloc[:, 1:].assign(customer=np.arange(120) // 3 + 500, zip=["01234", "98765"] * 60)
    )
    rows["income"] = rows.income.map("${:,.0f}".format)
    rows.loc[:3, "spending"] = -999
    rows.to_csv(tmp_path / "rows.csv", index=False)
    found = clusterlab.segment(rows, k=4)
    assert found.prepared.chosen == ("income", "spending", "card", "region")
    assert found.labels.tolist() == clusterlab.segment(tmp_path / "rows.csv", k=4).labels.tolist()
    for words in ("“customer” repeats", "-999 in “spending”", "Filled in 4 missing values"):
        assert all(words in said for said in (" ".join(found.warnings), repr(found), found._repr_html_()))
    assert found.verdict in repr(found)
    assert "-999" in " ".join(clusterlab.segment(rows, k=4, missing="skip").warnings)


def test_kinds_and_roles_overrule_the_profiles(shoppers):
    rows = shoppers(120, 0).assign(zone=np.arange(120) % 7 * 1.5, sex=["F", "M"] * 60)
    found = clusterlab.segment(
        rows, k=4, kinds={"zone": "category"}, roles={"sex": "clustered", "region": "unused"}
    )
    assert found.prepared.chosen == ("income", "spending", "card", "zone", "sex")
    assert "zone: 1.5" in found.prepared.columns
    assert clusterlab.segment(rows, k=4, roles={"card": "outcome"}).summary.outcomes.column == "card"
    with pytest.raises(UserError, match="kinds"):
        clusterlab.segment(rows, kinds=["zone"])


def test_latent_classes_are_told_which_columns_are_words(shoppers):
    found = clusterlab.segment(shoppers(120, 0), clusterer=LatentClasses(4, random_state=0))
    assert found.partition.clusterer.variables == found.prepared.variables
    assert adjusted_rand_score(np.arange(120) % 4, found.labels) == 1
