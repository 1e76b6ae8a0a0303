import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from algorithms import LatentClasses, UserError, Variable

GROUPS = np.arange(300) % 2
VARIABLES = [Variable("number", 0, 1), Variable("number", 1, 2), Variable("flags", 2, 6)]


@pytest.fixture
def table():
    """A telling number, an idle one and four telling flags."""
    random = np.random.RandomState(0)
    flags = random.rand(300, 4) < np.where(GROUPS, 0.85, 0.15)[:, None]
    return np.column_stack([random.normal(4 * GROUPS), random.randn(300), flags])


def test_it_finds_the_classes_and_which_variables_matter(table):
    model = LatentClasses(2, variables=VARIABLES, random_state=0).fit(table)
    assert adjusted_rand_score(GROUPS, model.labels_) > 0.95
    assert (model.relevance_ > 0).tolist() == [True, False, True]
    assert sorted(model.means_[:, 0]) == pytest.approx([0, 4], abs=0.25)
    assert np.array_equal(model.predict(table), model.labels_)


def test_a_missing_value_is_left_out_whatever_stands_in_for_it(table):
    known = np.random.RandomState(1).rand(*table.shape) > 0.2
    model = LatentClasses(2, variables=VARIABLES, random_state=0)
    with_nan = model.fit(np.where(known, table, np.nan)).labels_
    assert np.array_equal(model.fit(np.where(known, table, 99), known=known).labels_, with_nan)
    assert model.predict_proba(np.full((1, 6), np.nan))[0] == pytest.approx(model.weights_)


def test_the_history_alternates_and_ends_on_the_labels(table):
    model = LatentClasses(2, variables=VARIABLES, init="random", n_init=1, random_state=0).fit(table)
    assert [step.kind for step in model.history_[:4]] == ["start", "E", "M", "E"]
    assert np.array_equal(model.history_[-1].labels, model.labels_)
    assert model.history_[-1].score > max(model.history_[0].score, 0)


def test_variables_must_cover_the_columns(table):
    with pytest.raises(UserError, match="each of the 6 columns"):
        LatentClasses(2, variables=VARIABLES[:2]).fit(table)
