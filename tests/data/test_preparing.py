"""Default columns, missing values, scaling and the known grouping."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from data import describe_columns, prepare, read_table, table_from_frame

N = 60
RANDOM = np.random.default_rng(0)
MEASURED = {"length": RANDOM.normal(40, 5, N), "mass": RANDOM.normal(4000, 800, N).round(-1)}
CLASSES = np.arange(N) % 3


def table(**columns):
    return table_from_frame(pd.DataFrame(columns), "test")


def typed(text):
    return read_table(text.encode(), "Pasted text")


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("id", RANDOM.integers(10**6, size=N), "looks like an ID"),
        ("CustomerID", RANDOM.integers(50, size=N), "looks like an ID"),
        ("customerid", np.arange(N), "looks like an ID"),
        ("Sample Number", np.arange(N) % 40, "looks like an ID"),
        ("zip_code", RANDOM.integers(10_000, 99_999, N), "looks like an ID"),
        ("Unnamed: 0", np.arange(N) * 2, "looks like an ID"),
        ("anything", np.arange(N) + 100, "looks like an ID"),
        ("shuffled", RANDOM.permutation(N), "looks like an ID"),
        ("mobile", RANDOM.integers(10**10, 10**11, N), "looks like an ID"),
        ("ref", [f"{n:03}" for n in range(N)], "looks like an ID"),
        ("label", CLASSES, "label"),
        ("true_class", CLASSES, "label"),
        ("cluster (2)", CLASSES, "label"),
        ("y", CLASSES, "label"),
        ("Species", np.array(["a", "b", "c"])[CLASSES], "label"),
        ("membership_0", RANDOM.uniform(size=N), "an earlier result"),
        ("year", 2007 + CLASSES, "date"),
        ("seen", ["2007-11-11", "31/01/2024", "3 Feb 2020"] * 20, "date"),
        ("stamp", pd.date_range("2024-01-01", periods=N), "date"),
        ("comment", [f"note {n}" for n in range(N)], "text"),
        ("flag", CLASSES == 0, "text"),
        ("version", np.full(N, 2.5), "constant"),
        ("region", ["Anvers"] * N, "constant"),
        ("blank", np.full(N, np.nan), "empty"),
        ("rare", np.where(CLASSES, np.nan, MEASURED["length"]), "mostly empty"),
        ("class size", RANDOM.integers(15, 35, N), None),
        ("number of rooms", CLASSES + 1, None),
        ("price index", RANDOM.integers(90, 130, N), None),
        ("lipid", RANDOM.integers(90, 130, N), None),
        ("NO", RANDOM.uniform(size=N), None),
        ("years employed", RANDOM.integers(30, size=N), None),
        ("sales target", RANDOM.integers(1, 9, N) * 1000, None),
        ("income", np.sort(RANDOM.choice(10**6, N, replace=False)), None),
        ("rating", CLASSES, None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_which_columns_are_left_out(name, values, reason):
    source = table(**MEASURED, **{name: values})
    assert describe_columns(source)[name].left_out == reason
    prepared = prepare(source)
    assert prepared.left_out == ({name: reason} if reason else {})
    assert prepared.columns == (*MEASURED, *[name] * (reason is None))
    assert not reason or f"“{name}” ({reason})" in prepared.notes[0]


def test_numeric_columns_can_be_put_back_and_text_cannot():
    source = table(**MEASURED, id=np.arange(N), note=["a"] * N)
    prepared = prepare(source, ["id", "mass"])
    assert prepared.X[:, 0].tolist() == list(range(N))
    assert prepared.left_out == {"length": "not chosen", "note": "constant"}
    with pytest.raises(ValueError, match="“note” does not hold numbers"):
        prepare(source, ["note"])


def test_a_column_with_much_text_does_not_cost_its_rows():
    source = typed("a,b,ticket\n" + "1.5,2,113\n2.5,3,PC 17\n3.5,1,349\n" * 9)
    assert prepare(source).left_out == {"ticket": "partly text"}


@pytest.mark.parametrize(
    ("text", "X"),
    [
        ("x,y\n1,5\n2,3\n3,8\n4,1\n5,2\n6,2", [[1, 5], [2, 3], [3, 8], [4, 1], [5, 2], [6, 2]]),
        ("1 1\n2 2\n3 3\n4 4\n5 5", [[1, 1], [2, 2], [3, 3], [4, 4], [5, 5]]),
        ("x,y\n1,7\n2,7", [[1, 7], [2, 7]]),
        ("name,x,y\nA,1,7\nB,2,7", [[1, 7], [2, 7]]),
        ("x,y\n1,2", [[1, 2]]),
        ("x,y,label\n1,2,0\n1,2,0", [[1, 2], [1, 2]]),
        ("a,b,c\n1,2,3", [[0, 0, 0]]),
        ("id,mass\n1,2.5\n2,3.5", [[2.5], [3.5]]),
        ("id\n1\n2", [[1], [2]]),
    ],
)
def test_tiny_tables(text, X):
    assert prepare(typed(text)).X.tolist() == X


def test_digits_keep_every_pixel_that_varies():
    digits = load_digits(as_frame=True)
    prepared = prepare(table_from_frame(digits.frame, "digits"))
    assert prepared.columns == tuple(digits.data.columns[digits.data.std() > 0])
    assert (prepared.truth == digits.target).all()


def test_a_headerless_last_column_of_classes_is_the_truth():
    prepared = prepare(typed(pd.DataFrame({**MEASURED, "c": CLASSES}).to_csv(index=False, header=False)))
    assert (prepared.columns, prepared.truth_column) == (("column 1", "column 2"), "column 3")


def test_missing_rows_are_skipped_and_counted():
    prepared = prepare(typed("x,y,note\n1,2,\nNA,3,a\n4,oops,b\n5,6,\n7,8,c"))
    assert (prepared.X.tolist(), prepared.rows.tolist()) == ([[1, 2], [5, 6], [7, 8]], [0, 3, 4])
    assert (prepared.n_skipped, prepared.n_imputed) == (2, 0)
    assert "Skipped 2 of 5 rows" in prepared.warnings[0]


def test_missing_values_can_be_imputed():
    source = table(x=[1, np.nan, 2, 90], y=[np.inf, np.nan, 4, 6])
    prepared = prepare(source, missing="impute")
    assert prepared.X.tolist() == [[1, 5], [2, 5], [2, 4], [90, 6]]
    assert (prepared.n_skipped, prepared.n_imputed) == (0, 3)
    assert source.frame["x"].isna().sum() == 1


@pytest.mark.parametrize(("scaling", "scaler"), [("z-score", StandardScaler), ("min-max", MinMaxScaler)])
@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1e-200, 0), (1e100, 0), (1, 1e9)])
def test_scaling_equals_scikit_learn_at_any_size(scaling, scaler, factor, shift):
    plain = pd.DataFrame({**MEASURED, "same": 0.1})
    frame = plain * factor + shift
    prepared = prepare(table_from_frame(frame, "test"), list(frame), scaling=scaling)
    np.testing.assert_allclose(prepared.X, scaler().fit_transform(plain), atol=1e-6)
    np.testing.assert_allclose(prepared.X * prepared.scale + prepared.offset, frame, rtol=1e-12)


def test_a_plane_keeps_its_units_and_more_columns_are_z_scored():
    assert prepare(table(**MEASURED)).scaling == "none"
    prepared = prepare(table(**MEASURED, depth=np.float32(CLASSES) / 2))
    assert prepared.scaling == "z-score"
    assert prepared.X.dtype == np.float64
    assert prepared.X.flags.c_contiguous
    assert not prepared.X.flags.writeable


def test_a_dominating_column_is_flagged():
    assert "“mass” dominates" in prepare(table(**MEASURED)).warnings[0]
    assert prepare(table(**MEASURED), scaling="z-score").warnings == ()
    assert prepare(table(x=MEASURED["length"] * 3, y=MEASURED["length"][::-1])).warnings == ()


def test_truth():
    source = table(
        x=[1.5, 2, np.nan, 4, 5], kind=["é", "b", "c", None, "e\u0301"], label=[10, 2, 2, 2, np.nan]
    )
    by_name = prepare(source)
    assert (by_name.truth_column, by_name.truth_names) == ("label", ("2", "10"))
    assert by_name.truth.tolist() == [1, 0, 0, -1]
    chosen = prepare(source, truth="kind")
    assert (chosen.truth.tolist(), chosen.truth_names) == ([1, 0, -1, 1], ("b", "é"))
    assert prepare(source, truth=None).truth is None
    assert prepare(source, ["x", "label"]).truth is None
    assert "flatters" in prepare(source, ["x", "label"], truth="label").warnings[-1]


@pytest.mark.parametrize(
    ("columns", "arguments", "cause"),
    [
        ({"x": [], "y": []}, {}, "no points"),
        ({"a": ["u", "v"]}, {}, "no column of numbers"),
        ({"x": [1, np.nan], "y": [np.nan, 2]}, {}, "Every row lacks"),
        ({"x": [1, 1e200]}, {}, "too large"),
        ({"x": [1e-200, 2e-200]}, {}, "differ too little"),
        (MEASURED, {"columns": []}, "at least one"),
        (MEASURED, {"columns": ["gone"]}, "no column “gone”"),
        (MEASURED, {"truth": "gone"}, "no column “gone”"),
        (MEASURED, {"scaling": "cube"}, "scaling must be"),
        (MEASURED, {"missing": None}, "missing must be"),
    ],
)
def test_plain_refusals(columns, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(table(**columns), **arguments)


def test_a_frame_is_wrapped_without_being_changed():
    frame = pd.DataFrame([[1.5, 2, "a"], [2.5, None, 3]], columns=[0, "x", "x"], index=[7, 3])
    wrapped = table_from_frame(frame, "drawing")
    assert wrapped.text.to_pydict() == {"0": ["1.5", "2.5"], "x": ["2", ""], "x (2)": ["a", "3"]}
    assert (list(frame), list(frame.index)) == ([0, "x", "x"], [7, 3])
    assert describe_columns(table(x=np.empty(0), y=np.empty(0)))["x"].left_out is None
