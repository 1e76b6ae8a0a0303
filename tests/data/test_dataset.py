"""A preparation: what it stores, how it changes, and a selection of rows worked on alone."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from data import By
from data.columns import rules
from data.columns.rules.verdict import Verdict
from data.dataset import FOR_UPLOADS, Preparation, open_dataset
from data.preparing.leaving_out import Only
from data.sources import Upload

N = 200
RANDOM = np.random.default_rng(0)
VISITS = RANDOM.poisson(6, N)
CHURN = RANDOM.random(N) < 0.7 - VISITS / 15
FRAME = pd.DataFrame(
    {
        "member": [f"M{n % 50:03}" for n in range(N)],
        "visits": VISITS,
        "spend": RANDOM.lognormal(4, 1, N).round(2),
        "plan": RANDOM.choice(["Solo", "Duo", "Family"], N),
        "region": RANDOM.integers(1, 5, N),
        "service": RANDOM.choice(["Poor", "Fair", "Good"], N),
        "date": (pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(300, size=N), "D")),
        "sex": RANDOM.choice(["F", "M"], N),
        "churn": CHURN,
        "exit fee": np.where(CHURN, RANDOM.uniform(20, 90, N), 0).round(2),
    }
)
UPLOAD = Upload(FRAME.to_csv(index=False, date_format="%d/%m/%Y").encode(), "members.csv")
SOLO = Only.of(FRAME["plan"] == "Solo", "plan is Solo")


@pytest.mark.parametrize(
    "preparation",
    [
        Preparation(),
        FOR_UPLOADS,
        FOR_UPLOADS.changed({"roles": {"sex": "clustered", "plan": "known groups"}}),
        FOR_UPLOADS.changed({"columns": ["spend", "plan"], "kinds": {"region": "number"}}),
        replace(FOR_UPLOADS, only=SOLO),
        replace(FOR_UPLOADS, by=By("member")),
        replace(FOR_UPLOADS, outcome="churn"),
        replace(FOR_UPLOADS, outcome="churn", guided=False),
    ],
    ids=["plain", "automatic", "roles", "columns", "only", "log", "guided", "ranked"],
)
def test_what_was_decided_opens_the_same_under_other_rules(preparation, monkeypatch):
    before = open_dataset(UPLOAD, preparation)
    decided = before.decided
    monkeypatch.setattr(rules, "COLUMN_RULES", ((lambda column: Verdict("text", "ID"), rules.ALWAYS),))
    monkeypatch.setattr(rules, "TABLE_RULES", ())
    after = open_dataset(UPLOAD, decided)
    assert after.prepared.columns == before.prepared.columns
    np.testing.assert_array_equal(after.prepared.X, before.prepared.X)
    assert (after.decided.kinds, after.decided.roles) == (decided.kinds, decided.roles)


def test_an_earlier_state_keeps_its_columns_and_takes_later_changes():
    earlier = open_dataset(UPLOAD, replace(FOR_UPLOADS, earlier_columns=True))
    assert earlier.prepared.chosen == ("visits", "spend", "exit fee")
    assert not earlier.preparation.earlier_columns
    later = open_dataset(UPLOAD, earlier.preparation.changed({"roles": {"plan": "clustered"}}))
    assert later.prepared.chosen == ("visits", "spend", "exit fee", "plan")


def test_an_earlier_summary_opens_without_the_columns_that_todays_lacks():
    columns = ("Frequency", "Total spend", "Status: Cancelled")
    earlier = replace(FOR_UPLOADS, by=By("member"), columns=columns, earlier_columns=True)
    assert open_dataset(UPLOAD, earlier).prepared.chosen == columns[:2]


def test_changes_add_up_and_none_goes_back_to_automatic():
    weighted = FOR_UPLOADS.changed({"weights": {"a": 2.0}}).changed({"weights": {"b": 0.0}})
    assert weighted.weights == (("a", 2.0), ("b", 0.0))
    assert weighted.changed({"weights": {"a": None, "b": None}}) == FOR_UPLOADS


def test_a_selection_is_scaled_afresh_and_drops_what_it_holds_constant():
    whole, part = (open_dataset(UPLOAD, replace(FOR_UPLOADS, only=only)).prepared for only in (None, SOLO))
    assert part.rows.tolist() == np.flatnonzero(FRAME["plan"] == "Solo").tolist()
    assert part.left_out == whole.left_out | {"plan": "constant"}
    np.testing.assert_allclose(part.X.mean(axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("count", [2, 3, 8, 30])
def test_a_few_selected_rows_keep_the_kinds_that_all_rows_gave(count):
    whole = open_dataset(UPLOAD, FOR_UPLOADS).prepared
    part = open_dataset(UPLOAD, replace(FOR_UPLOADS, only=Only.of(np.arange(N) < count, "some"))).prepared
    assert set(part.chosen) <= set(whole.chosen)
    assert all(each.kind == whole.profiles[name].kind for name, each in part.profiles.items())


@pytest.mark.parametrize(
    ("only", "cause"),
    [
        (Only.of(np.zeros(N), "none"), "has no rows"),
        (Only.of(np.arange(N) == 3, "one"), "only one row"),
        (Only.of(np.ones(N + 1), "longer"), "made on other rows"),
        (Only("cut", SOLO.packed[:9], N), "made on other rows"),
    ],
)
def test_a_selection_that_cannot_be_used_is_refused(only, cause):
    with pytest.raises(ValueError, match=cause):
        open_dataset(UPLOAD, replace(FOR_UPLOADS, only=only))
