"""Other answers, splits, merges and segments made by hand, and the model that carries them."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

import clusterlab
from algorithms import UserError
from data import prepare, table_from_frame
from data.conditions import Outline, Range
from segments import FoundSegments, Model, Partition, Segments
from segments.model.words import edit_sentences
from segments.partition import Judgement

CENTRES = np.array([[0, 0], [0, 12], [60, 0], [60, 60], [120, 30]])
"""The first two are one group until it is looked into."""


def towns(count, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(CENTRES[np.arange(count) % 5]), columns=["width", "depth"])
    return frame.assign(age=random.integers(18, 90, count), shop=random.choice(["A", "B", "C"], count))


@pytest.fixture(scope="module")
def frame():
    return towns(400, 0).set_axis(np.arange(400)[::-1] * 3)


@pytest.fixture(scope="module")
def found(frame):
    return clusterlab.segment(frame, ["width", "depth"], k=4).rename({2: "Typed"})


def replayed(found):
    model = Model.from_text(found.model.to_text())
    return FoundSegments.from_model(found.table, model, found.prepared, found.labels.index)


def assert_agrees_everywhere(found, frame):
    loaded, again = Segments.from_bytes(found.to_bytes()), replayed(found)
    for labels in (found.assign(frame).cluster, loaded.assign(frame).cluster, again.labels):
        pd.testing.assert_series_equal(labels, found.labels)
    assert (loaded.names, again.names) == (found.names, found.proposed_names)
    assert loaded.colours == again.colours == found.colours
    assert loaded.grade == again.grade == found.grade
    assert len(set(found.colours)) == found.k


def test_a_split_finds_the_groups_inside_and_leaves_the_others(found, frame):
    split = found.split(0)
    assert adjusted_rand_score(np.arange(400) % 5, split.labels) == 1
    assert (split.names[1:4], split.colours) == (found.names[1:], (0, 1, 2, 3, 4))
    assert [split.tree[at].name for at in split.nodes[4].parents] == found.names[:1]
    assert split.assign(towns(50, 1)).cluster.tolist() == split.labels[:50].tolist()
    assert not any("No natural groups" in each for each in split.warnings)
    assert_agrees_everywhere(split, frame)


def test_a_split_says_so_if_there_is_nothing_inside(found):
    split = found.split("Typed")
    unjudged = replayed(split)
    for each in (split, unjudged):
        assert any("No natural groups were found inside “Typed”" in said for said in each.warnings)
        assert each.grade == "stable segments"


def test_a_merge_keeps_the_names_and_colours_of_the_others(found, frame):
    merged = found.merge([1, 0])
    assert merged.labels.tolist() == found.labels.map({0: 0, 1: 0, 2: 1, 3: 2}).tolist()
    assert (merged.names[1:], merged.colours) == (found.names[2:], (0, 2, 3))
    assert edit_sentences(merged.edits) == [f"Merged “{found.names[0]}” and “{found.names[1]}”."]
    assert found.k == 4
    assert_agrees_everywhere(merged, frame)


@pytest.mark.parametrize(
    "choose",
    [
        lambda rows: rows.age >= 66,
        lambda rows: (rows.shop == "B") & rows.age.between(30, 50),
        lambda rows: rows.width > 90,
    ],
)
def test_a_plain_mask_becomes_conditions_that_take_new_rows_too(found, frame, choose):
    made = found.with_segment("Chosen", choose(frame).sample(frac=1, random_state=0))
    assert ((made.labels == made.k - 1) == choose(frame)).all()
    assert made.edits[0].match == 1
    later = towns(300, 1)
    assert ((made.assign(later)["name"] == "Chosen") == choose(later)).all()
    assert (made.nodes[-1].by_hand, made.grade) == (True, "stable segments")
    assert np.isnan(made.stability.iloc[-1])
    assert "by hand" in made.verdict
    assert_agrees_everywhere(made, frame)


def test_given_conditions_are_stored_if_they_pick_just_those_rows(found, frame):
    outline = Outline("width", "depth", (((-9, -9), (9, -9), (0, 6)),))
    chosen = np.arange(400) % 5 == 0
    assert found.with_segment("South", chosen, [outline]).edits[0].any_of == ((outline,),)
    assert found.with_segment("South", chosen, [Range("age", 30)]).edits[0].is_fitted
    young = found.with_segment("Young", (frame.age <= 30) & (found.labels == 1), [Range("age", high=30)])
    assert edit_sentences(young.edits)[0].endswith(f"of “{found.names[1]}”: age up to 30.")
    with pytest.raises(UserError, match="lack the column “age”"):
        young.assign(frame[["width", "depth"]])


def test_rows_that_no_rule_fits_keep_their_segment_and_the_rule_says_how_well_it_matches(found, frame):
    chosen = np.random.default_rng(0).random(400) < 0.2
    made = found.with_segment("Lottery", chosen)
    assert ((made.labels == 4) == chosen).all()
    edit, taken = made.edits[0], (made.assign(frame[:-1]).cluster == 4).to_numpy()
    assert edit.match == pytest.approx((taken & chosen[:-1]).sum() / (taken | chosen[:-1]).sum(), abs=0.02)
    assert any(f"takes {edit.caught} of its {chosen.sum()} rows" in each for each in made.warnings)
    assert_agrees_everywhere(made, frame)


def test_any_run_of_edits_is_replayed(found, frame):
    random = np.random.default_rng(0)
    for _ in range(3):
        edited = found
        for step in random.permutation(4):
            if step == 0:
                edited = edited.split(int(edited.summary.sizes.argmax()), k=2)
            elif step == 1:
                edited = edited.merge(random.choice(edited.k, 2, replace=False))
            else:
                chosen = (edited.labels == 1) if step == 2 else (frame.age < random.integers(25, 50))
                edited = edited.with_segment(f"Made {step}", chosen)
        assert_agrees_everywhere(edited, frame)
        assert edited.members().borderline.sum() == edited.assign(frame).borderline.sum()


def test_what_is_offered_is_what_one_gets(frame):
    found = clusterlab.segment(frame, ["width", "depth", "age"])
    others, rungs = found.alternatives(), found.ladder()
    assert others
    assert all(adjusted_rand_score(found.labels, each.labels) < 0.8 for each in others)
    assert any(each.labels.equals(found.labels) for each in others[0].alternatives())
    assert set(found.other_k().index) <= {found.k, *(each.k for each in rungs)}
    for each in (others[0], rungs[0]):
        stored = replayed(each)
        assert stored.grade == each.grade
        assert_agrees_everywhere(each, frame)
    again = pickle.loads(pickle.dumps(replayed(found)))
    assert [each.clusters.tolist() for each in again.alternatives()] == [
        each.clusters.tolist() for each in others
    ]


@pytest.mark.parametrize("clusterer", [AgglomerativeClustering(6, linkage="average"), DBSCAN(0.45)])
def test_a_partition_from_elsewhere_keeps_its_labels(clusterer):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 3)))
    found = clusterlab.segment(rows, clusterer=clusterer, scaling="none")
    assert adjusted_rand_score(found.labels, clusterer.fit_predict(rows)) == 1
    pd.testing.assert_series_equal(replayed(found).labels, found.labels)
    clustered = found.labels >= 0
    assert (found.assign(rows).cluster == found.labels)[clustered].all()
    as_new = found.assign(rows[::-1]).cluster[::-1]
    assert (as_new == found.labels)[clustered].mean() == pytest.approx(found.model.agreement)
    assert not found.compare(rows).shares["change"].any()


def test_the_user_is_told_of_a_segment_whose_means_are_nearly_its_rows(found, frame):
    assert not any("Fewer than five" in each for each in found.warnings)
    loaded = Segments.from_bytes(found.with_segment("Pair", np.arange(400) < 2).to_bytes())
    assert any("Fewer than five rows are in “Pair”" in each for each in loaded.warnings)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda found: found.split(9), "no segment “9”"),
        (lambda found: found.split(0, k=1), "at least 2"),
        (lambda found: found.merge([1, 1]), "two different"),
        (lambda found: found.merge(2), "two different"),
        (lambda found: found.with_segment(" ", np.arange(400) < 9), "a name"),
        (lambda found: found.with_segment("A", np.arange(400)), "a True or a False"),
        (lambda found: found.with_segment("A", [True, False]), "a True or a False"),
        (lambda found: found.with_segment("A", np.zeros(400, bool)), "None of"),
        (lambda found: found.with_segment("A", np.ones(400, bool)), "All the rows"),
        (lambda found: found.with_segment("A", np.arange(400) < 3).split("A"), "too few to split"),
    ],
)
def test_plain_refusals(found, edit, cause):
    with pytest.raises(UserError, match=cause):
        edit(found)


def test_damaged_text_is_refused(found):
    text = found.model.to_text()
    for damaged in ("", "3.", text[:-30], text[:40] + text[44:], json.dumps({"root": 1})):
        with pytest.raises(UserError, match="altered"):
            Model.from_text(damaged)
    with pytest.raises(UserError, match="newer"):
        Model.from_text("4" + text[1:])


def test_segments_take_the_names_of_their_examples(frame):
    examples = {"Far": frame.index[[4, 9, 14]], "Near": list(frame.index[[0, 1, 5, 6]])}
    found = clusterlab.segment(frame, ["width", "depth"], examples=examples)
    assert found.names[:2] == ["Far", "Near"]
    kinds = np.arange(400) % 5
    assert (found.labels[kinds == 4] == 0).all()
    assert (found.labels[kinds < 2] == 1).all()
    assert "stable" not in found.verdict.lower()  # Examples are not drawn again.
    assert_agrees_everywhere(found, frame)


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ({"A": [1]}, "“1” is not a row"),
        ({"A": [0], "B": [0]}, "two names"),
        ({"A": [0], "B": []}, "“B” has no example"),
        ([0, 3], "must map each name"),
    ],
)
def test_wrong_examples_are_named(frame, examples, cause):
    with pytest.raises(UserError, match=cause):
        clusterlab.segment(frame, examples=examples)


def test_an_outcome_says_which_segments_were_drawn_after_looking(frame):
    rows = frame.assign(left=np.random.default_rng(0).random(400) < frame.width / 150)
    found = clusterlab.segment(rows, ["width", "depth"], k=4, outcome="left", guided=False)
    assert not found.outcomes["after_looking"].any()
    made = found.with_segment("Old", (rows.age > 70) & (found.labels == 3))
    assert Segments.from_bytes(made.to_bytes()).outcomes["after_looking"].tolist() == [False] * 3 + [True] * 2


@pytest.mark.parametrize("names", [{}, {"name": [f"Ann Lee{at}" for at in range(400)]}])
def test_examples_may_be_ids_typed_as_text(frame, names):
    rows = frame[["width", "depth"]].reset_index(drop=True).assign(customer_id=np.arange(400) + 7000, **names)
    found = clusterlab.segment(rows, examples={"Far": ["7004", "7009"], "Near": ["7000", "7001"]})
    assert found.labels[[4, 14, 0, 5]].tolist() == [0, 0, 1, 1]


def test_a_segment_made_by_hand_goes_by_the_name_typed_later(found):
    made = found.with_segment("Draft", np.random.default_rng(0).random(400) < 0.2).rename({4: "Lottery"})
    said = " ".join([made.verdict, *made.warnings, *made.method().values()])
    assert (said.count("“Lottery”"), said.count("Draft")) == (2, 0)


def test_a_segment_made_of_noise_keeps_its_rows_and_takes_new_ones():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)))
    found = clusterlab.segment(rows, clusterer=DBSCAN(0.3), scaling="none")
    made = found.with_segment("Strays", found.labels == -1)
    assert_agrees_everywhere(made, rows)
    assert made.assign(pd.DataFrame([[3.0, 3.0]]))["name"][0] == "Strays"


def test_no_edit_raises_the_grade():
    X = np.random.default_rng(0).normal(np.repeat([[0, 0], [9, 0], [0, 9]], 60, axis=0))
    table = table_from_frame(pd.DataFrame(X, columns=["width", "depth"]), "t")
    first = Partition((np.arange(180) < 120).astype(int), "", judgement=Judgement("arbitrary", np.ones(2)))
    assert FoundSegments(table, prepare(table), first).split(1).grade == "arbitrary"
